"""The feed's current response for one game, and the polls that wait for it to change."""

import asyncio
import logging
import math
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from http import HTTPStatus

from battleship_site.server.asgi_messages import Response
from battleship_site.server.longpoll.waiting import WaitingRoom

logger = logging.getLogger(__name__)

POLL_WAIT = b"x-poll-wait"
# Only a page's script reads this. It shows that it is offline, and tries again.
UNAVAILABLE = Response(
    HTTPStatus.SERVICE_UNAVAILABLE, ((b"content-length", b"0"), (b"cache-control", b"no-store"))
)
# A restore can change what a game shows and leave its revision as it was. So the feed is
# rendered again after this long, even if the revision has not moved.
_TRUST_SECONDS = 60
# After an answer, phones that poll again at once would slow the answers to the rest. So each is
# told to wait first: one millisecond for every this many held polls.
TOLD_IN_A_MILLISECOND = 10
_BODY_HEADERS = (b"content-length", b"content-type", b"content-encoding")


@dataclass(frozen=True, slots=True)
class Answer:
    """The rendered feed, in the forms that polls are given."""

    revision: int | None  # None when the rendering failed, or the game is gone.
    original: Response  # With the feed's own wait before the next poll.
    changed: Response  # For a page that is behind, with no wait.
    unchanged: Response  # For a page that is up to date, with no body and no wait.

    @classmethod
    def of(cls, response: Response) -> "Answer":
        revision = response.header(b"x-revision")
        if response.status != HTTPStatus.OK or revision is None:
            return cls(None, response, response, response)
        changed = response.with_header(POLL_WAIT, b"0")
        headers = tuple(header for header in changed.headers if header[0] not in _BODY_HEADERS)
        return cls(int(revision), response, changed, Response(204, headers))


class Channel:
    def __init__(
        self, render: Callable[[], Awaitable[Response]], count_held: Callable[[], int]
    ) -> None:
        self.answer = Answer.of(UNAVAILABLE)
        self.room = WaitingRoom()
        self.last_used = time.monotonic()
        self._render = render
        self._count_held = count_held
        self._wanted: int | None = None
        self._trusted_until = 0.0
        self._settling = 0
        self._refreshing: asyncio.Task[None] | None = None

    @property
    def in_use(self) -> bool:
        return bool(self.room or self._refreshing or self._settling)

    def move_to(self, revision: int) -> None:
        """Note the stored revision, and render the feed if the answer in hand is for another."""
        self._wanted = revision
        stale = revision != self.answer.revision or time.monotonic() > self._trusted_until
        if stale and not self._refreshing:
            self._refreshing = asyncio.create_task(self._refresh())

    async def settle(self) -> None:
        """Wait for the feed, if it is being rendered."""
        if self._refreshing:
            self._settling += 1
            try:
                await asyncio.shield(self._refreshing)
            finally:
                self._settling -= 1

    def publish(self, answer: Answer) -> None:
        previous, self.answer = self.answer, answer
        self._trusted_until = time.monotonic() + _TRUST_SECONDS
        if answer.revision == previous.revision or not self.room:
            return
        self.last_used = time.monotonic()
        # All who wait are at the previous revision, so one response suits them all.
        advanced = (answer.revision or 0) > (previous.revision or 0)
        wait = b"%d" % math.ceil(self._count_held() / TOLD_IN_A_MILLISECOND)
        self.room.release(answer.changed.with_header(POLL_WAIT, wait) if advanced else None)

    async def _refresh(self) -> None:
        try:
            while True:
                wanted = self._wanted
                self.publish(Answer.of(await self._render()))
                if self._wanted in (wanted, self.answer.revision):
                    return
        except Exception:
            logger.exception("The feed could not be rendered.")
            self.publish(Answer.of(UNAVAILABLE))
        finally:
            self._refreshing = None
