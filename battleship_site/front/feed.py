"""Decides what each poll is told, and when."""

import random
import time
from collections.abc import Awaitable, Callable, Collection
from functools import partial
from http import HTTPStatus

from battleship_site.front.channel import POLL_WAIT, UNAVAILABLE, Answer, Channel
from battleship_site.front.messages import Receive, Response, Scope
from battleship_site.front.polls import Audience, Poll, request_for_all
from battleship_site.front.watcher import ReadRevisions, Revisions, Watcher

# After a stop, pages come back over a millisecond each, and never within less than this window.
_RETURN_AFTER_MS = 1000
_MIN_RETURN_WINDOW_MS = 3000


class HeldFeed:
    def __init__(
        self,
        call_view: Callable[[Scope], Awaitable[Response]],
        read_revisions: ReadRevisions,
        *,
        capacity: int,
        hold_seconds: float = 25,
        watch_seconds: float = 0.05,
        linger_seconds: float = 5,
    ) -> None:
        self.held = 0
        self._call_view = call_view
        self._capacity = capacity
        self._hold_seconds = hold_seconds
        self._linger_seconds = linger_seconds
        self._channels: dict[Audience, Channel] = {}
        self._watcher = Watcher(read_revisions, self._awaited_codes, self._move_on, watch_seconds)
        self._return_window_ms: int | None = None  # Set once the server is stopping.

    def notice_commit(self, **_: object) -> None:
        """Look for new revisions at once. A signal receiver, safe to call from any thread."""
        self._watcher.hurry()

    def stop(self) -> None:
        """Answer every held poll now, and hold no more."""
        if self._return_window_ms is None:
            self._return_window_ms = max(_MIN_RETURN_WINDOW_MS, self.held)
        for channel in self._channels.values():
            channel.release()

    async def answer(self, poll: Poll, receive: Receive) -> Response | None:
        """The response to a poll, or None if Django must answer this one by itself."""
        channel = self._channels.get(poll.audience)
        if channel is None or channel.answer.revision != poll.after:
            # The page may have heard from another process: only the database knows who is behind.
            revisions = await self._watcher.next_read(poll.audience.code)
            if revisions is None:
                return UNAVAILABLE
            if poll.audience.code not in revisions:
                return None
            channel = self._channel_for(poll, revisions[poll.audience.code])
            await channel.settle()
        channel.last_used = time.monotonic()
        if channel.answer.revision == poll.after and self._return_window_ms is None:
            if self.held >= self._capacity:
                return _poll_at_intervals(channel.answer)
            await self._hold(channel, receive)
        response = self._choose(channel.answer, poll.after)
        if response and self._return_window_ms:
            wait = _RETURN_AFTER_MS + random.randrange(self._return_window_ms)
            return response.with_header(POLL_WAIT, b"%d" % wait)
        return response

    async def _hold(self, channel: Channel, receive: Receive) -> None:
        self.held += 1
        try:
            # Polls that one call brought together would otherwise all expire together.
            await channel.hold(receive, self._hold_seconds * (1 - random.random() / 5))
        finally:
            self.held -= 1

    def _choose(self, answer: Answer, after: int) -> Response | None:
        if answer.revision is None:
            # A failure is shared, to spare the server; a refusal or a redirect may be personal.
            failed = answer.original.status >= HTTPStatus.INTERNAL_SERVER_ERROR
            return answer.original if failed else None
        if answer.revision > after:
            return answer.changed
        if answer.revision < after:
            # With the view's own wait: a page that will not go back must not ask without pause.
            return answer.original
        return UNAVAILABLE if self._watcher.failing else answer.unchanged

    def _channel_for(self, poll: Poll, revision: int) -> Channel:
        channel = self._channels.get(poll.audience)
        if channel is None:
            channel = Channel(partial(self._call_view, request_for_all(poll)))
            self._channels[poll.audience] = channel
            self._watcher.start()
        channel.last_used = time.monotonic()
        channel.move_to(revision)
        return channel

    def _awaited_codes(self) -> set[str]:
        """Forget the games that nobody has asked about lately, and name the rest."""
        recently = time.monotonic() - self._linger_seconds
        self._channels = {
            audience: channel
            for audience, channel in self._channels.items()
            if channel.in_use or channel.last_used > recently
        }
        return {audience.code for audience in self._channels}

    def _move_on(self, codes: Collection[str], revisions: Revisions) -> None:
        for audience, channel in list(self._channels.items()):
            if audience.code in revisions:
                # A view that is failing is tried again when a poll asks, not at every read.
                if channel.answer.revision is not None:
                    channel.move_to(revisions[audience.code])
            elif audience.code in codes:
                channel.publish(Answer.of(Response(HTTPStatus.NOT_FOUND, ())))
                del self._channels[audience]


def _poll_at_intervals(answer: Answer) -> Response:
    """With no open files to spare, send the page away for the view's own interval."""
    wait = answer.original.header(POLL_WAIT) or b"2000"
    return answer.unchanged.with_header(POLL_WAIT, wait).with_header(b"connection", b"close")
