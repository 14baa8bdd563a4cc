"""Where held polls wait, and how thousands of them are answered at once."""

import asyncio

from battleship_site.server.asgi_messages import DirectLine, Receive, Response, client_leaves

# Between two batches the event loop serves other requests, such as the host's call.
_WOKEN_AT_ONCE = 100


class _Waiter:
    __slots__ = ("answered", "deadline", "line", "waiting")

    def __init__(self, line: DirectLine | None, seconds: float) -> None:
        self.line = line
        self.deadline = asyncio.timeout(seconds)
        self.waiting = True
        self.answered = False


class WaitingRoom:
    def __init__(self) -> None:
        self._waiters: dict[_Waiter, None] = {}  # A set that keeps the order of arrival.

    def __len__(self) -> int:
        return len(self._waiters)

    async def wait(self, receive: Receive, line: DirectLine | None, seconds: float) -> bool:
        """Wait for a release, for the time to run out or for the client to leave.

        Returns True if the release has already sent this poll its answer.
        """
        # A release wakes this task by moving its deadline to now. Waiting for an event as well as
        # for the client would need a second task for each poll, which doubles what a poll costs.
        waiter = _Waiter(line, seconds)
        try:
            async with waiter.deadline:
                self._waiters[waiter] = None
                await client_leaves(receive)
        except TimeoutError:
            pass
        finally:
            self._waiters.pop(waiter, None)
            waiter.waiting = False
        if line and waiter.answered:
            line.finish()
        return waiter.answered

    def release(self, response: Response | None = None) -> None:
        """End every wait. If there is a response, first write it to all who have a direct line.

        Waking a poll's task costs several times as much as writing its answer, so no task is woken
        until every answer is on its way. A poll with no direct line answers itself when it wakes.
        """
        waiters, self._waiters = list(self._waiters), {}
        if response:
            encoded = response.encode()
            for waiter in waiters:
                if waiter.line:
                    waiter.answered = waiter.line.write(encoded)
        # Sorted so that the polls which still need an answer are woken first.
        waiters.sort(key=lambda waiter: not waiter.answered)
        asyncio.get_running_loop().call_soon(_wake, waiters)


def _wake(waiters: list[_Waiter]) -> None:
    """Wake the last few of the list now, and the rest on later turns of the event loop."""
    for waiter in waiters[-_WOKEN_AT_ONCE:]:
        if waiter.waiting and not waiter.deadline.expired():
            waiter.deadline.reschedule(0)
    del waiters[-_WOKEN_AT_ONCE:]
    if waiters:
        asyncio.get_running_loop().call_later(0.001, _wake, waiters)
