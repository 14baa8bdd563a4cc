"""The cycle: play, kill, restart, check."""

import random
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from typing import Any

from benchmarks.faults.actors import Actor, Crowd, Moderator, Organizer, expect
from benchmarks.faults.unattended import AbsentHost, Gunners, Subscribers
from benchmarks.rig.games import NAMES
from benchmarks.rig.push import PushService
from benchmarks.rig.sql import query

# The server must run with this, so that it may send to the stand-ins on loopback.
ENV = {"BATTLESHIP_PRIVATE_DESTINATIONS": "1"}

_LOOSE_ENDS = {
    "Seats with no entry": (
        "sessions_app_seat WHERE id NOT IN (SELECT seat_id FROM sessions_app_entry)"
    ),
    "Seats with no device": (
        "sessions_app_seat WHERE id NOT IN (SELECT seat_id FROM sessions_app_hold)"
    ),
    "Published rounds left open": (
        "salvo_round WHERE is_open AND id IN (SELECT round_id FROM salvo_publication)"
    ),
}


class FaultRun(ExitStack):
    """`with FaultRun(server) as run:` sets up the games, and a push service for each subscriber."""

    def __init__(self, server: Any, seed: int = 1) -> None:
        super().__init__()
        self._server, self._chance = server, random.Random(seed)
        cast: list[type[Actor]] = [Crowd, Organizer, Organizer, Moderator, Moderator]
        cast += [AbsentHost, Gunners]
        self._actors = [role(server, random.Random(self._chance.random())) for role in cast]
        services = [self.enter_context(PushService()) for _ in NAMES]
        for service in services:
            # A slow answer lets some kills land in the middle of a delivery.
            service.before_answer = partial(time.sleep, 0.1)
        self._actors.append(Subscribers(server, self._chance, services))

    def kill_once(self) -> None:
        """Raises `Fault` if anything was lost or left half done."""
        before = self.tally().total()
        with ThreadPoolExecutor(len(self._actors)) as pool:
            acting = [pool.submit(actor.run) for actor in self._actors]
            # However slow the machine, play is under way before the moment is drawn.
            while self.tally().total() < before + 10 and not any(job.done() for job in acting):
                time.sleep(0.01)
            # The site looks for due work every second, so any moment of that cycle may be drawn.
            time.sleep(self._chance.uniform(0, 1.2))
            self._server.kill()
        for job in acting:
            job.result()
        # This skips the half minute for which a dead worker keeps its destinations.
        query(self._server, "UPDATE outbox_destination SET leased_to = '', leased_until = NULL")
        self._server.start()
        self.check()

    def check(self) -> None:
        for actor in self._actors:
            actor.check()
        for what, rows in _LOOSE_ENDS.items():
            expect(what, query(self._server, f"SELECT count(*) FROM {rows}"), [(0,)])
        if not self._server.env["DATABASE_URL"]:
            expect("SQLite's own check", query(self._server, "PRAGMA integrity_check"), [("ok",)])

    def tally(self) -> Counter[tuple[str, str]]:
        """How many steps of each kind met each fate."""
        return sum((Counter(dict(actor.tally)) for actor in self._actors), Counter())
