"""Play a game in which the players fire twice: with no aims, and with all aiming after each call.

The aims are spread over the whole gap between calls, so each call is made in the midst of them.
"""

import argparse
import asyncio
import json
import random
import sys
import time
from statistics import median

from benchmarks.crowd.pages import LivePage, Updates, hidden_fields
from benchmarks.crowd.polling import Crowd, until
from benchmarks.crowd.sites import Row, Sites, announce, ms, parser_for, percentile, run, sign_in
from benchmarks.crowd.wire import Browser
from calls.rules.calls import CELL_NAMED
from calls.rules.gunnery import MOST_PLAYERS

_SCRIPT = {"HX-Request": "true"}
_CALL_AT = 0.9  # The share of a gap's aims that are sent before its call.


class Game:
    def __init__(self, port: int, players: int) -> None:
        self.host, self.code = Browser(port), ""
        self.phones = {f"Player {number}": Browser(port) for number in range(players)}
        self.crowd, self.updates = Crowd(), Updates()
        self.pages: list[LivePage] = []
        self.delays: list[float] = []  # From the start of a call to each phone.
        self.aim_seconds: list[float] = []
        # For each gap, the cell of every aim that the server said it had saved, by name.
        self.saved: list[dict[str, str]] = []
        self._chance = random.Random(0)

    async def start(self) -> None:
        self.code = await announce(await sign_in(self.host), lives="9", fire="1")
        for name, phone in self.phones.items():
            phone.cookies["csrftoken"] = "c" * 32
            (await phone.post(f"/g/{self.code}/join/", {"name": name})).expect(302)
        lock, path = f"/organize/{self.code}/lock/", f"/g/{self.code}/"
        question = (await self.host.get(lock)).expect(200).text
        (await self.host.post(lock, hidden_fields(question))).expect(302)
        page = (await self.host.get(path)).expect(200).text
        self.pages = [
            LivePage(phone, path, page, self.crowd, self.updates, lambda *_: None)
            for phone in self.phones.values()
        ]

    async def play(self, calls: int, gap: float, *, with_aims: bool) -> None:
        for move in range(calls):
            await until(lambda: self.crowd.asking == len(self.phones), "every phone to ask again")
            self.saved.append({})
            aiming = [self._aim(name, move + 1, gap) for name in self.phones if with_aims]
            await asyncio.gather(self._call(move, gap), *aiming)

    async def count_lost(self) -> int:
        """Saved aims that were not credited when their cell was called, or do not stand now."""
        record = json.loads((await self.host.get(f"/g/{self.code}/record.json")).expect(200).text)
        lost = sum(
            cell == move["coordinate"] and name not in move.get("credited", ())
            for move, saved in zip(record["moves"], self.saved, strict=True)
            for name, cell in saved.items()
        )
        for name, cell in self.saved[-1].items():
            if cell != record["calls"][-1]:
                # A late copy of the first request is answered with the aim that stands.
                reply = await self.phones[name].post(
                    f"/g/{self.code}/aim/", {"order": "1"}, _SCRIPT
                )
                lost += json.loads(reply.expect(200).text)["cell"] != cell
        return lost

    def leave(self) -> None:
        for page in self.pages:
            page.close()
        for phone in self.phones.values():
            phone.close_idle()

    async def _call(self, move: int, gap: float) -> None:
        await asyncio.sleep(gap * _CALL_AT)
        arrivals, started = self.crowd.arrivals, time.perf_counter()
        arrivals.clear()
        form = {"draw": "1", "move": str(move)}
        (await self.host.post(f"/organize/{self.code}/call/", form)).expect(302)
        await until(lambda: len(arrivals) >= len(self.phones), "every phone to hear the call")
        self.delays += [arrived - started for arrived in arrivals]

    async def _aim(self, name: str, order: int, gap: float) -> None:
        called = self.pages[0].state["game"]["calls"]
        cell = self._chance.choice([cell for cell in CELL_NAMED if cell not in called])
        await asyncio.sleep(self._chance.random() * gap)
        form, started = {"cell": cell, "order": str(order), "own_ship": "1"}, time.perf_counter()
        reply = await self.phones[name].post(f"/g/{self.code}/aim/", form, _SCRIPT)
        self.aim_seconds.append(reply.arrived - started)
        if "has been called" not in reply.text:
            self.saved[-1][name] = json.loads(reply.expect(200).text)["cell"]


async def _measure(sites: Sites, given: argparse.Namespace) -> list[Row]:
    port = sites.of_this_checkout().port
    warm_up, quiet, busy = (Game(port, size) for size in (2, given.players, given.players))
    for game in (warm_up, quiet):
        await game.start()
        await game.play(2 if game is warm_up else given.calls, 0.5, with_aims=game is warm_up)
        game.leave()
    await busy.start()
    await busy.play(given.calls, given.gap, with_aims=True)
    lost = await busy.count_lost()
    busy.leave()
    ratio = percentile(busy.delays, 99) / percentile(quiet.delays, 99)
    errors, update = (quiet.crowd.errors + busy.crowd.errors).total(), busy.updates.largest / 1000
    return [
        _spread("call to phone with no aims", quiet.delays),
        _spread("call to phone among aims", busy.delays),
        Row("p99 among aims, over that with none", f"{ratio:.2f}", "at most 1.5", ratio <= 1.5),
        _spread("saving an aim", busy.aim_seconds),
        Row(f"aims lost, of {len(busy.aim_seconds):,}", str(lost), "0", not lost),
        Row("errors", str(errors), "0", not errors),
        Row("the largest update", f"{update:.2f} kB", "under 2 kB", update < 2),
    ]


def _spread(measure: str, seconds: list[float]) -> Row:
    return Row(
        f"{measure}, median and p99", f"{ms(median(seconds))}, {ms(percentile(seconds, 99))}"
    )


if __name__ == "__main__":
    parser = parser_for("aims", __doc__)
    parser.add_argument("--players", type=int, default=MOST_PLAYERS, metavar="N")
    parser.add_argument("--calls", type=int, default=15, metavar="N", help="in each game")
    parser.add_argument("--gap", type=float, default=10, metavar="SECONDS", help="between calls")
    arguments = parser.parse_args()
    sys.exit(run(arguments, lambda sites: _measure(sites, arguments)))
