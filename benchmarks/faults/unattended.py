"""Actors in whose games the site acts unasked: it calls, locks, closes and notifies."""

import random
import re
import time
from collections import Counter
from collections.abc import Callable, Sequence
from datetime import UTC, datetime, timedelta
from itertools import pairwise
from typing import Any

from benchmarks.faults.actors import Actor, Fault, Record, Step, expect
from benchmarks.rig.games import CELLS, Game
from benchmarks.rig.push import PushService
from benchmarks.rig.server import wait_until
from benchmarks.rig.sql import query

_PACE = timedelta(seconds=1)
_BETWEEN_LOOKS = 0.1


class Watcher(Actor):
    """Follows the feed. A call that the feed has shown counts as acknowledged."""

    kind: str

    def begin(self) -> None:
        self.seen: list[str] = []
        super().begin()

    def look(self) -> None:
        self._note(self.game.state()["game"]["calls"])
        time.sleep(_BETWEEN_LOOKS)

    def check_calls(self, record: Record) -> Counter[str]:
        """Returns how often each action is in the log."""
        calls, logged = record["calls"], Counter(line["action"] for line in record["log"])
        self._note(calls)
        expect("Different cells called", len(set(calls)), len(calls))
        expect("The moves", [move["coordinate"] for move in record["moves"]], calls)
        expect("Calls in the log", logged["called"], len(calls))
        expect("Outcomes in the log", logged["outcome"], int(bool(record["outcome"])))
        return logged

    def _note(self, calls: list[str]) -> None:
        expect(f"The calls shown in game {self.game.code}", calls[: len(self.seen)], self.seen)
        self.tally[self.kind, "acknowledged"] += len(calls) - len(self.seen)
        self.seen = calls


class Gunners(Watcher):
    """Players who keep changing their aims, while the autopilot fires one every second."""

    kind = "autopilot's call"

    def new_game(self) -> Any:
        game = Game.start(self.server, self.host, "radio", lives=9, fire=1)
        game.act("autopilot", seconds=_PACE.seconds)
        self.aims = dict.fromkeys(game.players, "")
        return game

    def act(self) -> None:
        name = self.chance.choice(list(self.aims))
        cell = self.chance.choice([cell for cell in CELLS if cell not in self.seen])
        phone, path = self.game.players[name], f"/g/{self.game.code}/aim/"
        fields = {"cell": cell, "own_ship": 1}
        if self.take(("aim", f"{name} {cell}"), lambda: phone.post(path, fields, follow=False)):
            self.aims[name] = cell
        self.look()

    def check(self) -> None:
        # The autopilot goes on meanwhile. An aim's row stays when it has been fired.
        held, record = self._stored_aims(), self.game.record()
        self.check_calls(record)
        fired = {
            (name, move["coordinate"])
            for move in record["moves"]
            for name in move.get("credited", ())
        }
        if step := self.in_doubt:
            name, cell = step[1].split()
            happened = held.get(name) == cell or (name, cell) in fired
            self.settle(step, happened=happened)
            self.aims |= {name: cell} if happened else {}
        called = {move["coordinate"] for move in record["moves"]}
        for name, cell in self.aims.items():
            is_held = held.get(name, "") == cell and cell not in called
            if not is_held and (name, cell) not in fired:
                raise Fault(f"{name}'s aim at {cell} is neither held nor fired")
        aimed = {tuple(what.split()) for _, what in self.steps}
        expect("Shots that nobody aimed", fired - aimed, set())
        times = [datetime.fromisoformat(move["at"]) for move in record["moves"]]
        hasty = [str(later) for earlier, later in pairwise(times) if later - earlier < _PACE]
        expect("Calls made again in the same turn", hasty, [])
        if record["outcome"]:
            self.begin()
        else:
            self._expect_another_call()

    def _stored_aims(self) -> dict[str, str]:
        rows = query(
            self.server,
            "SELECT name, cell FROM calls_aim JOIN sessions_app_entry AS entry "
            "ON entry.id = entry_id JOIN sessions_app_session AS game "
            f"ON game.id = entry.session_id WHERE code = '{self.game.code}'",
        )
        return dict(rows)

    def _expect_another_call(self) -> None:
        def has_gone_on() -> bool:
            self.look()
            return len(self.seen) > made

        made = len(self.seen)
        _eventually(has_gone_on, "The autopilot's next call")


class AbsentHost(Watcher):
    """Announces a game that runs by itself, and then only skips its waits, of up to an hour."""

    kind = "unhosted call"

    def new_game(self) -> Any:
        start = f"{datetime.now(UTC) + timedelta(days=1):%Y-%m-%dT%H:%M}"
        options = {"lives": 1, "by_itself": "on", "starts_at": start}
        return Game.announce(self.server, self.host, "radio", names=("Ada", "Bob"), **options)

    def act(self) -> None:
        now, game = f"'{datetime.now(UTC)}'", f"code = '{self.game.code}'"
        for column in ("starts_at", "due_at"):
            skip = f"UPDATE sessions_app_session SET {column} = {now} WHERE {column} > {now}"
            query(self.server, f"{skip} AND {game}")
        self.look()

    def check(self) -> None:
        ((next_step,),) = query(
            self.server,
            f"SELECT due_step FROM sessions_app_session WHERE code = '{self.game.code}'",
        )
        record = self.game.record()
        logged = self.check_calls(record)
        for action in ("locked", "autopilot"):
            expect(f"“{action}” in the log", logged[action], int(bool(record["locked_at"])))
        expect("Closes in the log", logged["closed"], int(bool(record["closed_at"])))
        if record["closed_at"]:
            self.tally["unhosted game", "acknowledged"] += 1
            self.begin()
        elif not next_step:
            raise Fault(f"Game {self.game.code} has stopped running by itself")


class Subscribers(Actor):
    """A moderator who publishes a round as soon as every player was notified of the last."""

    def __init__(self, server: Any, chance: random.Random, services: Sequence[PushService]) -> None:
        self.services = services
        super().__init__(server, chance)

    def new_game(self) -> Any:
        game = Game.start(self.server, self.host, "salvo")
        self.counted = [Counter[int]() for _ in self.services]
        for phone, service in zip(game.players.values(), self.services, strict=True):
            service.bodies.clear()
            service.subscribe(phone)
        return game

    def act(self) -> None:
        if self._all_were_notified():
            self.take(("resolve", str(len(self.steps) + 1)), lambda: self.game.attempt("resolve"))
        self.revision()  # This fails once the server is dead, which ends the wait.
        time.sleep(_BETWEEN_LOOKS)

    def steps_in(self, record: Record) -> list[Step]:
        return [("resolve", str(played["number"])) for played in record["rounds"]]

    def check_whole(self, record: Record, logged: Counter[str]) -> None:
        """A kill between a push service's answer and the commit may repeat one message, once."""
        _eventually(self._all_were_notified, f"The notifications of round {len(self.steps)}")
        unsent = "SELECT id FROM outbox_delivery WHERE state = 'waiting'"
        _eventually(lambda: not query(self.server, unsent), "The end of the queue")
        for service, counted in zip(self.services, self.counted, strict=True):
            heard = Counter(_rounds_heard(service))
            expect("Rounds notified", set(heard), set(range(1, len(self.steps) + 1)))
            new = len(heard) - len(counted)
            if (repeats := heard.total() - counted.total() - new) > 1:
                raise Fault(f"One kill repeated several notifications: {heard}")
            self.tally["notification", "acknowledged"] += new
            self.tally["notification", "sent again"] += repeats
            counted |= heard
        # Those who send no orders fire at random, and a player who is sunk hears no more.
        if len(self.steps) >= 3:
            self.begin()

    def _all_were_notified(self) -> bool:
        latest = len(self.steps)
        return not latest or all(latest in _rounds_heard(service) for service in self.services)


def _rounds_heard(service: PushService) -> list[int]:
    return [int(n) for text in service.messages() for n in re.findall(r"Round (\d+) is", text)]


def _eventually(condition: Callable[[], bool], what: str) -> None:
    try:
        wait_until(condition, what)
    except TimeoutError:
        raise Fault(f"{what} never came") from None
