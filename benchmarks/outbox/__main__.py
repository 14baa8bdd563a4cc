"""How soon a message goes out: alone, beside destinations that never answer, and after a kill.

The services are listeners on loopback, so no time on the internet is counted.
"""

import asyncio
import socket
import sys
import time
from collections.abc import Callable
from itertools import count
from statistics import median

from benchmarks.crowd.sites import Row, Sites, announce, ms, parser_for, run, sign_in
from benchmarks.crowd.wire import Browser
from benchmarks.rig.listener import Listener
from benchmarks.rig.server import Server

_SAMPLES, _SILENT_DESTINATIONS = 10, 4
_SECONDS_TO_GO_OUT, _SECONDS_TO_RESUME = 5, 60


class Game:
    """A game whose notices are sent to a Discord channel."""

    def __init__(self, host: Browser, code: str, discord: Listener) -> None:
        self._host, self._code, self._discord = host, code, discord
        self._numbers = count(1)

    async def add(self, kind: str, url: str) -> None:
        await self._post("destinations", kind=kind, url=url)

    async def post_notice(self) -> str:
        text = f"Notice number {next(self._numbers)} stands"
        await self._post("notice", text=text)
        return text

    async def arrival_of(self, words: str) -> None:
        await _until(lambda: any(words.encode() in body for body in self._discord.bodies))

    async def timed_notices(self) -> tuple[list[float], list[float]]:
        """The seconds from sending each form until its answer, and until its message."""
        answers, messages = [], []
        for sample in range(_SAMPLES):
            # The job looks once a second, and the notices fall evenly over that second.
            await asyncio.sleep(sample / _SAMPLES)
            started = time.perf_counter()
            text = await self.post_notice()
            answers.append(time.perf_counter() - started)
            await self.arrival_of(text)
            messages.append(time.perf_counter() - started)
        return answers, messages

    async def _post(self, page: str, **fields: str) -> None:
        (await self._host.post(f"/organize/{self._code}/{page}/", fields)).expect(302)


async def _until(condition: Callable[[], object]) -> None:
    while not condition():
        await asyncio.sleep(0.01)


def _row(measure: str, seconds: list[float]) -> Row:
    value = f"median {ms(median(seconds))}, slowest {ms(max(seconds))}"
    return Row(measure, value, f"{_SECONDS_TO_GO_OUT} s", max(seconds) <= _SECONDS_TO_GO_OUT)


async def _after_a_kill(server: Server, game: Game, discord: Listener) -> Row:
    """The server is killed during a request, so its lease on the destination has to run out."""
    discord.before_answer = server.kill
    text = await game.post_notice()
    await _until(lambda: server.process is None)
    discord.before_answer = lambda: None
    discord.bodies.clear()
    started = time.perf_counter()
    await asyncio.to_thread(server.start)
    await game.arrival_of(text)
    seconds = time.perf_counter() - started
    measure = "from the restart after a kill to the message that was cut off"
    return Row(
        measure, f"{seconds:.0f} s", f"{_SECONDS_TO_RESUME} s", seconds <= _SECONDS_TO_RESUME
    )


async def _measure(sites: Sites) -> list[Row]:
    server = sites.of_this_checkout(BATTLESHIP_PRIVATE_DESTINATIONS="1")
    discord = sites.enter_context(Listener())
    # It lets connections in, and never reads from them.
    silent = sites.enter_context(socket.create_server(("127.0.0.1", 0)))
    host = await sign_in(Browser(server.port))
    game = Game(host, await announce(host), discord)
    await game.add("discord", discord.url)
    await game.arrival_of("Registration is open")
    usual_answers, alone = await game.timed_notices()
    for number in range(_SILENT_DESTINATIONS):
        await game.add("webhook", f"http://127.0.0.1:{silent.getsockname()[1]}/{number}")
    answers, beside = await game.timed_notices()
    others = f"beside {_SILENT_DESTINATIONS} destinations that never answer"
    ratio = median(answers) / median(usual_answers)
    return [
        _row("from a host's notice to its message", alone),
        _row(f"the same, {others}", beside),
        Row(f"the host's own request, {others}", f"{ratio:.2f} times its usual median"),
        await _after_a_kill(server, game, discord),
    ]


if __name__ == "__main__":
    sys.exit(run(parser_for("outbox", __doc__).parse_args(), _measure))
