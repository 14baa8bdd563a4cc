"""How late the autopilot's calls reach the phones, with many games running at once.

Lateness runs from the moment that the feed counted down to, until a phone has the call. The games
start at random moments within one interval. With --together, all count down to the same moment.
"""

import argparse
import asyncio
import random
import sys
import time
from collections import Counter
from datetime import datetime
from typing import Any

from benchmarks.crowd.pages import LivePage, Position, Updates, find
from benchmarks.crowd.polling import Crowd, until
from benchmarks.crowd.sites import Row, Sites, ms, parser_for, percentile, run, sign_in
from benchmarks.crowd.wire import Browser, Reply

_TARGET_SECONDS = 0.25
_MAKE_GAMES = """
from accounts.models import User
from sessions_app.domain import creation, roster
host = User.objects.get()
for _ in range({games}):
    session = creation.create_session(host, mode="radio", title="Net", options={{"lives": 9}})
    roster.add_players(session, host, [f"Guest {{number}}" for number in range({players})])
    roster.lock(session, host)
    print(session.code)
"""


class Countdowns(Updates):
    """Notes when each call of one game was due, and how long after that each phone had it."""

    def __init__(self) -> None:
        super().__init__()
        self.lateness: list[float] = []
        self.calls = 0
        self._due: dict[int, float] = {}

    def read(self, reply: Reply) -> Position:
        state = super().read(reply)
        calls = state["game"]["move"]
        self.calls = max(self.calls, calls)
        if calls in self._due:
            arrived = time.time() - (time.perf_counter() - reply.arrived)
            self.lateness.append(arrived - self._due[calls])
        if calls + 1 not in self._due and not state["outcome"]:
            moment = find(r'data-countdown="([^"]+)"', reply.text)
            self._due[calls + 1] = datetime.fromisoformat(moment).timestamp()
        return state


async def _follow(
    server: Any, code: str, phones: int, crowd: Crowd, seen: Updates
) -> list[LivePage]:
    path = f"/g/{code}/"
    page = (await Browser(server.port).get(path)).expect(200).text
    return [
        LivePage(Browser(server.port), path, page, crowd, seen, lambda state, revision: None)
        for _ in range(phones)
    ]


async def _start(host: Browser, code: str, seconds: int, wait: float) -> None:
    await asyncio.sleep(wait)
    (await host.post(f"/organize/{code}/autopilot/", {"seconds": str(seconds)})).expect(302)


async def _measure(sites: Sites, arguments: argparse.Namespace) -> list[Row]:
    server, crowd, each = sites.of_this_checkout(), Crowd(), arguments.phones // arguments.games
    codes = server.python(_MAKE_GAMES.format(games=arguments.games, players=each)).split()
    games = {code: Countdowns() for code in codes}
    pages = [
        page for code in codes for page in await _follow(server, code, each, crowd, games[code])
    ]
    await until(lambda: crowd.asking == len(pages), "every phone to ask")
    host, chance = await sign_in(Browser(server.port)), random.Random(1)
    spread = 0 if arguments.together else arguments.seconds
    await asyncio.gather(
        *(_start(host, code, arguments.seconds, chance.uniform(0, spread)) for code in codes)
    )
    await asyncio.sleep(arguments.calls * arguments.seconds)
    await until(lambda: all(g.calls >= arguments.calls for g in games.values()), "the last calls")
    for page in pages:
        page.close()
    lateness = [late for game in games.values() for late in game.lateness]
    errors = crowd.errors + Counter(line for line in server.log.splitlines() if " ERROR " in line)
    p99 = percentile(lateness, 99)
    return [
        Row("calls made", f"{sum(game.calls for game in games.values()):,}"),
        Row("calls heard", f"{len(lateness):,}, on {len(pages):,} phones"),
        Row("earliest", ms(min(lateness)), "not before its time", min(lateness) >= 0),
        Row("late, median", ms(percentile(lateness, 50))),
        Row("late, p99", ms(p99), f"within {ms(_TARGET_SECONDS)}", p99 <= _TARGET_SECONDS),
        Row("errors", "; ".join(errors) or "none", "none", not errors),
    ]


if __name__ == "__main__":
    parser = parser_for("autopilot", __doc__)
    add = parser.add_argument
    add("--games", type=int, default=20, metavar="N")
    add("--phones", type=int, default=1000, metavar="N", help="shared among the games")
    add("--seconds", type=int, default=3, choices=range(1, 61), metavar="N", help="the pace")
    add("--calls", type=int, default=10, choices=range(1, 21), metavar="N", help="in each game")
    add("--together", action="store_true", help="start all the games at once")
    given = parser.parse_args()
    if not 1 <= given.games <= given.phones // 2:
        parser.error("give at least 1 game, and 2 phones for each")
    sys.exit(run(given, lambda sites: _measure(sites, given)))
