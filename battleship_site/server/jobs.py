"""The work that is done with nobody's page open: by threads under `serve`, or once by `tick`."""

import logging
import threading
from collections.abc import Callable, Iterable, Sequence
from functools import partial

from django.db import connection

from accounts.domain.invitations import redate_invitations
from battleship_site.backups import nightly
from battleship_site.config.logs import first_line
from battleship_site.upkeep import notes
from battleship_site.upkeep.checkpoints import checkpoint_if_due
from calls.domain.by_itself import keep_misjudged_starts
from outbox.domain import dispatcher
from sessions_app.domain import due, tryouts
from sessions_app.domain.deletion import erase_marked_sessions
from sessions_app.domain.due import Urgency
from sessions_app.domain.handovers import expire_misdated_pairings

_log = logging.getLogger("battleship.clock")
# A job that sets its own pace returns at once while the database is away.
_SECONDS_AFTER_A_FAILURE = 0.25


class Job:
    """Work that is tried again and again. A failure is logged once, and so is its end."""

    def __init__(self, name: str, work: Callable[[], Iterable[str] | None]) -> None:
        self.name, self._work = name, work
        self.is_failing = False
        self._note = notes.JOB_FAILED + "".join(filter(str.isalpha, name.lower()))

    def run(self) -> list[str]:
        """Returns a sentence for each thing that it did."""
        try:
            sentences = list(self._work() or ())
        except Exception as error:
            if not self.is_failing:
                _log.exception("%s failed, and will keep trying.", self.name)
                notes.write(self._note, f"{self.name} is failing: {first_line(error)}")
            self.is_failing = True
            connection.close()  # It may be the cause, and no request ends here to renew it.
            return []
        if self.is_failing:
            _log.info("%s is running again.", self.name)
        self.is_failing = False
        notes.remove(self._note)
        return sentences


_TIDYING = [
    Job("Discarding old try-outs", tryouts.discard_old),
    Job("Erasing deleted sessions", erase_marked_sessions),
    Job("Redating invitations", redate_invitations),
    Job("Expiring misdated pairings", expire_misdated_pairings),
    Job("Keeping misjudged starts", keep_misjudged_starts),
]


def once() -> list[Job]:
    """For `battleship tick`. What the clock does is delivered in the same run."""
    return [Job("The clock", due.do_due_work), Job("Delivery", dispatcher.tick), *_TIDYING]


def start() -> None:
    """Every worker runs them all. Each job makes sure by itself that nothing is done twice."""
    ticked = Job("The status note", partial(notes.write, notes.LAST_TICK))
    delivery = Job("Delivery", dispatcher.Dispatcher().poll)
    backup = Job("The nightly backup", nightly.Schedule().run_if_due)
    # Calls are a second apart or more, so a run hears of each before its moment.
    calls = Job(
        "The autopilot", partial(due.do_due_work, urgencies=[Urgency.PUNCTUAL], seconds=0.5)
    )
    clock = Job("The clock", partial(due.do_due_work, urgencies=[Urgency.ORDINARY], seconds=1))
    due.keeping_time.set()
    # Each thread has its pause in seconds, and its jobs. Slow jobs share none with urgent ones.
    threads = {
        "autopilot": (0, [calls]),
        "clock": (0, [clock, ticked]),
        "delivery": (1, [delivery, Job("The checkpoint", checkpoint_if_due)]),
        "upkeep": (5, [backup, *_TIDYING]),
    }
    for name, (seconds, jobs) in threads.items():
        arguments = [jobs, threading.Event(), seconds]
        threading.Thread(target=repeat, args=arguments, name=name, daemon=True).start()


def repeat(jobs: Sequence[Job], stop: threading.Event, seconds: float) -> None:
    while not stop.wait(seconds):
        for job in jobs:
            for sentence in job.run():
                _log.info("%s", sentence)
        if not seconds and any(job.is_failing for job in jobs):
            stop.wait(_SECONDS_AFTER_A_FAILURE)
