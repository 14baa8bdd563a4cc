"""Throwaway sites on loopback, and the command line that their benchmarks have in common."""

import argparse
import asyncio
import gc
import signal
import sys
import tempfile
from collections.abc import Awaitable, Callable, Iterable
from contextlib import ExitStack
from pathlib import Path
from typing import Any, NamedTuple

import uvloop

from battleship_site.server.process import raise_open_files_limit
from benchmarks.crowd.wire import Browser, WrongAnswer
from benchmarks.crowd.without import TRICKS
from benchmarks.rig.postgres import Cluster
from benchmarks.rig.server import ADMIN_PASSWORD, ADMIN_USER, ROOT, Server


class Row(NamedTuple):
    measure: str
    value: str
    target: str = ""
    is_met: bool = True


class Sites(ExitStack):
    """Makes servers, and kills them and removes their files at the end."""

    def __init__(self, arguments: argparse.Namespace) -> None:
        super().__init__()
        self.folder = Path(self.enter_context(tempfile.TemporaryDirectory()))
        self.servers: list[Any] = []
        self._cluster = self.enter_context(Cluster(durable=True)) if arguments.postgresql else None
        self._without = arguments.without

    def of_this_checkout(self, **env: str) -> Any:
        words = (
            ["benchmarks.crowd.without", self._without] if self._without else ["battleship_site"]
        )
        return self.running(words, PYTHONPATH=str(ROOT), **env)

    def beside(self, first: Any) -> Any:
        """Another instance of that site, on its database and with its secret key."""
        server = Server(
            self.folder / f"site-{len(self.servers)}", program=first.program, env=first.env
        )
        self.servers.append(server)
        self.callback(server.kill)
        return server.start()

    def running(self, module_and_arguments: list[str], **env: str | None) -> Any:
        server = Server(
            self.folder / f"site-{len(self.servers)}",
            database_url=self._cluster.new_database() if self._cluster else None,
            program=[sys.executable, "-m", *module_and_arguments],
            env=env,
        )
        self.servers.append(server)
        self.callback(server.kill)
        server.start()
        server.run("tick")  # This makes tonight's backup, which would otherwise fall in the run.
        return server


def parser_for(name: str, description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog=f"python -m benchmarks.{name}", description=description)
    add = parser.add_argument
    add("--postgresql", action="store_true", help="use a throwaway cluster, not SQLite")
    add("--without", choices=TRICKS, help="switch off one of the server's tricks")
    add("--minutes", type=float, default=30, metavar="N", help="give up after this long")
    if not Path("/proc/self/smaps_rollup").exists():
        parser.error("it reads the server's use of the machine from /proc, so it needs Linux")
    return parser


def run(arguments: argparse.Namespace, measure: Callable[[Sites], Awaitable[list[Row]]]) -> int:
    """Print a Markdown table. Returns 1 if a target is missed, and 2 if the run broke off."""
    raise_open_files_limit()
    # The servers have process groups of their own, so they must be stopped on the way out.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    gc.disable()  # A pause here would be counted against the server.
    with Sites(arguments) as sites:
        try:
            rows = uvloop.run(asyncio.wait_for(measure(sites), arguments.minutes * 60))
        except (WrongAnswer, OSError) as error:
            reason = str(error) or f"It needs more than {arguments.minutes} minutes."
            logs = "".join(server.log[-3000:] for server in sites.servers)
            print(f"{logs}\nThe run stopped. {reason}", file=sys.stderr)
            return 2
    print("| measure | result | target |\n| --- | --- | --- |")
    for row in rows:
        print(f"| {row.measure} | {row.value}{'' if row.is_met else ' MISSED'} | {row.target} |")
    return 0 if all(row.is_met for row in rows) else 1


def ms(seconds: float) -> str:
    return f"{seconds * 1000:,.{1 if seconds < 0.02 else 0}f} ms"


def percentile(values: Iterable[float], percent: int) -> float:
    ordered = sorted(values)
    return ordered[len(ordered) * percent // 100]


async def sign_in(browser: Browser) -> Browser:
    await browser.get("/accounts/login/")
    account = {"username": ADMIN_USER, "password": ADMIN_PASSWORD}
    (await browser.post("/accounts/login/", account)).expect(302)
    return browser


async def announce(host: Browser, **fields: str) -> str:
    """Make a radio game, and return its code."""
    form = {"title": "Friday net", "mode": "radio", **fields}
    reply = (await host.post("/organize/new/", form)).expect(302)
    return reply.header(b"location").decode().split("/")[2]


async def add_players(server: Any, code: str, count: int) -> None:
    """Fill a roster as a host's list would, which is much quicker than joining one by one."""
    program = (
        "from sessions_app.models import Session\n"
        "from sessions_app.domain import roster\n"
        f"session = Session.objects.get(code={code!r})\n"
        f"names = [f'Guest {{number}}' for number in range({count})]\n"
        "roster.add_players(session, session.organizer, names)"
    )
    await asyncio.to_thread(server.python, program)
