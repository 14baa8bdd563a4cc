"""The work that is done with nobody's page open: by threads under `serve`, or once by `tick`."""

import logging
import threading
import time
from collections.abc import Callable, Iterable, Sequence

from django.db import connection

from battleship_site.backups import nightly
from battleship_site.config.logs import first_line
from battleship_site.upkeep import notes
from battleship_site.upkeep.checkpoints import checkpoint_if_due
from salvo.services import clock as salvo_clock

_SECONDS_BETWEEN_NOTES = 10
_log = logging.getLogger("battleship.clock")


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


def _clocks() -> list[Job]:
    return [Job("The clock", lambda: salvo_clock.tick())]


def once() -> list[Job]:
    """For `battleship tick`, in order: what the clocks do is delivered in the same run."""
    return [*_clocks()]


def start() -> None:
    """Each worker runs them all. They are written so that no two do the same thing twice."""
    threads = {
        "clock": (2, [*_clocks(), Job("The status note", _Heartbeat().beat)]),
        "deliveries": (1, [Job("The checkpoint", checkpoint_if_due)]),
        "backups": (2, [Job("The nightly backup", nightly.Schedule().run_if_due)]),
    }
    for name, (seconds, jobs) in threads.items():
        arguments = [jobs, threading.Event(), seconds]
        threading.Thread(target=repeat, args=arguments, name=name, daemon=True).start()


def repeat(jobs: Sequence[Job], stop: threading.Event, seconds: float) -> None:
    while not stop.wait(seconds):
        for job in jobs:
            for sentence in job.run():
                _log.info("%s", sentence)


class _Heartbeat:
    """Tells the status page that the clocks have run, less often than they do."""

    def __init__(self) -> None:
        self._due = 0.0

    def beat(self) -> None:
        if time.monotonic() >= self._due:
            notes.write(notes.LAST_TICK)
            self._due = time.monotonic() + _SECONDS_BETWEEN_NOTES
