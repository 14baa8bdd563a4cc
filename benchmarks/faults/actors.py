"""People who use the site as fast as it answers, and remember what it told them."""

import http.client
import random
from collections import Counter
from collections.abc import Callable
from typing import Any

from benchmarks.rig.games import CELLS, Game

Step = tuple[str, str]  # What was done, and to what: ("call", "E4").
Record = dict[str, Any]


class Fault(Exception):
    """An acknowledged action is missing, or half of one is there."""


def expect(what: str, found: object, expected: object) -> None:
    if found != expected:
        raise Fault(f"{what}: found {found}, expected {expected}")


class Actor:
    """Acts on a game of its own, one step at a time, so at most one step is ever in doubt."""

    def __init__(self, server: Any, chance: random.Random) -> None:
        self.server, self.chance = server, chance
        self.host = server.admin()
        self.tally: Counter[tuple[str, str]] = Counter()
        self.begin()

    def begin(self) -> None:
        self.game = self.new_game()
        self.steps: list[Step] = []
        self.in_doubt: Step | None = None
        self.first_revision = self.revision()

    def run(self) -> None:
        """Until the server dies."""
        try:
            while True:
                self.act()
        except (OSError, http.client.HTTPException):
            return

    def take(self, step: Step, send: Callable[[], Any]) -> bool:
        """Whether the site acknowledged the step. It may also refuse it, as when a game is over."""
        self.in_doubt = step
        try:
            status = send().status
        except ConnectionRefusedError:
            self.in_doubt = None  # It never reached the server.
            raise
        self.in_doubt = None
        if status == 422:
            return False
        expect(f"The answer to {step}", status, 302)
        self.steps.append(step)
        self.tally[step[0], "acknowledged"] += 1
        return True

    def check(self) -> None:
        """After a restart: all that was acknowledged is there, and whatever is there is whole."""
        record = self.game.record()
        found = self.steps_in(record)
        if step := self.in_doubt:
            self.settle(step, happened=found == [*self.steps, step])
        expect(f"The steps of game {self.game.code}", found, self.steps)
        logged = Counter(line["action"] for line in record["log"])
        expect("Outcomes in the log", logged["outcome"], len(record["outcome_history"]))
        self.check_whole(record, logged)

    def settle(self, step: Step, *, happened: bool) -> None:
        """Note the fate of the step whose answer the kill cut off."""
        self.tally[step[0], "cut off, whole" if happened else "cut off, absent"] += 1
        self.steps += [step] * happened
        self.in_doubt = None

    def revision(self) -> int:
        return int(self.game.feed().headers["X-Revision"])

    def count(self, kind: str) -> int:
        return sum(step[0] == kind for step in self.steps)

    def new_game(self) -> Any:
        raise NotImplementedError

    def act(self) -> None:
        raise NotImplementedError

    def steps_in(self, record: Record) -> list[Step]:
        raise NotImplementedError

    def check_whole(self, record: Record, logged: Counter[str]) -> None:
        raise NotImplementedError


class Crowd(Actor):
    def new_game(self) -> Any:
        return Game.announce(self.server, self.host, "radio", names=())

    def act(self) -> None:
        name, path = f"Player {len(self.steps) + 1}", f"/g/{self.game.code}/"
        phone = self.game.players[name] = self.server.client()
        phone.get(path)
        self.take(("join", name), lambda: phone.post(f"{path}join/", {"name": name}, follow=False))

    def steps_in(self, record: Record) -> list[Step]:
        return [("join", line["name"]) for line in record["roster"]]

    def check_whole(self, record: Record, logged: Counter[str]) -> None:
        # Even a phone that never got its answer holds the seat, if the seat was made.
        for _, name in self.steps[-3:]:
            board = self.game.players[name].get(f"/g/{self.game.code}/board/", follow=False)
            expect(f"The board of {name}", (board.status, name in board.text), (200, True))
        if len(self.steps) > 200:
            self.begin()


class Organizer(Actor):
    """Calls and undoes. Near the end of a game, most of its steps also change the outcome."""

    def new_game(self) -> Any:
        game = Game.start(self.server, self.host, "radio", names=("Ada", "Bob"))
        self.targets = game.fleet_of("Bob")
        return game

    def act(self) -> None:
        history = self._history()
        if not history or self.chance.random() < 0.7:
            cell = next(cell for cell in [*self.targets, *CELLS] if cell not in history)
            if self.take(("call", cell), lambda: self.game.attempt("call", coordinate=cell)):
                return
        self.take(("undo", history[-1]), lambda: self.game.attempt("undo"))

    def steps_in(self, record: Record) -> list[Step]:
        kinds = {"call": "call", "reversal": "undo"}
        return [(kinds[move["kind"]], move["coordinate"]) for move in record["moves"]]

    def check_whole(self, record: Record, logged: Counter[str]) -> None:
        expect("The official history", record["calls"], self._history())
        expect("Calls in the log", logged["called"], self.count("call"))
        expect("Undos in the log", logged["undone"], self.count("undo"))
        expect("The feed's revision", self.revision(), self.first_revision + len(self.steps))
        afloat = sum(line["status"] == "active" for line in record["roster"])
        expect(f"An outcome with {afloat} afloat", bool(record["outcome"]), afloat < 2)
        if len(self.steps) > 200:
            self.begin()

    def _history(self) -> list[str]:
        history: list[str] = []
        for kind, cell in self.steps:
            history = [*history, cell] if kind == "call" else history[:-1]
        return history


class Moderator(Actor):
    """Publishes the rounds of a game in which everybody fires at random."""

    def new_game(self) -> Any:
        return Game.start(self.server, self.host, "salvo")

    def act(self) -> None:
        current = self.game.record()["current_round"]
        if current is None:
            return
        for player in self.game.players.values():
            shots = " ".join(self.chance.sample(CELLS, current["shots"]))
            fields = {"shots": shots, "round": current["number"]}
            player.post(f"/g/{self.game.code}/orders/", fields, follow=False)
        self.take(("resolve", str(current["number"])), lambda: self.game.attempt("resolve"))

    def steps_in(self, record: Record) -> list[Step]:
        return [("resolve", str(played["number"])) for played in record["rounds"]]

    def check_whole(self, record: Record, logged: Counter[str]) -> None:
        rounds, over = len(self.steps), bool(record["outcome"])
        expect("Rounds in the log", logged["round_published"], rounds)
        expect("Rounds opened", logged["round_opened"], rounds + (not over))
        expect("The feed's revision", self.revision(), self.first_revision + rounds)
        waves = [wave for played in record["rounds"] for wave in played["waves"]]
        expect(
            "Elimination records",
            sorted(line["name"] for line in record["roster"] if line["status"] == "eliminated"),
            sorted(name for wave in waves for name in wave["eliminated"]),
        )
        if over:
            self.begin()
