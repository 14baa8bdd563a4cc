"""Decides what each poll is told, and when."""

import asyncio
import random
import time
from collections.abc import Awaitable, Callable, Collection
from contextlib import suppress
from functools import partial
from http import HTTPStatus
from typing import NamedTuple

from battleship_site.server.asgi_messages import Receive, Response, Send
from battleship_site.server.longpoll.channel import POLL_WAIT, UNAVAILABLE, Answer, Channel
from battleship_site.server.longpoll.polls import Audience, Poll
from battleship_site.server.longpoll.watcher import ReadRevisions, Revisions, Watcher
from sessions_app.codes import TRYOUT_PREFIX

# When the server stops, each page is told to wait before it asks again, so that they do not all
# reach the new server together. The wait is one second, plus a random share of a window. The window
# is a millisecond for each held poll, and three seconds at least.
_RETURN_AFTER_MS = 1000
_MIN_RETURN_WINDOW_MS = 3000


class Timings(NamedTuple):
    """In seconds."""

    hold: float = 25  # How long a poll is held. Pages and most proxies give up only later.
    watch: float = 0.05  # The pause between two reads of the revisions.
    linger: float = 5  # How long a game's answer is kept after its last poll.
    # The longest that a host's request waits for the phones to be told. Telling 9,000 takes 0.3.
    give_way: float = 0.5


class HeldFeed:
    def __init__(
        self,
        render: Callable[[Audience], Awaitable[Response]],
        read_revisions: ReadRevisions,
        *,
        capacity: int,
        timings: Timings,
    ) -> None:
        self.held = 0
        self._render = render
        self._capacity = capacity
        self._timings = timings
        self._channels: dict[Audience, Channel] = {}
        self._watcher = Watcher(read_revisions, self._awaited_codes, self._move_on, timings.watch)
        self._loop: asyncio.AbstractEventLoop | None = None
        self._return_window_ms: int | None = None  # Set once the server is stopping.

    def notice_commit(self, code: str, revision: int, **_: object) -> None:
        """A signal receiver, run by the thread that committed. It waits until a crowd is told.

        That thread's next work is the host's own page. Done now, it would share the processor
        with the rendering of the feed, and a thousand phones would hear about 45% later.
        """
        if not (self.held and self._loop):
            self._watcher.hurry()
            return
        with suppress(TimeoutError, RuntimeError):  # RuntimeError means that the loop has closed.
            told = asyncio.run_coroutine_threadsafe(self._tell(code, revision), self._loop)
            if not code.startswith(TRYOUT_PREFIX):
                told.result(self._timings.give_way)

    def stop(self) -> None:
        """Answer every held poll now, and hold no more."""
        if self._return_window_ms is None:
            self._return_window_ms = max(_MIN_RETURN_WINDOW_MS, self.held)
        for channel in self._channels.values():
            channel.room.release()

    async def serve(self, poll: Poll, receive: Receive, send: Send) -> bool:
        """Answer a poll, now or when the feed moves. False if Django must answer it instead."""
        channel = self._channels.get(poll.audience)
        if channel is None or channel.answer.revision != poll.after:
            # Either the page is behind, or it has heard from another process and this one is
            # behind. Only the database can say which.
            revisions = await self._watcher.next_read(poll.audience.code)
            if revisions is None:
                return await self._reply(UNAVAILABLE, send)
            if poll.audience.code not in revisions:
                return False
            channel = self._channel_for(poll, revisions[poll.audience.code])
            await channel.settle()
        if channel.answer.revision == poll.after and self._return_window_ms is None:
            if self.held >= self._capacity:
                return await self._reply(_poll_at_intervals(channel.answer), send)
            self.held += 1
            try:
                # Polls that arrived together, after a call, must not all run out together.
                seconds = self._timings.hold * (1 - random.random() / 5)
                if await channel.room.wait(receive, poll.line, seconds):
                    return True
            finally:
                self.held -= 1
                channel.last_used = time.monotonic()
        response = self._choose(channel.answer, poll.after)
        return response is not None and await self._reply(response, send)

    async def _tell(self, code: str, revision: int) -> None:
        channels = [each for audience, each in self._channels.items() if audience.code == code]
        for channel in channels:
            channel.move_to(revision)
        for channel in channels:
            await channel.settle()

    async def _reply(self, response: Response, send: Send) -> bool:
        if self._return_window_ms:
            wait = _RETURN_AFTER_MS + random.randrange(self._return_window_ms)
            response = response.with_header(POLL_WAIT, b"%d" % wait)
        await response.send_to(send)
        return True

    def _choose(self, answer: Answer, after: int) -> Response | None:
        if answer.revision is None:
            # All polls are given the one failure, which spares a struggling server. Django tells
            # of a game that is gone.
            return UNAVAILABLE if answer.original is UNAVAILABLE else None
        if answer.revision > after:
            return answer.changed
        if answer.revision < after:
            # The page is ahead of the database, as after a restore. It may keep asking about its
            # own revision, so it gets the answer that makes it pause between polls.
            return answer.original
        return UNAVAILABLE if self._watcher.failing else answer.unchanged

    def _channel_for(self, poll: Poll, revision: int) -> Channel:
        channel = self._channels.get(poll.audience)
        if channel is None:
            channel = Channel(partial(self._render, poll.audience), lambda: self.held)
            self._channels[poll.audience] = channel
            self._loop = asyncio.get_running_loop()
            self._watcher.start()
        channel.last_used = time.monotonic()
        channel.move_to(revision)
        return channel

    def _awaited_codes(self) -> set[str]:
        """Forget the games that nobody has asked about lately, and name the rest."""
        recently = time.monotonic() - self._timings.linger
        self._channels = {
            audience: channel
            for audience, channel in self._channels.items()
            if channel.in_use or channel.last_used > recently
        }
        return {audience.code for audience in self._channels}

    def _move_on(self, codes: Collection[str], revisions: Revisions) -> None:
        for audience, channel in list(self._channels.items()):
            if audience.code in revisions:
                # A feed that is failing is tried again when a poll asks, not at every read.
                if channel.answer.revision is not None:
                    channel.move_to(revisions[audience.code])
            elif audience.code in codes:
                channel.publish(Answer.of(Response(HTTPStatus.NOT_FOUND, ())))
                del self._channels[audience]


def _poll_at_intervals(answer: Answer) -> Response:
    """With no open files to spare, send the page away for the feed's own interval."""
    wait = answer.original.header(POLL_WAIT) or b"2000"
    return answer.unchanged.with_header(POLL_WAIT, wait).with_header(b"connection", b"close")
