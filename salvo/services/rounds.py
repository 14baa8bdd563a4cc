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
from salvo.services.preconditions import position_at, position_in_play
from sessions_app.models import Outcome, Session
from sessions_app.services.change import changing, emit, require_hidden_fields
from sessions_app.services.outcomes import judge_again
from sessions_app.services.sessions import take_down_servers_notice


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
    """`publish` for a service that is already inside `changing`."""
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
