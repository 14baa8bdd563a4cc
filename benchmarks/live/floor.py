"""The floor: a bare Socket.IO broadcast on Node, over WebSockets, with nothing saved to disk."""

import asyncio
import shutil
import subprocess
import time
from pathlib import Path
from typing import Any, cast

from benchmarks.crowd.polling import until
from benchmarks.crowd.wire import LOOPBACK, Browser, WrongAnswer

_PACKAGE = "socket.io@4.8.4"
_UPGRADE = (
    b"GET /socket.io/?EIO=4&transport=websocket HTTP/1.1\r\nHost: localhost\r\n"
    b"Connection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13\r\n"
    b"Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n"
)
_CONNECT = b"\x81\x82\0\0\0\x0040"  # A text frame, masked with zeros, holding Socket.IO's "40".
_WARM_UPS = 3


class _Client(asyncio.Protocol):
    def __init__(self, arrivals: list[float]) -> None:
        self.connected = asyncio.Event()
        self._arrivals = arrivals

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self.transport = cast(asyncio.Transport, transport)
        self.transport.write(_UPGRADE)

    def data_received(self, data: bytes) -> None:
        if data.endswith(b'x"]'):
            self._arrivals.append(time.perf_counter())
        elif b"pingInterval" in data:
            self.transport.write(_CONNECT)
        elif b'40{"sid"' in data:
            self.connected.set()


def install(folder: Path) -> list[str]:
    """Install Socket.IO in that folder, and return the command that runs the floor."""
    if not shutil.which("npm"):
        raise WrongAnswer("The floor needs Node and npm: apt install nodejs npm")
    folder.mkdir()
    subprocess.run(["npm", "install", "--silent", "--prefix", folder, _PACKAGE], check=True)
    return ["node", str(shutil.copy(Path(__file__).with_suffix(".js"), folder / "floor.cjs"))]


async def delays(server: Any, phones: int, calls: int, size: int) -> list[float]:
    """For each call and phone, the time from the start of the POST until the phone has it."""
    arrivals: list[float] = []
    clients, host, found = [], Browser(server.port), []
    for _ in range(phones):
        _, client = await asyncio.get_running_loop().create_connection(
            lambda: _Client(arrivals), LOOPBACK, server.port
        )
        clients.append(client)
    await asyncio.gather(*(client.connected.wait() for client in clients))
    for call in range(_WARM_UPS + calls):
        await asyncio.sleep(0.2)
        arrivals.clear()
        started = time.perf_counter()
        (await host.post(f"/?size={size}", {})).expect(200)
        await until(lambda: len(arrivals) == phones, "the floor's phones")
        if call >= _WARM_UPS:
            found += [arrived - started for arrived in arrivals]
    for client in clients:
        client.transport.abort()
    host.close_idle()
    return found
