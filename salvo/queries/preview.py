"""What publishing the round now would do. Only hosts may see it."""

import hashlib
from dataclasses import dataclass
from datetime import datetime

from salvo.queries.position import Position
from salvo.queries.summaries import RoundStatus, describe_verdict, round_status
from salvo.queries.timetable import next_deadline
from salvo.rules import judge
from salvo.rules.bulletin import Bulletin, bulletin_for


@dataclass(frozen=True)
class Preview:
    round: RoundStatus | None
    move: str
    token: str
    bulletin: Bulletin
    random: list[tuple[str, int]]  # Who gets random shots, and how many.
    still_firing: list[str]  # Who left after the round was first played, and so still fires in it.
    afloat: int
    outcome: str
    next_deadline: datetime | None


def preview_of(position: Position) -> Preview:
    after = position.foresee().without(position.departed)
    result, verdict = after.rounds[-1], judge(after)
    return Preview(
        round=round_status(position),
        move=position.move,
        token=preview_token(position),
        bulletin=bulletin_for(
            after, position.names, result.number, sinkings=position.announces_sinkings
        ),
        random=[
            (position.label(player), len(volley.cells))
            for player, volley in result.volleys.items()
            if volley.random
        ],
        still_firing=position.named(
            player for player in result.volleys if player in position.departed
        ),
        afloat=len(after.active),
        outcome=describe_verdict(position, verdict) if verdict else "",
        next_deadline=next_deadline(position),
    )


def preview_token(position: Position) -> str:
    """Changes with anything that the preview depends on. It tells nothing of the shots."""
    rows = [row.pk for row in position.saved]
    basis = (
        position.move,
        rows,
        len(position.status_changes),
        position.session.announcement_version,
    )
    return hashlib.sha256(repr(basis).encode()).hexdigest()[:16]
