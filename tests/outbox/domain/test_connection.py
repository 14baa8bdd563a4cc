"""The guard. Names go to a stubbed resolver, and connections to a stub or to our own listener."""

import logging
import socket
import ssl
import subprocess
import threading
from contextlib import contextmanager, suppress
from datetime import timedelta

import pytest

from outbox.domain.services import connection
from outbox.domain.services.connection import NoAnswer, post
from outbox.rules import timing
from tests.outbox.stand_ins.server import Reply, StandIn

PUBLIC, ALSO_PUBLIC = "93.184.216.34", "2606:4700::1"


@pytest.fixture
def resolver(monkeypatch):
    """A list of answers, of which each look-up of a name uses up one."""
    answers, real = [], socket.getaddrinfo

    def look_up(host, port, *arguments, **options):
        if host == "127.0.0.1":
            return real(host, port, *arguments, **options)
        if not answers:
            raise socket.gaierror
        return [(socket.AF_INET, socket.SOCK_STREAM, 6, "", (ip, port)) for ip in answers.pop(0)]

    monkeypatch.setattr(socket, "getaddrinfo", look_up)
    return answers


@pytest.fixture
def attempts(monkeypatch):
    """The connections that were asked for. None of them is made."""
    asked = []

    def refuse(address, *arguments, **options):
        asked.append(address)
        raise ConnectionRefusedError

    monkeypatch.setattr(socket, "create_connection", refuse)
    return asked


def cause_of(address):
    with pytest.raises(NoAnswer) as silence:
        post(address, json={})
    return silence.value.cause


@contextmanager
def listening(talk):
    """A listener on loopback that gives its one connection to `talk`."""

    def serve():
        with suppress(OSError), listener.accept()[0] as line:
            line.recv(65536)
            talk(line)

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=serve, daemon=True).start()
        yield f"http://127.0.0.1:{listener.getsockname()[1]}/"


@pytest.mark.parametrize(
    "found",
    [
        *(["127.0.0.1"], ["169.254.169.254"], [PUBLIC, "10.0.0.1"], ["::ffff:192.168.0.1"]),
        *(["64:ff9b::a9fe:a9fe"], ["2002:a00:1::"], ["fe80::1%eth0"]),
    ],
)
def test_a_name_with_any_private_address_is_never_connected_to(resolver, attempts, found):
    resolver.append(found)
    assert cause_of("https://forum.example/") == "not_allowed"
    assert attempts == []


@pytest.mark.parametrize(
    "address",
    [
        *("http://forum.example/", "https://10.0.0.1/", "https://0xa.1/", "https://167772161/"),
        *("https://[::ffff:a00:1]/", "https://[fe80::1%25eth0]/", "https://a.example@10.0.0.1/"),
    ],
)
def test_what_was_saved_under_the_setting_is_refused_without_it(resolver, attempts, address):
    resolver.append([PUBLIC])
    assert cause_of(address) == "not_allowed"
    assert attempts == []


def test_only_the_addresses_that_were_checked_are_tried(resolver, attempts, monkeypatch):
    monkeypatch.setenv("HTTPS_PROXY", "http://proxy.example:3128")
    resolver += [[ALSO_PUBLIC, PUBLIC], ["127.0.0.1"]]
    assert cause_of("https://forum.example/") == "no_connection"
    assert attempts == [(ALSO_PUBLIC, 443), (PUBLIC, 443)]
    assert resolver == [["127.0.0.1"]]


def test_an_unknown_name(resolver, attempts):
    assert cause_of("https://forum.example/") == "name_not_found"


def test_the_certificate_is_checked_against_the_name(
    resolver, local_network, tmp_path, monkeypatch
):
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    command = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2"
    names = "-subj /CN=forum.example -addext subjectAltName=DNS:forum.example"
    arguments = [*command.split(), *names.split(), "-keyout", key, "-out", certificate]
    subprocess.run(arguments, check=True, capture_output=True)
    own = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    own.load_cert_chain(certificate, key)
    stand_in = StandIn()
    stand_in._server.socket = own.wrap_socket(stand_in._server.socket, server_side=True)
    resolver += [["127.0.0.1"]] * 3
    with stand_in:
        assert cause_of(f"https://forum.example:{stand_in.port}/") == "certificate"
        monkeypatch.setattr(
            connection, "_tls", lambda: ssl.create_default_context(cafile=certificate)
        )
        assert cause_of(f"https://other.example:{stand_in.port}/") == "certificate"
        assert post(f"https://forum.example:{stand_in.port}/", json={}).status == 204
    assert [each.headers["Host"] for each in stand_in.requests] == [
        f"forum.example:{stand_in.port}"
    ]


def test_no_redirect_is_followed_and_no_address_is_logged(local_network, caplog):
    caplog.set_level(logging.DEBUG)
    with StandIn() as first, StandIn() as second:
        first.interruptions.append(Reply(307, headers={"Location": second.origin}))
        assert post(f"{first.origin}/a-secret-path", json={}).status == 307
    assert second.requests == []
    assert "a-secret-path" not in caplog.text


def test_an_endless_answer_is_cut_off(local_network):
    def flood(line):
        line.sendall(b"HTTP/1.1 200 OK\r\n\r\n")
        for _ in range(10_000):
            line.sendall(b"x" * 65536)

    with listening(flood) as address:
        answer = post(address, json={})
    assert (answer.status, len(answer.body)) == (200, connection.ANSWER_LIMIT)


def test_an_answer_that_trickles_in_is_cut_off(local_network, monkeypatch):
    monkeypatch.setattr(timing, "REQUEST_LIMIT", timedelta(seconds=0.3))

    def trickle(line):
        line.sendall(b"HTTP/1.1 200 OK\r\nX-Slow: ")
        for _ in range(200):
            threading.Event().wait(0.05)
            line.sendall(b"x")
        line.sendall(b"\r\n\r\n")

    with listening(trickle) as address:
        assert cause_of(address) == "too_slow"


def test_an_answer_that_is_not_http(local_network):
    with listening(lambda line: line.sendall(b"SSH-2.0-OpenSSH\r\n\r\n")) as address:
        assert cause_of(address) == "no_connection"
