"""Moving a deadline, and acting on it in a game that resolves by itself (S10)."""

from collections.abc import Iterator
from datetime import datetime
from functools import partial

from django.db import transaction
from django.db.models import F, Q, QuerySet
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from accounts.models import User
from common.errors import Refused
from common.times import format_time
from salvo.domain.orders.allowed import awaited
from salvo.domain.position import Position, options_of, position_in_play
from salvo.domain.rounds import publish_in_change
from salvo.domain.timetable import (
    deadline_by_the_right_clock,
    earliest_deadline,
    move_deadline,
    set_by_a_wrong_clock,
)
from salvo.models import Round
from salvo.rules.deadlines import GRACE, SILENT_ROUNDS_TO_PAUSE, ClockStep, clock_step
from salvo.rules.options import Resolves
from sessions_app.domain.change import changing
from sessions_app.domain.due import Appointment, Urgency, diary
from sessions_app.domain.lifecycle import pause_in_change
from sessions_app.domain.notices import add_notice, take_down_servers_notice
from sessions_app.models import Session


def change_deadline(session: Session, by: User, deadline: datetime, move: str = "") -> None:
    """Extend the deadline, even once it has passed, or undo an extension or a clock's error."""
    with changing(session) as session:
        position, current = position_in_play(session, move)
        if position.is_frozen:
            words = _(
                "Round %(round)s was undone, so its orders are frozen and it has no deadline."
            )
            raise Refused(words % {"round": current.number})
        if session.is_paused:
            raise Refused(_("The game is paused, so no deadline is running. Resume it first."))
        if deadline <= current.deadline:
            _require_reason_to_bring_forward(session, current, deadline)
        if deadline <= timezone.now():
            raise Refused(_("That time has passed. Give one that is still to come."))
        is_earlier = deadline < current.deadline
        unextended = current.unextended_deadline or current.deadline
        current.unextended_deadline = unextended if unextended < deadline else None
        move_deadline(session, current, deadline, by)
        if is_earlier:
            with translation.override(session.language):
                words = _("The deadline of round %(round)s was brought forward, to %(due)s.")
                _add_deadline_notice(session, current, words)
        else:
            # A notice from the server names the deadline that has just been replaced.
            take_down_servers_notice(session)


def resume_clock(session: Session, by: User | None) -> None:
    """Make up for a pause, in the change that ends it."""
    paused, now, options = session.paused_at, timezone.now(), options_of(session)
    assert paused is not None
    current = session.rounds.filter(is_open=True).first()
    if current is None:
        return
    deadline = options.cadence.resumed(current.deadline, paused, now)
    if deadline != current.deadline:
        if unextended := current.unextended_deadline:
            unextended = options.cadence.resumed(unextended, paused, now)
            current.unextended_deadline = unextended if unextended < deadline else None
        move_deadline(session, current, deadline, by)
        take_down_servers_notice(session)
    if options.resolves is Resolves.ALL_IN:
        # The last orders may have come in during the pause.
        transaction.on_commit(lambda: run_clock(session), robust=True)


def run_clock(session: Session) -> str:
    """Do what is due, and say what that was. Of several callers at once, one does it."""
    with changing(session, even_closed=True) as session:
        return run_clock_in_change(session)


def run_clock_in_change(session: Session) -> str:
    """`run_clock` from inside `changing`."""
    resolves = options_of(session).resolves
    if resolves is Resolves.MODERATOR or session.is_paused:
        return ""
    position = Position.of(session)
    current = position.round
    if current is None or not current.is_open:
        return ""
    step = clock_step(
        timezone.now(),
        current.deadline,
        all_in=not position.waiting_for,
        early=resolves is Resolves.ALL_IN and not awaited(position),
        grace_given=current.grace_given,
    )
    if step is ClockStep.GIVE_GRACE:
        return _give_grace(session, current)
    if step is ClockStep.RESOLVE:
        return _resolve(position)
    if Session.objects.filter(set_by_a_wrong_clock(), pk=session.pk).exists():
        return _put_deadline_right(session, current)
    return ""


def resolve_if_all_in(session: Session) -> None:
    """Call it inside a change that may have left nobody to wait for."""
    if options_of(session).resolves is Resolves.ALL_IN and not awaited(Position.of(session)):
        run_clock_in_change(session)


def start_clock(session: Session) -> None:
    """A host has just let the game resolve by itself, or in another way than before."""
    position = Position.of(session)
    if position.deadline_has_passed and not position.is_frozen:
        words = _(
            "The deadline of round %(round)s has passed. Publish or extend the round before you "
            "let rounds resolve by themselves."
        )
        raise Refused(words % {"round": position.round_number})
    resolve_if_all_in(session)


@diary(Urgency.ORDINARY, only_if="salvo_round WHERE is_open")
def _deadlines(sessions: QuerySet[Session], until: datetime) -> Iterator[Appointment]:
    """Those that will have passed by then, and at once those that a wrong clock set."""
    near = sessions.filter(
        Q(rounds__deadline__lte=until) | set_by_a_wrong_clock(),
        rounds__is_open=True,
        paused_at=None,
        closed_at=None,
        options__resolves__in=[Resolves.DEADLINE.value, Resolves.ALL_IN.value],
    )
    for session in near.annotate(deadline=F("rounds__deadline")).order_by("pk"):
        at = session.deadline if session.deadline <= until else timezone.now()
        yield Appointment(at, f"Game {session.code}", partial(run_clock, session), session.practice)


def _require_reason_to_bring_forward(session: Session, current: Round, deadline: datetime) -> None:
    earliest = earliest_deadline(session, current)
    if earliest is None or deadline == current.deadline:
        due = format_time(current.deadline, session.zone)
        raise Refused(_("The deadline is already %(due)s. Give a later one.") % {"due": due})
    # The form takes whole minutes.
    if timezone.now() < deadline < earliest.replace(second=0, microsecond=0):
        words = _("A deadline can go back no further than it was before its extension: %(due)s.")
        raise Refused(words % {"due": format_time(earliest, session.zone)})


def _give_grace(session: Session, current: Round) -> str:
    current.grace_given, current.unextended_deadline = True, None
    move_deadline(session, current, timezone.now() + GRACE, None)
    with translation.override(session.language):
        words = _("The server was down at the deadline of round %(round)s, so it now ends %(due)s.")
        _add_deadline_notice(session, current, words)
    return f"round {current.number} got one more hour after an outage"


def _put_deadline_right(session: Session, current: Round) -> str:
    """The server's clock was ahead and has come back. An outage that it seemed to show was none."""
    current.grace_given, current.unextended_deadline = False, None
    move_deadline(session, current, deadline_by_the_right_clock(session, current), None)
    with translation.override(session.language):
        words = _("The server’s clock was wrong, so round %(round)s now ends %(due)s.")
        _add_deadline_notice(session, current, words)
    return f"round {current.number} had its deadline put right after a clock's error"


def _add_deadline_notice(session: Session, current: Round, words: str) -> None:
    """It is the server's own notice, so it comes down when the round is published."""
    due = format_time(current.deadline, session.zone)
    add_notice(session, None, words % {"round": current.number, "due": due})


def _resolve(position: Position) -> str:
    session, done = position.session, f"round {position.round_number} was resolved"
    publish_in_change(position, None)
    after = Position.of(session)
    if after.round and after.game.silent_rounds >= SILENT_ROUNDS_TO_PAUSE:
        with translation.override(session.language):
            reason = _("Nobody has sent orders for %(count)s rounds.")
        pause_in_change(session, None, reason % {"count": after.game.silent_rounds})
        return f"{done}, and the game paused for lack of orders"
    return done
