"""What a finished game's pages cost, and what one game's heavy work costs another game."""

import asyncio
import io
import random
import sys
import time
from collections.abc import Awaitable, Callable
from itertools import cycle
from statistics import median
from typing import Any

import xlsxwriter

from benchmarks.crowd.pages import find
from benchmarks.crowd.sites import (
    Row,
    Sites,
    add_players,
    announce,
    ms,
    parser_for,
    percentile,
    run,
    sign_in,
)
from benchmarks.crowd.wire import Browser, Reply
from fleets.seeds import SEEDS

_PLAYERS, _READERS, _SAMPLES = 900, 100, 100
_PARTS = ["results", "uploads", "deletion"]
_CELLS = [f"{row}{column}" for row in "ABCDEFGHIJ" for column in range(1, 11)]


async def _seconds(request: Awaitable[Reply], status: int = 200) -> float:
    started = time.perf_counter()
    return (await request).expect(status).arrived - started


class QuietGame:
    """A game of two, whose host and player are timed while other things go on."""

    def __init__(self, host: Browser, player: Browser, code: str) -> None:
        self._host, self._player, self._code = host, player, code
        self._moves = enumerate(cycle([("call", {"coordinate": "E4"}), ("undo", {})]))

    @classmethod
    async def on(cls, server: Any) -> "QuietGame":
        host, player = await sign_in(Browser(server.port)), Browser(server.port)
        code = await announce(host)
        await player.get(f"/g/{code}/")
        (await player.post(f"/g/{code}/join/", {"name": "Ada"})).expect(302)
        await add_players(server, code, 1)
        (await host.post(f"/organize/{code}/lock/", {})).expect(302)
        return cls(host, player, code)

    async def board(self) -> float:
        return await _seconds(self._player.get(f"/g/{self._code}/board/"))

    async def move(self) -> float:
        move, (action, fields) = next(self._moves)
        form = {**fields, "move": str(move)}
        return await _seconds(self._host.post(f"/organize/{self._code}/{action}/", form), 302)

    async def slowest_move_during(self, what: str, work: Awaitable[object]) -> Row:
        started, task, times = time.perf_counter(), asyncio.ensure_future(work), []
        while not task.done():
            times.append(await self.move())
            await asyncio.wait([task], timeout=0.2)
        task.result()
        value = f"{ms(max(times))}, of {len(times)} in {time.perf_counter() - started:.1f} s"
        return Row(f"the slowest call during {what}", value, "under 1 s", max(times) < 1)


async def _finished_game(server: Any, host: Browser, players: int) -> str:
    code = await announce(host)
    await add_players(server, code, players)
    (await host.post(f"/organize/{code}/lock/", {})).expect(302)
    for cell in _CELLS:
        await host.post(f"/organize/{code}/call/", {"coordinate": cell})
    await host.post(f"/organize/{code}/verify-all/", {})
    (await host.post(f"/organize/{code}/close/", {})).expect(302)
    return code


async def _asked_again(port: int, code: str) -> list[Row]:
    browser = Browser(port)
    paths = ["/rules/", f"/g/{code}/results/", f"/g/{code}/record.json"]
    samples = [[await _seconds(browser.get(path)) for path in paths] for _ in range(_SAMPLES)]
    rules, *others = (median(times) for times in zip(*samples, strict=True))
    rows = [Row("/rules/", ms(rules))]
    for name, seconds, limit in zip(["Results", "record.json"], others, [1.5, 2], strict=True):
        value, target = f"{ms(seconds)}, {seconds / rules:.2f}x", f"at most {limit}x /rules/"
        rows.append(Row(f"{name}, asked for again", value, target, seconds <= limit * rules))
    return rows


async def _while_reloading(port: int, code: str, quiet: QuietGame) -> list[Row]:
    async def reload() -> None:
        browser = Browser(port)
        while True:
            (await browser.get(f"/g/{code}/results/")).expect(200)

    idle = median(await _repeat(quiet.board))
    readers = [asyncio.create_task(reload()) for _ in range(_READERS)]
    await asyncio.sleep(0.5)
    boards = await _repeat(quiet.board)
    calls = await quiet.slowest_move_during(f"{_READERS} readers' reloading", asyncio.sleep(3))
    for reader in readers:
        if reader.done():
            reader.result()
        reader.cancel()
    busy = median(boards)
    value = f"{ms(busy)}, {busy / idle:.1f}x (p99 {ms(percentile(boards, 99))})"
    return [
        Row("a board in another game, idle", ms(idle)),
        Row(f"the same while {_READERS} reload Results", value, "at most 10x", busy <= 10 * idle),
        calls,
    ]


async def _repeat(timed: Callable[[], Awaitable[float]]) -> list[float]:
    return [await timed() for _ in range(_SAMPLES)]


def _workbook() -> bytes:
    """About 1.2 MB: a full roster's names, and 21 columns of figures that nobody needs."""
    file, chance = io.BytesIO(), random.Random(1)
    with xlsxwriter.Workbook(file, {"in_memory": True}) as workbook:
        sheet = workbook.add_worksheet()
        for row in range(len(SEEDS) - 10):
            sheet.write_row(row, 0, [f"Member {row}", *chance.sample(range(10**5), 21)])
    return file.getvalue()


async def _during_uploads(host: Browser, quiet: QuietGame) -> Row:
    async def upload(code: str) -> None:
        (await host.upload(f"/organize/{code}/add/", "members.xlsx", workbook)).expect(200)

    workbook, codes = _workbook(), [await announce(host), await announce(host)]
    what = f"two uploads of {len(workbook) / 1e6:.1f} MB"
    return await quiet.slowest_move_during(what, asyncio.gather(*map(upload, codes)))


async def _during_deletion(server: Any, host: Browser, quiet: QuietGame) -> Row:
    code = await _finished_game(server, host, len(SEEDS))
    sessions = "/admin/sessions_app/session/"
    number = find(rf"{sessions}(\d+)/change/", (await host.get(f"{sessions}?q={code}")).text)
    deletion = _seconds(host.post(f"{sessions}{number}/delete/", {"post": "yes"}), 302)
    row = await quiet.slowest_move_during(f"the deletion of {len(SEEDS):,} players", deletion)
    (await host.get(f"/g/{code}/results/")).expect(404)
    return row


async def _measure(sites: Sites, parts: list[str]) -> list[Row]:
    server, rows = sites.of_this_checkout(), []
    host, quiet = await sign_in(Browser(server.port)), await QuietGame.on(server)
    if "results" in parts:
        code = await _finished_game(server, host, _PLAYERS)
        rows += await _asked_again(server.port, code)
        rows += await _while_reloading(server.port, code, quiet)
    if "uploads" in parts:
        rows.append(await _during_uploads(host, quiet))
    if "deletion" in parts:
        rows.append(await _during_deletion(server, host, quiet))
    return rows


if __name__ == "__main__":
    parser = parser_for("busy", __doc__)
    parser.add_argument("--only", nargs="+", choices=_PARTS, default=_PARTS)
    given = parser.parse_args()
    sys.exit(run(given, lambda sites: _measure(sites, given.only)))
