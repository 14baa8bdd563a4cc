"""What a crowd's notifications cost a game that is being called at the same time.

The push service is a listener on loopback, which takes a tenth of a second over each message.
"""

import asyncio
import sys
import time
from functools import partial
from statistics import median

from benchmarks.crowd.sites import Row, Sites, add_players, announce, ms, parser_for, run, sign_in
from benchmarks.crowd.wire import Browser
from benchmarks.rig.games import CELLS
from benchmarks.rig.listener import Listener

_CALLS = 25
_SUBSCRIBE = """
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from cryptography.hazmat.primitives.asymmetric import ec
from django.db import transaction
from outbox.domain.notifications.subscriptions import subscribe
from sessions_app.domain.seats import give_hold
from sessions_app.models import Seat

key = ec.generate_private_key(ec.SECP256R1()).public_key()
point = key.public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
with transaction.atomic():
    for seat in Seat.objects.filter(entries__session__code={code!r}):
        give_hold(seat, device := str(seat.pk))
        subscribe(device, {url!r}, {url!r} + device, language="en", p256dh=point, auth=bytes(16))
"""
_START_SOON = """
from datetime import timedelta
from django.utils import timezone
from sessions_app.models import Session

Session.objects.filter(code={code!r}).update(starts_at=timezone.now() + timedelta(minutes=10))
"""


async def _time_calls(host: Browser, code: str, cells: list[str]) -> list[float]:
    seconds = []
    for cell in cells:
        await asyncio.sleep(0.2)
        started = time.perf_counter()
        (await host.post(f"/organize/{code}/call/", {"coordinate": cell})).expect(302)
        seconds.append(time.perf_counter() - started)
    return seconds


async def _measure(subscribers: int, sites: Sites) -> list[Row]:
    server = sites.of_this_checkout(BATTLESHIP_PRIVATE_DESTINATIONS="1")
    service = sites.enter_context(Listener())
    service.before_answer = partial(time.sleep, 0.1)
    host = await sign_in(Browser(server.port))
    called, awaited = await announce(host), await announce(host)
    await add_players(server, called, 50)
    await add_players(server, awaited, subscribers)
    (await host.post(f"/organize/{called}/lock/", {})).expect(302)
    await asyncio.to_thread(server.python, _SUBSCRIBE.format(code=awaited, url=service.url))
    usual = await _time_calls(host, called, CELLS[:_CALLS])
    await asyncio.to_thread(server.python, _START_SOON.format(code=awaited))
    started = time.perf_counter()
    busy = await _time_calls(host, called, CELLS[_CALLS : 2 * _CALLS])
    while len(service.bodies) < subscribers:
        await asyncio.sleep(0.1)
    seconds = time.perf_counter() - started
    return [
        Row("a host's call", f"median {ms(median(usual))}, slowest {ms(max(usual))}"),
        Row(
            f"the same, while {subscribers:,} are notified",
            f"{median(busy) / median(usual):.2f} times that median, slowest {ms(max(busy))}",
        ),
        Row("until the last of them is sent", f"{seconds:.0f} s", "120 s", seconds <= 120),
    ]


if __name__ == "__main__":
    parser = parser_for("notifications", __doc__)
    parser.add_argument("--subscribers", type=int, default=1000, metavar="N")
    arguments = parser.parse_args()
    sys.exit(run(arguments, partial(_measure, arguments.subscribers)))
