"""Previewing, publishing and undoing rounds, planning shots, and declaring a draw (S5, S6, S10)."""

import hashlib
from dataclasses import dataclass
from datetime import datetime

from django.utils.translation import gettext as _

from accounts.models import User
from common.errors import Refused
from common.words import list_words
from salvo.domain.position import Position, position_at, position_in_play
from salvo.domain.summaries import RoundPublished, RoundStatus, describe_verdict, round_status
from salvo.domain.timetable import (
    follow_outcome,
    next_deadline,
    next_shots_range,
    open_round,
    planned_shots,
)
from salvo.models import DeclaredDraw, Elimination, Publication, Retraction
from salvo.records.transcript import write_waves
from salvo.rules.bulletin import Bulletin, bulletin_for
from salvo.rules.game import QUIET_ROUNDS_FOR_DRAW, Game, judge, may_declare_draw
from salvo.rules.results import RoundResult
from sessions_app.domain.change import changing, emit, require_hidden_fields
from sessions_app.domain.events import Event
from sessions_app.domain.notices import take_down_servers_notice
from sessions_app.domain.outcomes import judge_again
from sessions_app.models import Outcome, Session


@dataclass(frozen=True)
class RoundUndone(Event):
    action = "round_undone"

    round: int
    attempt: int
    reason: str

    def sentence(self) -> str:
        return _("Round %(round)s was undone. %(reason)s") % vars(self)


@dataclass(frozen=True)
class ShotsPlanned(Event):
    action = "shots_planned"
    is_public = wakes_phones = False

    round: int
    shots: int

    def sentence(self) -> str:
        return _("Round %(round)s is planned with %(shots)s shots each.") % vars(self)


@dataclass(frozen=True)
class DrawDeclared(Event):
    action = "draw_declared"

    names: list[str]

    def sentence(self) -> str:
        names = list_words(self.names, most=len(self.names))
        return _("A draw was declared between %(names)s.") % {"names": names}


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


def publish(
    session: Session, by: User, *, move: str, previewed: str, next_shots: int | None = None
) -> int:
    """Resolve the round with the orders that are in, and open the next. Returns its number.

    `move` and `previewed` are the move and the token of the preview that the host saw.
    """
    with changing(session) as session:
        require_hidden_fields(move, previewed)
        position, current = position_in_play(session, move)
        if session.is_paused:
            raise Refused(_("The game is paused. Resume it first."))
        if previewed != preview_token(position):
            raise Refused(
                _(
                    "Orders, players or settings have changed since that preview, so nothing was "
                    "published. This is the new preview."
                )
            )
        publish_in_change(position, by, next_shots)
        return current.number


def publish_in_change(position: Position, by: User | None, next_shots: int | None = None) -> None:
    """`publish` from inside `changing`."""
    session, current = position.session, position.round
    assert current is not None
    after = position.foresee().without(position.departed)
    goes_on = judge(after) is None
    shots = _checked_next_shots(position, next_shots) if goes_on else None
    deadline = next_deadline(position) if goes_on else None
    publication = Publication.objects.create(
        session=session,
        round=current,
        attempt=position.attempt,
        shots=current.shots,
        status_changes=len(position.status_changes),
        keeps_departures=position.is_frozen,
        announces_sinkings=position.announces_sinkings,
        by=by,
    )
    _record_eliminations(position, publication, after.rounds[-1])
    session.rounds.filter(is_open=True).update(is_open=False)
    emit(session, _published(position, after, shots, deadline), by)
    take_down_servers_notice(session)
    judge_again(session, Outcome.Cause.PLAY, by)
    if shots:
        open_round(session, by, shots, deadline)


def undo(session: Session, by: User, reason: str, move: str) -> None:
    """Take back the latest round. Its orders stay frozen, since everybody has seen the results."""
    with changing(session) as session:
        require_hidden_fields(move)
        position = position_at(session, move)
        if not position.publications:
            raise Refused(_("No round has been published, so there is none to undo."))
        if not reason:
            raise Refused(_("Give a reason."))
        latest = position.publications[-1]
        Retraction.objects.create(
            session=session,
            publication=latest,
            reason=reason,
            status_changes=len(position.status_changes),
            by=by,
        )
        emit(session, RoundUndone(latest.round.number, latest.attempt, reason), by)
        take_down_servers_notice(session)
        judge_again(session, Outcome.Cause.UNDO, by)
        follow_outcome(session)


def declare_draw(session: Session, by: User, move: str = "") -> None:
    with changing(session) as session:
        position = position_in_play(session, move)[0]
        if not may_declare_draw(position.game):
            raise Refused(
                _(
                    "A draw needs %(needed)s rounds in a row with no new cell hit, and so far "
                    "there have been %(count)s."
                )
                % {"needed": QUIET_ROUNDS_FOR_DRAW, "count": position.game.quiet_rounds}
            )
        DeclaredDraw.objects.create(
            session=session,
            publication=position.publications[-1],
            status_changes=len(position.status_changes),
            by=by,
        )
        names = [position.playing_name(player) for player in position.game.active]
        emit(session, DrawDeclared(names), by)
        judge_again(session, Outcome.Cause.DECLARATION, by)
        follow_outcome(session)


def plan_shots(session: Session, by: User, next_shots: int, move: str = "") -> None:
    """Set the next round's shots ahead, for a game in which no host publishes."""
    with changing(session) as session:
        position, current = position_in_play(session, move)
        current.next_shots = _checked_next_shots(position, next_shots)
        current.save()
        emit(session, ShotsPlanned(current.number + 1, next_shots), by)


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


def _checked_next_shots(position: Position, shots: int | None) -> int:
    shots = planned_shots(position) if shots is None else shots
    allowed = next_shots_range(position)
    if shots in allowed:
        return shots
    if len(allowed) == 1:
        words = _("The next round already has orders for %(least)s shots, so keeps them.")
    else:
        words = _("The next round can have %(least)s to %(most)s shots each.")
    raise Refused(words % {"least": allowed[0], "most": allowed[-1]})


def _record_eliminations(position: Position, publication: Publication, result: RoundResult) -> None:
    Elimination.objects.bulk_create(
        Elimination(
            session=position.session,
            publication=publication,
            entry=position.entry(player),
            wave=place if result.one_at_a_time else None,
            by=publication.by,
        )
        for place, wave in enumerate(result.waves, start=1)
        for player in wave.eliminated
    )


def _published(
    position: Position, after: Game, next_shots: int | None, deadline: datetime | None
) -> RoundPublished:
    result = after.rounds[-1]
    return RoundPublished(
        round=result.number,
        attempt=position.attempt,
        fired=len(result.shots),
        hits=result.hits,
        waves=write_waves(result, position.names, sinkings=position.announces_sinkings),
        eliminated=position.named(result.eliminated),
        afloat=position.named(after.active),
        next_shots=next_shots,
        next_deadline=deadline.isoformat() if deadline else None,
    )
