"""Where held polls wait, and how thousands of them are answered at once."""

import asyncio
import sys
from collections.abc import Collection

from battleship_site.server.longpoll.messages import Receive, Response, Send

# Each write to a socket lets go of the interpreter lock, and a thread that is busy with a page
# then keeps it for one switch interval. Thousands of writes cannot wait the usual 5 ms each.
_USUAL_SWITCH_SECONDS = sys.getswitchinterval()
_TELLING_SWITCH_SECONDS = 0.00001


class _Waiter:
    __slots__ = ("answered", "deadline", "send", "teller", "waiting")

    def __init__(self, send: Send, seconds: float) -> None:
        self.send = send
        self.waiting = True
        self.deadline = asyncio.timeout(seconds)
        self.teller: asyncio.Task[None] | None = None  # Set while it is writing to this client.
        self.answered = False


class WaitingRoom:
    def __init__(self) -> None:
        self._waiters: dict[_Waiter, None] = {}  # An ordered set: first come, first told.
        self._tellers: set[asyncio.Task[None]] = set()

    def __len__(self) -> int:
        return len(self._waiters)

    async def wait(self, receive: Receive, send: Send, seconds: float) -> bool:
        """Wait until released, out of time or deserted. True if the poll has been answered."""
        # The request's own task listens for the disconnect, and is woken by bringing its deadline
        # forward. A second task for each poll would cost more than all the rest of the front.
        waiter = _Waiter(send, seconds)
        try:
            async with waiter.deadline:
                self._waiters[waiter] = None
                while (await receive())["type"] != "http.disconnect":
                    pass
        except TimeoutError:
            pass
        finally:
            self._waiters.pop(waiter, None)
            waiter.waiting = False
        if waiter.teller:
            await waiter.teller
        return waiter.answered

    def release(self, response: Response | None = None) -> None:
        """End every wait, having first sent `response` to all, if there is one.

        Waking a request's task costs more than writing its answer, so one task writes them all and
        the waking comes after. If a client that is not reading stalls that task, the rest wake all
        the same, unanswered, and answer for themselves.
        """
        waiters, self._waiters = self._waiters, {}
        if response:
            teller = asyncio.create_task(_tell(waiters, response))
            self._tellers.add(teller)
            teller.add_done_callback(self._tellers.discard)
        asyncio.get_running_loop().call_soon(_wake, waiters)


async def _tell(waiters: Collection[_Waiter], response: Response) -> None:
    teller = asyncio.current_task()
    sys.setswitchinterval(_TELLING_SWITCH_SECONDS)
    for waiter in waiters:
        if waiter.waiting:
            waiter.teller = teller
            await response.send_to(waiter.send)
            waiter.answered, waiter.teller = True, None


def _wake(waiters: Collection[_Waiter]) -> None:
    sys.setswitchinterval(_USUAL_SWITCH_SECONDS)  # The teller has finished or stalled.
    for waiter in waiters:
        if waiter.waiting and not waiter.deadline.expired():
            waiter.deadline.reschedule(0)
