"""A night of either game, in an order that a seed decides, through the routes of a real server.

`steps()` lists a method for each step. Most are taken by a co-host or on a second device. A few are
taken on two open pages, which the test provides: `desk` is the dashboard, and `phone` is Ada's
board.
"""

import random
import re
from datetime import timedelta

from accounts.models import User
from benchmarks.rig.games import CELLS, Game
from benchmarks.rig.sql import query
from calls.forms import SLOWEST_PACE
from fleets.placement import place_fleet
from fleets.seeds import SEEDS
from series.domain.founding import create_series_from
from sessions_app.domain import creation, joining
from sessions_app.domain.devices import COOKIE
from tests.support.games import cookie_of, device_of
from tests.support.server import ADMIN_USER, wait_until

NAMES = ("Ada", "Bo", "Cy", "Di", "Ed")
# Of the radio fleets only Bo's and Cy's cover it, so it can sink the last two together.
_SHARED_CELL = "E5"


def announce(code, mode, options, seed, series):
    """Runs inside the server, since no route lets anybody choose the key and the seeds."""
    rng, host = random.Random(seed), User.objects.get(username=ADMIN_USER)
    key = rng.randbytes(32)
    fields = {"title": "Open pages", "code": code, "game_key": key, "options": options}
    session = creation.create_session(host, mode=mode, **fields)
    if series:
        create_series_from(session, host, title="Open season", code=series)
    seeds = iter(rng.sample(SEEDS, 500))
    for name in NAMES:
        entry = joining.join(session, device_of(name), name)
        if entry.seed:
            wanted = name in ("Bo", "Cy")
            fits = (s for s in seeds if _covers_shared_cell(key, s) == wanted)
            session.entries.filter(pk=entry.pk).update(seed=next(fits))


def _covers_shared_cell(key, seed):
    return _SHARED_CELL in map(str, place_fleet(key, seed).cells)


class RandomNight:
    mode, options, series = "", {}, ""
    desk = phone = None

    def __init__(self, server, seed):
        self.server, self.rng = server, random.Random(seed)
        code = f"{type(self).__name__[:6]}{seed}".upper()
        arguments = (code, self.mode, self.options, seed, self.series)
        server.python(f"from tests.browser.random_games import announce; announce{arguments!r}")
        self.game = Game(server.admin(), code, {name: server.client() for name in NAMES})
        for name, phone in self.game.players.items():
            phone.cookies[COOKIE] = cookie_of(name)

    def steps(self):
        return [
            *self._mixed(self.lobby()),
            self.lock,
            self.advance,
            *self._mixed([[self.disqualify, self.reinstate], *self.incidents()]),
            self.finish,
            self.undo,
            *self.ending(),
        ]

    def lobby(self):
        return [[self.late_join, self.late_withdrawal], [self.rename], [self.notice]]

    def _mixed(self, threads):
        """Every step of every thread, in random order but for the order within each thread."""
        while threads := [thread for thread in threads if thread]:
            yield self.rng.choice(threads).pop(0)

    def late_join(self):
        self.game.players["Late"] = self.server.client()
        self.game.play("Late", "join", name="Late")

    def late_withdrawal(self):
        self.game.play("Late", "withdraw")
        del self.game.players["Late"]

    def rename(self):
        """On her second device."""
        self.game.play("Ada", "rename", name="Ada Lovelace")

    def notice(self):
        self.game.act("notice", text="We start on the hour.")

    def lock(self):
        self.game.act("lock")
        self.fleets = self.game.fleets()

    def pause_and_resume(self):
        self.game.act("pause", reason="Priority traffic.")
        self.game.act("resume")

    def pause(self):
        self.game.act("pause", reason="The repeater is down.")

    def disqualify(self):
        self._change_status("Bo", "disqualify")

    def reinstate(self):
        self._change_status("Bo", "reinstate")

    def undo(self):
        self.game.act("undo", reason="Misheard.")

    def restart(self):
        self._follow("restart", reason="It stayed down.")

    def close(self):
        self.game.act("close", reason="Out of time.")

    def rematch(self):
        self.game.act("rematch")

    def _follow(self, action, **fields):
        self.game.act(action, **fields)
        self.game.code = self.game.record()["successor"]

    def _change_status(self, name, action):
        ((entry,),) = query(
            self.server,
            "SELECT entry.id FROM sessions_app_entry AS entry JOIN sessions_app_session AS game "
            f"ON game.id = session_id WHERE code = '{self.game.code}' AND name = '{name}'",
        )
        self.game.act(f"players/{entry}/{action}", reason="Two fleets.")


class ShortNight(RandomNight):
    mode, options, series = "radio", {"lives": 5}, "OPENSEASON"

    def lobby(self):
        """The rest of a radio lobby is in the official night."""
        return [[self.late_join]]

    def incidents(self):
        return [[self.advance, self.undo], [self.call_undo_and_call]]

    def ending(self):
        return [self.pause, self.restart, self.lock, self.finish, self.verify_all, self.close]

    def advance(self):
        for _ in range(self.rng.randint(2, 4)):
            self.game.act("call", draw=1)

    def call_undo_and_call(self):
        self.advance()
        self.undo()
        self.game.act("call", draw=1)

    def finish(self):
        while not self.game.state()["outcome"]:
            self.game.act("call", draw=1)

    def verify_all(self):
        self.game.act("verify-all")


class FireNight(ShortNight):
    """What is new when players fire and the site calls. The rest is in the short night."""

    options, series = {"lives": 5, "fire": True}, ""

    def steps(self):
        aiming = [self.aim, self.call, self.undo, self.call, self.rival_aims, self.call]
        autopilot = [self.start_autopilot, self.pause_autopilot]
        middle = self._mixed([aiming, autopilot, [self.disqualify, self.reinstate]])
        return [self.lock, *middle, self.finish, self.undo, self.finish, self.close]

    def aim(self):
        cell = self._target("Bo", "Ada")
        with self.phone.expect_response(lambda answer: "/aim/" in answer.url):
            self.phone.tap(f"[data-cell={cell}]")

    def rival_aims(self):
        self.game.play("Cy", "aim", cell=self._target("Ada", "Cy"))

    def call(self):
        self.game.act("call", draw=1)

    def start_autopilot(self):
        """At a pace so slow that no call falls between two readings of a page."""
        self.game.act("autopilot", seconds=SLOWEST_PACE)

    def pause_autopilot(self):
        self.game.act("autopilot", seconds=0)

    def _target(self, rival, gunner):
        called = self.game.state()["game"]["calls"]
        return min(set(self.fleets[rival]) - {*self.fleets[gunner], *called})


class OfficialNight(RandomNight):
    """Ada goes out early, and Bo and Cy go down together and play again."""

    mode, options = "radio", {"playoff": True, "playoff_lives": 1}

    def incidents(self):
        ada = [self.sink_ada, self.claim, self.verify_and_undo]
        overtaken = [self.preview_is_overtaken, self.recap_and_undo]
        return [[self.advance_and_undo], [self.type_ahead], [self.pause_and_resume], overtaken, ada]

    def ending(self):
        playoff = [self.playoff, self.finish_playoff]
        return [self.finish, *playoff, self.close, self.rematch]

    def advance(self):
        self._call(self._harmless(3))

    def type_ahead(self):
        """The host starts on the next call before the answer to this one has come."""
        (cell,) = self._harmless(1)
        self._preview(cell)
        self.desk.keyboard.press("Enter")
        self.desk.keyboard.type("J")
        wait_until(lambda: not self._uncalled([cell]), "the call")
        self.desk.wait_for_timeout(700)
        self.desk.fill("#coordinate", "")

    def preview_is_overtaken(self):
        cells = self._harmless(1)
        self._preview(*cells)
        self._call(cells)

    def recap_and_undo(self):
        self.desk.get_by_text("Latest calls and recap").click()
        with self.desk.expect_response(lambda answer: "/recap/" in answer.url):
            self.desk.press("#from", "Enter")
        self.undo()

    def advance_and_undo(self):
        self.advance()
        self._call([self._uncalled(self.fleets["Bo"])[0]])
        self.undo()

    def sink_ada(self):
        self._call(self.fleets["Ada"])

    def claim(self):
        self.phone.get_by_role("button", name="I’m sunk").click()

    def verify_and_undo(self):
        self.desk.get_by_text("Check a claim").click()
        self.desk.fill("#verify [name=seed]", "Ada Lovelace")
        self.desk.press("#verify [name=seed]", "Enter")
        self.desk.wait_for_selector("#finding .success")
        while not self._uncalled(self.fleets["Ada"]):
            self.undo()

    def finish(self):
        self._call(sorted({cell for fleet in self.fleets.values() for cell in fleet}))
        self.game.act("call", coordinate=_SHARED_CELL)

    def playoff(self):
        self._follow("playoff")
        self.game.players = {name: self.game.players[name] for name in ("Bo", "Cy")}

    finish_playoff = ShortNight.finish

    def _harmless(self, count):
        ships = {cell for name in ("Ada", "Bo", "Cy") for cell in self.fleets[name]}
        return self.rng.sample([cell for cell in self._uncalled(CELLS) if cell not in ships], count)

    def _preview(self, cell):
        self.desk.fill("#coordinate", cell)
        self.desk.keyboard.press("Enter")
        self.desk.wait_for_selector("#ready button:focus")

    def _uncalled(self, cells):
        called = {*self.game.state()["game"]["calls"], _SHARED_CELL}
        return [cell for cell in cells if cell not in called]

    def _call(self, cells):
        for cell in self._uncalled(cells):
            self.game.act("call", coordinate=cell)


class SalvoNight(RandomNight):
    mode = "salvo"

    def incidents(self):
        orders = [self.save_and_replace_orders, self.withdraw_orders]
        return [orders, [self.extend], [self.pause_and_resume]]

    def ending(self):
        return [self.correct_orders, self.finish, self.close, self.rematch]

    def advance(self):
        self.game.play("Ada", "orders", shots=" ".join(self.rng.sample(self.fleets["Bo"], 3)))
        self.game.act("resolve")

    def save_and_replace_orders(self):
        self.phone.fill("[name=shots]", " ".join(self.rng.sample(CELLS, 3)))
        with self.phone.expect_response(lambda answer: answer.request.method == "POST"):
            self.phone.get_by_role("button", name=re.compile("^Save")).first.click()
        self.correct_orders("Ada Lovelace")

    def correct_orders(self, name="Bo"):
        self.game.enter_orders(f"{name}: {' '.join(self.rng.sample(CELLS, 3))}")

    def withdraw_orders(self):
        self.game.act("orders/1/withdraw")

    def extend(self):
        self.game.act("extend", deadline=f"{self.server.now() + timedelta(days=9):%Y-%m-%dT%H:%M}")

    def finish(self):
        """Everybody fires at all but Bo, so that no random shot changes the story."""
        if self.game.record()["undone_rounds"]:
            self.game.act("resolve")
        targets = [cell for name in NAMES if name != "Bo" for cell in self.fleets[name]]
        while not self.game.state()["outcome"]:
            for name in self.game.players:
                if self.game.try_orders(name, " ".join(targets[:3])).status == 302:
                    targets = targets[3:] + targets[:3]
            self.game.act("resolve")
