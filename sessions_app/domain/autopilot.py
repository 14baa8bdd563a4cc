"""What the site will do next in a game that it runs, and why it has paused (R24).

These functions are for a session that the caller has locked. The game itself takes the steps.
"""

from dataclasses import dataclass
from datetime import datetime, timedelta

from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import User
from sessions_app.domain.change import changing, emit
from sessions_app.domain.events import Event
from sessions_app.domain.notices import take_down_servers_notice
from sessions_app.models import Hosted, LogEntry, Session

Step = Session.Step
Halt = Session.Halt


@dataclass(frozen=True)
class AutopilotPaused(Event):
    action = "autopilot_paused"

    why: str  # A `Session.Halt`.

    def sentence(self) -> str:
        return str(Halt(self.why).label)


@dataclass(frozen=True)
class HandedBack(Event):
    action = "handed_back"

    def sentence(self) -> str:
        return _("The game no longer runs by itself. The hosts run it from here.")


def host_or_site(by: User | None) -> str:
    """Who made a call or a check. No player can, so without a host it was the site."""
    return str(by) if by else _("the site")


def is_by_site(hosted: Hosted, entry: LogEntry) -> bool:
    """Players' own actions name no host either."""
    return entry.by_id is None and entry.action in hosted.game.site_actions


def plan(session: Session, step: Step | None, at: datetime | None = None) -> None:
    """Replace the next step. Emit an event with it, so that every page's countdown follows."""
    if session.due_step == Step.RESUME and step != Step.RESUME:
        take_down_servers_notice(session)
    session.due_step, session.due_at, session.halt = step or "", at, ""


def count_down(session: Session) -> None:
    """Any call, whoever made it, starts a running autopilot's countdown afresh."""
    if session.on_autopilot:
        plan(session, Step.CALL, timezone.now() + timedelta(seconds=session.pace))


def halt(session: Session, by: User | None, why: Halt) -> None:
    """Drop the next step, if there is one, and tell everybody why."""
    if session.due_step:
        plan(session, None)
        session.halt = why
        emit(session, AutopilotPaused(why), by)


def hand_back(session: Session, by: User | None, why: Halt) -> None:
    """Halt, and leave the playoff and the close to the hosts as well."""
    halt(session, by, why)
    if session.runs_by_itself:
        session.runs_by_itself = False
        emit(session, HandedBack(), by)


def pause_for_question(session: Session, by: User, why: Halt) -> None:
    """Hold the calls or the playoff while a host is asked to confirm something.

    It takes the lock itself.
    """
    steps = (*Session.CALLING, Step.PLAYOFF)
    if session.due_step in steps:
        with changing(session, even_closed=True) as session:
            if session.due_step in steps:
                halt(session, by, why)
