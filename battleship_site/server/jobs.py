"""The thread in each worker that keeps Salvo's deadlines with nobody's page open."""

import logging
import threading

from django.db import connection

_SECONDS_BETWEEN_TICKS = 2
_log = logging.getLogger("battleship.clock")


def start() -> None:
    threading.Thread(target=run, args=[threading.Event()], name="clock", daemon=True).start()


def run(stop: threading.Event, interval: float = _SECONDS_BETWEEN_TICKS) -> None:
    failing = False
    while not stop.wait(interval):
        try:
            from salvo.services.clock import tick

            for sentence in tick():
                _log.info("%s", sentence)
        except Exception:
            if not failing:
                _log.exception("The clock failed, and will keep trying.")
            failing = True
            connection.close()
        else:
            if failing:
                _log.info("The clock is running again.")
            failing = False
