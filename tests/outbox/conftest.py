import socket
from datetime import UTC, datetime
from types import SimpleNamespace

import pytest
import time_machine

from outbox.domain import sending
from tests.outbox.stand_ins.bot import Bot
from tests.outbox.stand_ins.discord import Discord
from tests.outbox.stand_ins.discourse import Discourse
from tests.support.salvo import NAMES


@pytest.fixture(autouse=True)
def _only_loopback(monkeypatch):
    """No test here may look up a real name, or connect to anything but this machine."""
    look_up, connect = socket.getaddrinfo, socket.socket.connect

    def only_loopback_names(host, *arguments, **options):
        if host != "127.0.0.1":
            pytest.fail(f"Tried to look up {host}.")
        return look_up(host, *arguments, **options)

    def only_loopback_addresses(self, address):
        # The tests' own servers are started by way of a Unix socket.
        if self.family != socket.AF_UNIX and address[0] != "127.0.0.1":
            pytest.fail(f"Tried to connect to {address}.")
        return connect(self, address)

    monkeypatch.setattr(socket, "getaddrinfo", only_loopback_names)
    monkeypatch.setattr(socket.socket, "connect", only_loopback_addresses)


@pytest.fixture
def clock(monkeypatch):
    """It stands still until a test moves it, or a worker sits out a pause."""
    with time_machine.travel(datetime(2027, 1, 8, 12, tzinfo=UTC), tick=False) as traveller:
        monkeypatch.setattr(sending, "time", SimpleNamespace(sleep=traveller.shift))
        yield traveller


@pytest.fixture
def local_network(settings):
    settings.PRIVATE_DESTINATIONS = True


@pytest.fixture
def discord(local_network, clock):
    with Discord() as stand_in:
        yield stand_in


@pytest.fixture
def discourse(local_network, clock):
    with Discourse(users=[name.replace(" ", "_") for name in NAMES]) as stand_in:
        yield stand_in


@pytest.fixture
def bot(local_network, clock):
    with Bot() as stand_in:
        yield stand_in
