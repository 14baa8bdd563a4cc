"""Publishing and undoing rounds, and declaring a draw (S5, S6, S10)."""

from datetime import datetime

from django.utils.translation import gettext as _

from accounts.models import User
from common.errors import Refused
from salvo.events import DrawDeclared, RoundPublished, RoundUndone, ShotsPlanned
from salvo.models import DeclaredDraw, Elimination, Publication, Retraction
from salvo.queries.position import Position
from salvo.queries.preview import preview_token
from salvo.queries.timetable import next_deadline, next_shots_range, planned_shots
from salvo.records.transcript import write_waves
from salvo.rules import QUIET_ROUNDS_FOR_DRAW, Game, RoundResult, judge, may_declare_draw
from salvo.services.opening import follow_outcome, open_round
from salvo.services.preconditions import state_at, state_in_play
from sessions_app.models import Outcome, Session
from sessions_app.services.change import changing, emit
from sessions_app.services.outcomes import judge_again
from sessions_app.services.sessions import take_down_servers_notice


def publish(
    session: Session,
    by: User,
    *,
    next_shots: int | None = None,
    move: str = "",
    previewed: str = "",
) -> int:
    """Resolve the round with the orders that are in, and open the next. Returns its number.

    `previewed` is the `preview_token` of the preview that the host saw, if they saw one.
    """
    with changing(session) as session:
        state, current = state_in_play(session, move)
        if session.is_paused:
            raise Refused(_("The game is paused. Resume it first."))
        if previewed and previewed != preview_token(state):
            raise Refused(
                _(
                    "Orders, players or settings have changed since that preview, so nothing was "
                    "published. This is the new preview."
                )
            )
        publish_in_change(state, by, next_shots)
        return current.number


def publish_in_change(state: Position, by: User | None, next_shots: int | None = None) -> None:
    """`publish` for a service that is already inside `changing`."""
    session, current = state.session, state.round
    assert current is not None
    after = state.foresee().without(state.departed)
    goes_on = judge(after) is None
    shots = _checked_next_shots(state, next_shots) if goes_on else None
    deadline = next_deadline(state) if goes_on else None
    publication = Publication.objects.create(
        session=session,
        round=current,
        attempt=state.attempt,
        shots=current.shots,
        status_changes=len(state.status_changes),
        keeps_departures=state.is_frozen,
        announces_sinkings=state.announces_sinkings,
        by=by,
    )
    _record_eliminations(state, publication, after.rounds[-1])
    session.rounds.filter(is_open=True).update(is_open=False)
    emit(session, _published(state, after, shots, deadline), by)
    take_down_servers_notice(session)
    judge_again(session, Outcome.Cause.PLAY, by)
    if shots:
        open_round(session, by, shots, deadline)


def undo(session: Session, by: User, reason: str, move: str = "") -> None:
    """Take back the latest round. Its orders stay frozen, since everybody has seen the results."""
    with changing(session) as session:
        state = state_at(session, move)
        if not state.publications:
            raise Refused(_("No round has been published, so there is none to undo."))
        if not reason:
            raise Refused(_("Give a reason."))
        latest = state.publications[-1]
        Retraction.objects.create(
            session=session,
            publication=latest,
            reason=reason,
            status_changes=len(state.status_changes),
            by=by,
        )
        emit(session, RoundUndone(latest.round.number, latest.attempt, reason), by)
        take_down_servers_notice(session)
        judge_again(session, Outcome.Cause.UNDO, by)
        follow_outcome(session)


def declare_draw(session: Session, by: User, move: str = "") -> None:
    with changing(session) as session:
        state = state_in_play(session, move)[0]
        if not may_declare_draw(state.game):
            raise Refused(
                _(
                    "A draw needs %(needed)s rounds in a row with no new cell hit, and so far "
                    "there have been %(count)s."
                )
                % {"needed": QUIET_ROUNDS_FOR_DRAW, "count": state.game.quiet_rounds}
            )
        DeclaredDraw.objects.create(
            session=session,
            publication=state.publications[-1],
            status_changes=len(state.status_changes),
            by=by,
        )
        emit(session, DrawDeclared(state.named(state.game.active)), by)
        judge_again(session, Outcome.Cause.DECLARATION, by)
        follow_outcome(session)


def plan_shots(session: Session, by: User, next_shots: int, move: str = "") -> None:
    """Set the next round's shots ahead, for a game in which no host publishes."""
    with changing(session) as session:
        state, current = state_in_play(session, move)
        current.next_shots = _checked_next_shots(state, next_shots)
        current.save()
        emit(session, ShotsPlanned(current.number + 1, next_shots), by)


def _checked_next_shots(state: Position, shots: int | None) -> int:
    shots = planned_shots(state) if shots is None else shots
    allowed = next_shots_range(state)
    if shots in allowed:
        return shots
    if len(allowed) == 1:
        words = _("The next round already has orders for %(least)s shots, so keeps them.")
    else:
        words = _("The next round can have %(least)s to %(most)s shots each.")
    raise Refused(words % {"least": allowed[0], "most": allowed[-1]})


def _record_eliminations(state: Position, publication: Publication, result: RoundResult) -> None:
    Elimination.objects.bulk_create(
        Elimination(
            session=state.session,
            publication=publication,
            entry=state.entry(player),
            wave=place if result.one_at_a_time else None,
            by=publication.by,
        )
        for place, wave in enumerate(result.waves, start=1)
        for player in wave.eliminated
    )


def _published(
    state: Position, after: Game, next_shots: int | None, deadline: datetime | None
) -> RoundPublished:
    result = after.rounds[-1]
    return RoundPublished(
        round=result.number,
        attempt=state.attempt,
        fired=len(result.shots),
        hits=result.hits,
        waves=write_waves(result, state.names, sinkings=state.announces_sinkings),
        eliminated=state.named(result.eliminated),
        afloat=state.named(after.active),
        next_shots=next_shots,
        next_deadline=deadline.isoformat() if deadline else None,
    )
