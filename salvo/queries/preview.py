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


def preview_of(state: Position) -> Preview:
    after = state.foresee().without(state.departed)
    result, verdict = after.rounds[-1], judge(after)
    return Preview(
        round=round_status(state),
        move=state.move,
        token=preview_token(state),
        bulletin=bulletin_for(after, state.names, result.number, sinkings=state.announces_sinkings),
        random=[
            (state.label(player), len(volley.cells))
            for player, volley in result.volleys.items()
            if volley.random
        ],
        still_firing=state.named(player for player in result.volleys if player in state.departed),
        afloat=len(after.active),
        outcome=describe_verdict(state, verdict) if verdict else "",
        next_deadline=next_deadline(state),
    )


def preview_token(state: Position) -> str:
    """Changes with anything that the preview depends on. It tells nothing of the shots."""
    rows = [row.pk for row in state.saved]
    basis = (state.move, rows, len(state.status_changes), state.session.announcement_version)
    return hashlib.sha256(repr(basis).encode()).hexdigest()[:16]
