"""Notices changes that other processes commit, by reading the games' revisions again and again."""

import asyncio
import logging
from collections.abc import Callable, Collection, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

logger = logging.getLogger(__name__)

Revisions = Mapping[str, int]
ReadRevisions = Callable[[Collection[str]], Revisions]

_RETRY_SECONDS = 0.25


class Watcher:
    """One query reads every game that has polls waiting. With no such game, nothing runs."""

    def __init__(
        self,
        read: ReadRevisions,
        awaited: Callable[[], set[str]],
        report: Callable[[Collection[str], Revisions], None],
        interval: float,
    ) -> None:
        self.failing = False
        self._read = read
        self._awaited = awaited
        self._report = report
        self._interval = interval
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="watcher")
        self._task: asyncio.Task[None] | None = None
        self._hurry = asyncio.Event()
        self._questions: list[tuple[str, asyncio.Future[Revisions | None]]] = []

    def hurry(self) -> None:
        """Read now. Safe to call from any thread."""
        if task := self._task:
            with suppress(RuntimeError):  # The loop has closed, so nobody is waiting.
                task.get_loop().call_soon_threadsafe(self._hurry.set)

    async def next_read(self, code: str) -> Revisions | None:
        """The result of a read that starts after now and includes `code`; None if it fails."""
        result: asyncio.Future[Revisions | None] = asyncio.get_running_loop().create_future()
        self._questions.append((code, result))
        self._hurry.set()
        self.start()
        return await result

    def start(self) -> None:
        if not self._task:
            self._task = asyncio.create_task(self._watch())

    async def _watch(self) -> None:
        try:
            while codes := self._awaited() | {code for code, _ in self._questions}:
                self._hurry.clear()
                questions, self._questions = self._questions, []
                revisions = await self._try_read(codes)
                if revisions is not None:
                    self._report(codes, revisions)
                for _, result in questions:
                    if not result.done():
                        result.set_result(revisions)
                await self._rest()
        finally:
            self._task = None

    async def _try_read(self, codes: Collection[str]) -> Revisions | None:
        loop = asyncio.get_running_loop()
        try:
            revisions = await loop.run_in_executor(self._thread, self._read, codes)
        except Exception as error:
            if not self.failing:
                logger.warning("The live feed cannot read the database, and will retry: %s", error)
            self.failing = True
            return None
        if self.failing:
            logger.warning("The live feed can read the database again.")
        self.failing = False
        return revisions

    async def _rest(self) -> None:
        if self.failing:
            await asyncio.sleep(_RETRY_SECONDS)
            return
        with suppress(TimeoutError):
            async with asyncio.timeout(self._interval):
                await self._hurry.wait()
