"""The server's processor time for one join, beside release 1.0.0's, and a rush of joins.

A join is a new phone's announcement page, its form, its board and all their static files. The
servers take turns, so that both meet the same changes in the machine's speed.
"""

import argparse
import asyncio
import subprocess
import sys
import time
from itertools import count
from pathlib import Path
from typing import Any

from benchmarks.crowd import processes
from benchmarks.crowd.pages import Files, hidden_fields
from benchmarks.crowd.sites import Row, Sites, announce, ms, parser_for, run, sign_in
from benchmarks.crowd.wire import Browser
from tests.support.server import ROOT

_RELEASE = "10980b3"
_ONLY_THE_RELEASE_NEEDS = ["a2wsgi", "gunicorn_h1c"]
_TURNS, _JOINS_A_TURN = 8, 25


class Lobby:
    def __init__(self, server: Any, code: str) -> None:
        self.seconds = 0.0
        self.files = self.bytes = 0
        self._server, self._path, self._numbers = server, f"/g/{code}/", count(1)

    @classmethod
    async def on(cls, server: Any) -> "Lobby":
        lobby = cls(server, await announce(await sign_in(Browser(server.port))))
        for _ in range(10):  # These load the templates and fill the caches.
            await lobby.join()
        return lobby

    async def join(self) -> None:
        browser, files = Browser(self._server.port), Files()
        page = (await browser.get(self._path)).expect(200).text
        await files.load_for(browser, page)
        form = {**hidden_fields(page), "name": f"Player {next(self._numbers)}"}
        (await browser.post(f"{self._path}join/", form)).expect(302)
        await files.load_for(browser, (await browser.get(f"{self._path}board/")).expect(200).text)
        browser.close_idle()
        self.files, self.bytes = len(files), browser.received

    async def take_turn(self) -> None:
        with processes.ProcessorTime(self._server) as used:
            for _ in range(_JOINS_A_TURN):
                await self.join()
        self.seconds += used.seconds / (_TURNS * _JOINS_A_TURN)


def _unpack_release(folder: Path) -> str:
    """Returns the PYTHONPATH under which it runs."""
    source, libraries = folder / "release", folder / "release-libraries"
    source.mkdir()
    archive = subprocess.check_output(["git", "archive", _RELEASE], cwd=ROOT)
    subprocess.run(["tar", "-x"], input=archive, cwd=source, check=True)
    options = ["--quiet", "--no-deps", "--constraint", "constraints.txt", f"--target={libraries}"]
    install = [sys.executable, "-m", "pip", "install", *options, *_ONLY_THE_RELEASE_NEEDS]
    subprocess.run(install, cwd=source, check=True)
    return f"{source}:{libraries}"


async def _measure(sites: Sites, arguments: argparse.Namespace) -> list[Row]:
    release = sites.running(["battleship_site"], PYTHONPATH=_unpack_release(sites.folder))
    old = await Lobby.on(release)
    new = await Lobby.on(sites.running(["battleship_site"], PYTHONPATH=str(ROOT)))
    others = [await Lobby.on(sites.of_this_checkout())] if arguments.without else []
    for _ in range(_TURNS):
        for lobby in (old, new, *others):
            await lobby.take_turn()
    ratio = new.seconds / old.seconds
    rows = [
        Row("one join in release 1.0.0", f"{ms(old.seconds)}, with {old.files} static files"),
        Row("one join", f"{ms(new.seconds)}, with {new.files} static files"),
        Row("over the release's", f"{ratio:.2f}", "at most 0.5", ratio <= 0.5),
        Row("a first load", f"{new.bytes / 1000:.0f} kB", "under 100 kB", new.bytes < 100_000),
        *(Row(f"one join without {arguments.without}", ms(each.seconds)) for each in others),
    ]
    if arguments.rush:
        started = time.perf_counter()
        await asyncio.gather(*(new.join() for _ in range(1000)))
        seconds = time.perf_counter() - started
        rows.append(Row("1,000 join at once", f"{seconds:.1f} s", "within 20 s", seconds <= 20))
    return rows


if __name__ == "__main__":
    parser = parser_for("joins", __doc__)
    parser.add_argument("--rush", action="store_true", help="then let 1,000 join at once")
    given = parser.parse_args()
    sys.exit(run(given, lambda sites: _measure(sites, given)))
