"""The autopilot: the site makes a call every so many seconds (R24)."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import partial

from django.db.models import Q, QuerySet
from django.utils import timezone, translation
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from accounts.models import User
from calls.domain import calling, proposals
from calls.domain.position import Position
from calls.domain.roster import locked_roster
from common.times import believable
from sessions_app.domain import due
from sessions_app.domain.autopilot import Halt, Step, halt, plan
from sessions_app.domain.change import changing, emit, require_locked, require_unrevealed
from sessions_app.domain.due import Appointment, Urgency
from sessions_app.domain.events import Event
from sessions_app.domain.notices import add_notice
from sessions_app.models import Session

# Before the first call of a game that runs by itself, and after the site was down.
WARNING = timedelta(minutes=1)
_LATE_AFTER_AN_OUTAGE = timedelta(minutes=2)
_ON_AUTOPILOT = "sessions_app_session WHERE due_step IN ('call', 'resume')"


@dataclass(frozen=True)
class AutopilotSet(Event):
    action = "autopilot"

    seconds: int

    def sentence(self) -> str:
        return ngettext(
            "The site now makes the calls, %(count)s second apart.",
            "The site now makes the calls, %(count)s seconds apart.",
            self.seconds,
        ) % {"count": self.seconds}


def set_pace(session: Session, by: User, seconds: int, *, draws: bool | None = None) -> None:
    """Start the autopilot or change its pace. 0 seconds pause it.

    In the official game `draws` says whether to draw the calls or to take the recommended ones.
    """
    locked_roster(session)
    with changing(session) as session:
        require_locked(session)
        if not seconds:
            if not session.outcome():
                halt(session, by, Halt.HOST)
            return
        calling.require_calling(Position(session))
        if draws is not None:
            session.autopilot_draws = draws
        # A request that is sent again must not put the next call off.
        if not (session.on_autopilot and session.pace == seconds):
            start(session, by, seconds, first_call_in=timedelta(seconds=seconds))


def start(session: Session, by: User | None, seconds: int, first_call_in: timedelta) -> None:
    """For a session that the caller has locked."""
    session.pace = seconds
    plan(session, Step.CALL, timezone.now() + first_call_in)
    emit(session, AutopilotSet(seconds), by)


@due.diary(Urgency.PUNCTUAL, only_if=_ON_AUTOPILOT)
def _drawn_calls(sessions: QuerySet[Session], until: datetime) -> Iterator[Appointment]:
    return _calls(sessions, until, recommended=False)


@due.diary(Urgency.ORDINARY, only_if=f"{_ON_AUTOPILOT} AND NOT autopilot_draws AND visitor = ''")
def _recommended_calls(sessions: QuerySet[Session], until: datetime) -> Iterator[Appointment]:
    """The logical caller can take a second, for which other games' calls must not wait."""
    return _calls(sessions.filter(visitor=""), until, recommended=True)


def _calls(
    sessions: QuerySet[Session], until: datetime, *, recommended: bool
) -> Iterator[Appointment]:
    near_or_misdated = Q(due_at__lte=until) | Q(due_at__gt=until + WARNING)
    for session in sessions.filter(near_or_misdated, due_step__in=Session.CALLING).order_by():
        if _takes_advice(session) == recommended and (at := _call_time(session)) <= until:
            yield Appointment(at, f"Game {session.code}", partial(_call, session), session.practice)


def _takes_advice(session: Session) -> bool:
    return not (session.autopilot_draws or Position(session).format.is_short)


def _call_time(session: Session) -> datetime:
    assert session.due_at is not None
    return believable(session.due_at, timezone.now(), max(timedelta(seconds=session.pace), WARNING))


def _call(seen: Session) -> str:
    """The slow work comes before the lock. Whatever overtakes it has changed `due_at`."""
    advice = None
    if _takes_advice(seen) and not (position := Position(seen)).verdict:
        advice = proposals.propose_recommendation(position)
    with calling.moving(seen, even_closed=True) as session:
        if session.due_at != seen.due_at or _call_time(session) > timezone.now():
            return ""
        if timezone.now() - _call_time(session) > _LATE_AFTER_AN_OUTAGE:
            return _warn_of_resuming(session)
        require_unrevealed(session)
        if advice is None:
            calling.call_in_change(session, None, None)
            return ""
        cell, move = str(advice.coordinate), str(advice.move)
        position = calling.call_in_change(session, None, cell, move, advice.voucher)
    # It is kept, so the next call need not wait for it.
    if not position.verdict:
        proposals.recommendation_for(position)
    return ""


def _warn_of_resuming(session: Session) -> str:
    with translation.override(session.language):
        add_notice(session, None, _("The site was down. Calls go on after a minute’s countdown."))
    plan(session, Step.RESUME, timezone.now() + WARNING)
    return "its autopilot gave a minute's warning after an outage"
