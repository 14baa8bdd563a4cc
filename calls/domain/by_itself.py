"""A game that runs by itself: the site locks it, starts its playoff and closes it (R24)."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import partial

from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from accounts.models import User
from calls.domain import autopilot
from calls.domain.playoffs import awaits_playoff, start_playoff
from calls.domain.position import Position
from calls.domain.roster import locked_roster
from calls.rules.formats import Format
from common.errors import Refused
from common.times import believable
from sessions_app.domain import due, lifecycle, roster
from sessions_app.domain.autopilot import Halt, Step, halt, plan
from sessions_app.domain.change import changing, emit
from sessions_app.domain.due import Appointment, Urgency
from sessions_app.domain.events import Event
from sessions_app.domain.settings import options_of
from sessions_app.models import Outcome, Session

_FEWEST_PLAYERS = 2
_TO_READ_THE_BOARD = timedelta(seconds=20)
_LATEST_START = timedelta(minutes=10)
# How long after the outcome. Boards move on to a playoff at once, so the last call is shown first.
_AFTER_THE_OUTCOME = {Step.PLAYOFF: timedelta(seconds=15), Step.CLOSE: timedelta(hours=1)}


@dataclass(frozen=True)
class StartKept(Event):
    action = "start_kept"

    def sentence(self) -> str:
        return _("The site’s clock was wrong. The game will start by itself, as announced.")


def for_announcement(session: Session) -> list[tuple[str, str]]:
    if not session.runs_by_itself:
        return []
    seconds = options_of(session)["seconds"]
    sentences = [
        _("The site locks the roster at the start, and the first call comes a minute later.")
        if session.starts_at
        else _("The first call comes a minute after the roster is locked."),
        ngettext("Calls are %(count)s second apart.", "Calls are %(count)s seconds apart.", seconds)
        % {"count": seconds},
        _("The site starts any playoff, and closes the game an hour after its outcome."),
    ]
    return [(_("Runs by itself"), " ".join(sentences))]


def follow_announcement(session: Session, by: User | None, changed: Collection[str]) -> None:
    """The session is new, or its announcement has changed."""
    is_announced = options_of(session)["by_itself"]
    if is_announced and not (Format.of(session.options).is_short or session.is_playoff):
        raise Refused(_("Only a short game can run by itself. Choose fewer than 17 lives."))
    versions = session.announcements.order_by("-version").values_list("content", flat=True)
    before = next(iter(versions[1:2]), None)
    if before is None:
        session.runs_by_itself = is_announced and not _was_handed_back(session)
    elif is_announced != before["options"].get("by_itself", False):
        session.runs_by_itself = is_announced
    elif not _upsets_plan(session, changed):
        return
    if session.on_autopilot and not _is_put_off(session, changed):
        return
    plan(session, None)
    if session.is_locked and session.outcome():
        follow_outcome(session)
    elif session.runs_by_itself and not session.is_paused:
        _plan_start(session, by)


def follow_lock(session: Session, by: User | None) -> None:
    if session.is_tryout:
        autopilot.start(session, by, options_of(session)["seconds"], _TO_READ_THE_BOARD)
    elif session.runs_by_itself:
        _plan_start(session, by)


def follow_outcome(session: Session) -> None:
    """An outcome has been recorded or reversed. Pages show that in place of the countdown."""
    outcome = session.outcome()
    if outcome and session.runs_by_itself:
        step = _step_after(session, outcome)
        plan(session, step, timezone.now() + _AFTER_THE_OUTCOME[step])
    elif session.due_step:
        plan(session, None)
        session.halt = Halt.OUTCOME


def follow_status_change(session: Session) -> None:
    """It can make or break a tie, and yet leave the outcome as it was."""
    outcome = session.outcome() if session.due_step in _AFTER_THE_OUTCOME else None
    if outcome and session.due_step != _step_after(session, outcome):
        follow_outcome(session)


def _step_after(session: Session, outcome: Outcome) -> Step:
    return Step.PLAYOFF if awaits_playoff(Position(session), outcome) else Step.CLOSE


def _upsets_plan(session: Session, changed: Collection[str]) -> bool:
    """A new start does before the outcome, and a new rule on playoffs does after it."""
    if session.due_step in _AFTER_THE_OUTCOME:
        return "options" in changed
    is_to_start = session.due_step == Step.START or not session.is_locked
    return "starts_at" in changed if is_to_start else _is_put_off(session, changed)


def _is_put_off(session: Session, changed: Collection[str]) -> bool:
    """The players have been told of a start that is still ahead, so no call may come before it."""
    start = session.starts_at if "starts_at" in changed else None
    return session.runs_by_itself and start is not None and start > timezone.now()


def _was_handed_back(session: Session) -> bool:
    """A restart is in the hosts' hands, and so is the playoff of a game that was."""
    if session.origin == Session.Origin.PLAYOFF and session.predecessor:
        return not session.predecessor.runs_by_itself
    return session.origin == Session.Origin.RESTART


def _plan_start(session: Session, by: User | None) -> None:
    """A host may lock early. The players were still promised the announced start."""
    start = session.starts_at
    if start and (start > timezone.now() or not session.is_locked):
        plan(session, Step.START, start)
    elif session.is_locked:
        autopilot.start(session, by, options_of(session)["seconds"], autopilot.WARNING)


@due.diary(
    Urgency.ORDINARY, only_if="sessions_app_session WHERE due_step IN ('start', 'playoff', 'close')"
)
def _steps(sessions: QuerySet[Session], until: datetime) -> Iterator[Appointment]:
    planned = sessions.filter(due_at__isnull=False).exclude(due_step__in=Session.CALLING)
    for session in planned.order_by():
        if (at := _time_of_step(session)) <= until:
            keep = partial(_take_step, session)
            yield Appointment(at, f"Game {session.code}", keep, session.practice)


def _time_of_step(session: Session) -> datetime:
    assert session.due_at is not None
    if session.due_step == Step.START:
        return session.due_at
    return believable(session.due_at, timezone.now(), _AFTER_THE_OUTCOME[Step(session.due_step)])


def _take_step(seen: Session) -> str:
    if seen.is_locked:
        locked_roster(seen)
    with changing(seen, even_closed=True) as session:
        if session.due_at != seen.due_at or _time_of_step(session) > timezone.now():
            return ""
        if session.due_step == Step.START:
            return _start(session)
        if session.due_step == Step.PLAYOFF:
            return f"its playoff, {start_playoff(session, None).code}, was started"
        lifecycle.finish_in_change(session, None)
        return "it was closed"


def _start(session: Session) -> str:
    if timezone.now() - _time_of_step(session) > _LATEST_START:
        halt(session, None, Halt.LATE)
        return "it waits for a host, since its start was missed"
    if session.is_locked:
        _plan_start(session, None)
    elif session.entries.count() < _FEWEST_PLAYERS:
        halt(session, None, Halt.TOO_FEW)
        return "it waits for a host, since too few have joined"
    else:
        roster.lock(session, None)
    return "it started by itself"


def keep_misjudged_starts() -> None:
    """A game that was given up before its start met a clock that has since been put back."""
    waiting = Session.objects.filter(
        halt__in=[Halt.LATE, Halt.TOO_FEW], runs_by_itself=True, closed_at=None
    )
    for seen in waiting.filter(starts_at__gt=timezone.now()):
        with changing(seen, even_closed=True) as session:
            if session.revision == seen.revision:
                plan(session, Step.START, session.starts_at)
                emit(session, StartKept())
