"""One request to an address that a host typed, and so cannot be trusted."""

import ipaddress
import json
import re
import socket
import ssl
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass
from datetime import timedelta
from email.utils import parsedate_to_datetime
from functools import cache, cached_property
from typing import Any
from urllib.parse import unquote

import httpx
from django.conf import settings
from django.db import connection as database
from django.utils import timezone
from django.utils.text import Truncator

from common.text import clean_line
from outbox.models import REASON_LIMIT, Destination
from outbox.rules import timing
from outbox.rules.addresses import AddressError, Fault, is_public, parse_address
from outbox.rules.results import Cause, Failed, cause_of_status
from outbox.rules.timing import asked_wait

ANSWER_LIMIT = 256 * 1024
_SECONDS_TO_CONNECT = 4
_HEADERS = {
    "User-Agent": "RadioBattleship/1",
    "Accept": "application/json",
    # A compressed answer could unpack to far more than the limit.
    "Accept-Encoding": "identity",
}
# Addresses, tags, and runs of letters that are too long to be a word and so may be a token.
_NOT_WORDS = re.compile(r"\S*(?://|/\S*/)\S*|<[^<>]*>|[\w+=-]{28,}")
_SHORTEST_SECRET = 6


class NoAnswer(Exception):
    """It holds a code and nothing else, since a library's message may quote the address."""

    def __init__(self, cause: Cause) -> None:
        super().__init__(cause)
        self.cause = cause


@dataclass(frozen=True)
class Answer:
    status: int
    headers: httpx.Headers
    body: bytes

    @property
    def is_success(self) -> bool:
        return 200 <= self.status < 300

    @cached_property
    def json(self) -> dict[str, Any]:
        """Empty unless the body is a JSON object."""
        try:
            value = json.loads(self.body)
        except (ValueError, RecursionError):
            return {}
        return value if isinstance(value, dict) else {}


def post(address: str, headers: dict[str, str] | None = None, **body: Any) -> Answer:
    """POST `body`, given as httpx takes it. Raises `NoAnswer`.

    The name is looked up once, and the connection goes to the very address that was checked. This
    uses httpx's transport without its client, which would log the address and obey proxy settings.
    """
    # Many slow destinations at once must not use up PostgreSQL's connections.
    if database.vendor == "postgresql" and not database.in_atomic_block:
        database.close()
    deadline = time.monotonic() + timing.REQUEST_LIMIT.total_seconds()
    try:
        url = parse_address(address, allow_private=settings.PRIVATE_DESTINATIONS)
        ips = _look_up(url)
    except AddressError:
        raise NoAnswer(Cause.NOT_ALLOWED) from None
    # A forum may allow user names in any script.
    sent = httpx.Headers({**_HEADERS, **(headers or {}), "Host": url.netloc.decode()}, "utf-8")
    cause = Cause.NO_CONNECTION
    for ip in ips:
        if time.monotonic() >= deadline:
            break
        request = httpx.Request("POST", url.copy_with(host=ip), headers=sent, **body)
        # The certificate is checked against the name, though the connection goes to the number.
        request.extensions["sni_hostname"] = url.raw_host.decode()
        try:
            return _exchange(request, deadline)
        except (httpx.ConnectError, httpx.ConnectTimeout) as error:
            # Nothing was sent, so the name's next address can be tried.
            if "CERTIFICATE_VERIFY_FAILED" in str(error):
                cause = Cause.CERTIFICATE
        except httpx.TransportError:
            break
    raise NoAnswer(Cause.TOO_SLOW if time.monotonic() >= deadline else cause)


def failure(
    answer: Answer, destination: Destination, *, reason: object = "", wait: object = None
) -> Failed:
    """`reason` and `wait` are the fields in which this service explains itself, as they came."""
    return Failed(
        cause_of_status(answer.status),
        answer.status,
        _plain(reason, destination),
        asked_wait(wait, _retry_after(answer)),
    )


def remote_id(answer: Answer) -> str:
    found = str(answer.json.get("id"))
    return found if re.fullmatch(r"[0-9]{1,32}", found) else ""


def _look_up(url: httpx.URL) -> list[str]:
    port = url.port or (443 if url.scheme == "https" else 80)
    try:
        found = socket.getaddrinfo(url.raw_host.decode(), port, type=socket.SOCK_STREAM)
    except OSError:
        raise NoAnswer(Cause.NAME_NOT_FOUND) from None
    ips = list(dict.fromkeys(str(place[0]) for *_, place in found))
    are_public = all(is_public(ipaddress.ip_address(ip)) for ip in ips)
    if not (are_public or settings.PRIVATE_DESTINATIONS):
        raise AddressError(Fault.NOT_PUBLIC)
    return ips


def _exchange(request: httpx.Request, deadline: float) -> Answer:
    left = max(deadline - time.monotonic(), 0.001)
    timeout = httpx.Timeout(left, connect=min(left, _SECONDS_TO_CONNECT))
    with httpx.HTTPTransport(verify=_tls()) as transport, _hanging_up_at(deadline) as trace:
        request.extensions = {**request.extensions, "timeout": timeout.as_dict(), "trace": trace}
        with closing(transport.handle_request(request)) as response:
            body = b""
            # The status has said whether the message arrived, even if the rest is cut off.
            with suppress(httpx.TransportError):
                for chunk in response.iter_raw():
                    body += chunk
                    if len(body) >= ANSWER_LIMIT:
                        break
            return Answer(response.status_code, response.headers, body[:ANSWER_LIMIT])


@contextmanager
def _hanging_up_at(deadline: float) -> Iterator[Callable[[str, dict[str, Any]], None]]:
    """Yields a trace function for httpx that closes the connection when time is up.

    httpx's own timeouts count each read afresh, so they never stop an answer that trickles in.
    """

    def hang_up(line: socket.socket) -> None:
        with suppress(OSError):
            line.shutdown(socket.SHUT_RDWR)

    def trace(event: str, details: dict[str, Any]) -> None:
        if event == "connection.connect_tcp.complete":
            # A duplicate, because starting TLS takes the original over.
            line = stack.enter_context(details["return_value"].get_extra_info("socket").dup())
            timer = threading.Timer(deadline - time.monotonic(), hang_up, [line])
            timer.daemon = True
            timer.start()
            stack.callback(timer.cancel)

    with ExitStack() as stack:
        yield trace


@cache
def _tls() -> ssl.SSLContext:
    return httpx.create_ssl_context()


def _plain(reason: object, destination: Destination) -> str:
    """A short line of text, without any secret that the service has quoted back."""
    if not isinstance(reason, str):
        return ""
    text = clean_line(reason[: 10 * REASON_LIMIT])
    path = httpx.URL(destination.url).raw_path.decode()
    parts = [*re.split("[/?&=]", path), *re.split("[/?&=]", unquote(path))]
    secrets = [part for part in parts if len(part) >= _SHORTEST_SECRET]
    for secret in filter(None, [destination.api_key, destination.signing_secret, *secrets]):
        text = text.replace(secret, "…")
    return Truncator(_NOT_WORDS.sub("…", text)).chars(REASON_LIMIT)[:REASON_LIMIT]


def _retry_after(answer: Answer) -> object:
    """The header gives either seconds or a date."""
    stated = answer.headers.get("Retry-After", "")
    try:
        wait: timedelta = parsedate_to_datetime(stated) - timezone.now()
    except (ValueError, TypeError, OverflowError):
        return stated
    return wait.total_seconds()
