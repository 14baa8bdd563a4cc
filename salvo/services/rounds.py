"""Opening, publishing and undoing rounds (S4 to S6, S10)."""

from datetime import datetime

from django.utils import timezone

from accounts.models import User
from common.english import count_of, list_words
from common.errors import Refused
from common.times import format_time
from salvo import options
from salvo.models import Action, DeclaredDraw, Elimination, Orders, Publication, Retraction, Round
from salvo.queries.position import Position
from salvo.rules import (
    MAX_SHOTS,
    QUIET_ROUNDS_FOR_DRAW,
    STANDARD_SHOTS,
    RoundResult,
    may_declare_draw,
)
from salvo.services import practice
from sessions_app.models import Outcome, Session
from sessions_app.services.change import changing, log, raise_revision, require_locked
from sessions_app.services.outcomes import judge_again
from sessions_app.services.sessions import take_down_servers_notice


class Stale(Refused):
    """The form was filled in before the latest move: a second click, or another host's screen."""


def publish(session: Session, by: User, *, next_shots: int | None = None, move: str = "") -> int:
    """Resolve the round with the orders that are in, and open the next. Returns its number."""
    with changing(session) as session:
        state, current = state_in_play(session, move)
        if session.is_paused:
            raise Refused("The game is paused. Resume it first.")
        publish_in_change(state, by, next_shots)
        return current.number


def publish_in_change(state: Position, by: User | None, next_shots: int | None = None) -> None:
    """`publish` for a service that already holds the session."""
    session, current = state.session, state.round
    assert current is not None
    result = state.foresee().rounds[-1]
    publication = Publication.objects.create(
        session=session,
        round=current,
        attempt=state.attempt,
        shots=current.shots,
        status_changes=len(state.status_changes),
        by=by,
    )
    _record_eliminations(state, publication, result)
    session.rounds.filter(is_open=True).update(is_open=False)
    log(session, Action.ROUND_PUBLISHED, _summary(state, result), by)
    take_down_servers_notice(session)
    if not judge_again(session, Outcome.Cause.PLAY, by):
        open_round(session, by, _checked_next_shots(state, next_shots))
    raise_revision(session)


def open_round(session: Session, by: User | None, shots: int = STANDARD_SHOTS) -> None:
    """Start the next round's clock, in a service that holds the session.

    After an undo the round may exist already, and keeps the orders that were saved for it.
    """
    state = Position.of(session)
    if state.is_frozen:
        return
    opens = max(timezone.now(), session.starts_at or timezone.now())
    deadline = options.cadence(session).deadline_after(opens)
    timetable = {"shots": shots, "next_shots": shots, "deadline": deadline, "is_open": True}
    opened, _ = Round.objects.update_or_create(
        session=session, number=state.round_number, defaults=timetable
    )
    due = format_time(deadline, session.zone)
    log(session, Action.ROUND_OPENED, f"{opened} is open: {shots} shots each, due {due}.", by)
    _send_computers_orders(state, opened)


def follow_outcome(session: Session) -> None:
    """Stop the open round's clock, or start it again, after a change other than a publication."""
    state = Position.of(session)
    current = None if state.is_frozen else state.round
    if current is None:
        session.rounds.filter(is_open=True).update(is_open=False)
    elif not current.is_open:
        # Nobody could send orders while the game stood finished, so nobody has missed anything.
        if state.deadline_has_passed:
            restarted = session.paused_at or timezone.now()
            deadline = options.cadence(session).deadline_after(restarted)
            move_deadline(session, current, deadline, None)
        current.is_open = True
        current.save()


def move_deadline(session: Session, current: Round, deadline: datetime, by: User | None) -> None:
    current.deadline = deadline
    current.save()
    text = f"The deadline of round {current.number} is now {format_time(deadline, session.zone)}."
    log(session, Action.DEADLINE_MOVED, text, by)
    raise_revision(session)


def undo(session: Session, by: User, reason: str, move: str = "") -> None:
    """Take back the latest round. Its orders stay frozen, since everybody has seen the results."""
    with changing(session) as session:
        state = _state_at(session, move)
        if not state.publications:
            raise Refused("No round has been published, so there is none to undo.")
        if not reason:
            raise Refused("Give a reason.")
        latest = state.publications[-1]
        Retraction.objects.create(
            session=session,
            publication=latest,
            reason=reason,
            status_changes=len(state.status_changes),
            by=by,
        )
        log(session, Action.ROUND_UNDONE, f"{latest.round} was undone. {reason}", by)
        judge_again(session, Outcome.Cause.UNDO, by)
        follow_outcome(session)
        raise_revision(session)


def declare_draw(session: Session, by: User, move: str = "") -> None:
    with changing(session) as session:
        state, _ = state_in_play(session, move)
        if not may_declare_draw(state.game):
            raise Refused(
                f"A draw needs {QUIET_ROUNDS_FOR_DRAW} rounds in a row with no new cell hit, and "
                f"so far there have been {state.game.quiet_rounds}."
            )
        DeclaredDraw.objects.create(
            session=session,
            publication=state.publications[-1],
            status_changes=len(state.status_changes),
            by=by,
        )
        survivors = list_words(state.named(state.game.active), most=len(state.entries))
        log(session, Action.DRAW_DECLARED, f"A draw was declared between {survivors}.", by)
        judge_again(session, Outcome.Cause.DECLARATION, by)
        follow_outcome(session)
        raise_revision(session)


def plan_shots(session: Session, by: User, next_shots: int, move: str = "") -> None:
    """Set the next round's shots ahead, for a game in which no host publishes."""
    with changing(session) as session:
        state, current = state_in_play(session, move)
        current.next_shots = _checked_next_shots(state, next_shots)
        current.save()
        text = f"Round {current.number + 1} is planned with {next_shots} shots each."
        log(session, Action.SHOTS_PLANNED, text, by, public=False)


def next_shots_range(state: Position) -> range:
    """What the next round may allow. Only an undo narrows it: no saved shot may be cut off."""
    following = state.session.rounds.filter(number=state.round_number + 1).first()
    if following is None:
        return range(STANDARD_SHOTS, MAX_SHOTS + 1)
    if following.publications.exists():
        return range(following.shots, following.shots + 1)
    saved = dict(following.orders.values_list("entry_id", "shots")).values()
    return range(max([STANDARD_SHOTS, *(len(shots.split()) for shots in saved)]), MAX_SHOTS + 1)


def planned_shots(state: Position) -> int:
    """The next round's shots unless a host says otherwise. After an undo, what was announced."""
    assert state.round is not None
    following = state.session.rounds.filter(number=state.round_number + 1).first()
    return following.shots if following and state.is_frozen else state.round.next_shots


def state_in_play(session: Session, move: str = "") -> tuple[Position, Round]:
    """The game and its current round, for a service that holds the session."""
    state = _state_at(session, move)
    if state.round is None:
        raise Refused("The game is over.")
    return state, state.round


def news(state: Position) -> str:
    if state.history and not state.history[-1].stands:
        news = f"Round {state.round_number} has been undone"
    else:
        news = (
            f"{state.history[-1].round} has been published" if state.history else "Play has begun"
        )
    return f"{news} since that page was loaded, so nothing more was changed."


def _state_at(session: Session, move: str) -> Position:
    require_locked(session)
    state = Position.of(session)
    if move and move != state.move:
        raise Stale(news(state))
    return state


def _checked_next_shots(state: Position, shots: int | None) -> int:
    shots = planned_shots(state) if shots is None else shots
    allowed = next_shots_range(state)
    if shots in allowed:
        return shots
    if len(allowed) == 1:
        raise Refused(f"The next round already has orders for {allowed[0]} shots, so keeps them.")
    raise Refused(f"The next round can have {allowed[0]} to {allowed[-1]} shots each.")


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


def _summary(state: Position, result: RoundResult) -> str:
    again = " again" if state.is_frozen else ""
    hits = count_of(sum(shot.struck is not None for shot in result.shots), "hit")
    shots = count_of(len(result.shots), "shot")
    text = f"Round {result.number} was published{again}: {shots}, {hits}."
    if result.eliminated:
        text += f" Eliminated: {', '.join(state.named(result.eliminated))}."
    return text


def _send_computers_orders(state: Position, opened: Round) -> None:
    # The first of them never sends any, so that a moderator can rehearse pasting orders in.
    for entry in [entry for entry in state.entries if entry.computer][1:]:
        player = state.numbers[entry.pk]
        if player in state.game.active:
            cells = practice.choose_shots(state.game, player, opened.shots)
            state.session.orders.create(
                round=opened,
                attempt=1,
                entry=entry,
                shots=" ".join(map(str, cells)),
                source=Orders.Source.COMPUTER,
            )
