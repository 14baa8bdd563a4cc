"""The site as a phone meets it. It asks its own public address for an echo, and reads the answer.

No other address is ever asked, and no redirect is followed.
"""

import ipaddress
import secrets
import time
from typing import Any
from urllib.parse import urlsplit

import httpx
from django.conf import settings
from django.core import signing
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.urls import reverse
from django.views.decorators.http import require_safe

from battleship_site.server.longpoll.feed import Timings
from battleship_site.upkeep.health import Finding
from common.addresses import is_local_name, is_local_only, is_this_computer_only
from sessions_app.domain.due import keeping_time

HOLD_SECONDS = Timings().hold
# Shared hosting may have to start a second process, as this one is busy asking.
_PATIENCE_SECONDS = 10
_ASKING, _ANSWERING = "echo-question", "echo-answer"
_ADDRESS, _HTTPS, _UPDATES = "Public address", "https", "Live updates"
_GET_ONLINE = (
    "Follow one of the three ways in docs/deploying.md: shared hosting, a small server, or a "
    "tunnel to this computer."
)


class _Wrong(Exception):
    def __init__(self, subject: str, facts: str, advice: str) -> None:
        self.finding = Finding(subject, facts, advice)


@require_safe
def echo(request: HttpRequest) -> HttpResponse:
    """Says how a request arrived, and only to this site, which alone can sign a question."""
    try:
        question = signing.loads(request.GET.get("question", ""), salt=_ASKING, max_age=60)
    except signing.BadSignature:
        raise Http404 from None
    time.sleep(question["seconds"])
    relayed = any(name in request.headers for name in ("X-Forwarded-Proto", "Via"))
    answer = {
        "id": secrets.token_hex(8),
        "address": request.META.get("REMOTE_ADDR", ""),
        "forwarded": request.headers.get("X-Forwarded-For", "").partition(",")[0].strip(),
        "by_proxy": relayed or int(request.get_port()) != _public_port(),
    }
    signed = signing.dumps(answer, salt=_ANSWERING)
    return JsonResponse({"answer": signed}, headers={"X-Poll-Wait": "0"})


def findings() -> list[Finding]:
    url = settings.PUBLIC_URL
    if not url:
        return [Finding(_ADDRESS, "None is set, so links may work only here.", _GET_ONLINE)]
    # A name such as laptop.local means something to the phones nearby, and perhaps not here.
    if is_local_name(url):
        return [_reach(url)]
    question = _question(seconds=0)
    try:
        first, second = _ask(question), _ask(question)
    except _Wrong as wrong:
        return [wrong.finding]
    updates = _updates(is_kept=first == second, has_headers=first["has_headers"])
    return [_reach(url), _https(url), updates, _addresses(first)]


def can_try_holding() -> bool:
    """Only `battleship serve` holds polls."""
    url = settings.PUBLIC_URL
    return keeping_time.is_set() and bool(url) and not is_local_name(url)


def try_holding() -> Finding:
    """Wait for an answer for as long as a phone does between two calls."""
    try:
        _ask(_question(seconds=0))
    except _Wrong as wrong:
        return wrong.finding
    started = time.monotonic()
    try:
        _ask(_question(seconds=HOLD_SECONDS), patience=HOLD_SECONDS + _PATIENCE_SECONDS)
    except _Wrong:
        return Finding(
            _UPDATES,
            f"A proxy gave up after {time.monotonic() - started:.0f} seconds, so between calls "
            "phones will say that they are offline.",
            "Make the proxy wait 35 seconds for an answer. In nginx, that is proxy_read_timeout.",
        )
    return Finding(_UPDATES, f"An answer still arrived after {HOLD_SECONDS:.0f} seconds.")


def _question(*, seconds: float) -> str:
    return signing.dumps({"id": secrets.token_hex(8), "seconds": seconds}, salt=_ASKING)


def _ask(question: str, patience: float = _PATIENCE_SECONDS) -> dict[str, Any]:
    url = settings.PUBLIC_URL
    try:
        response = httpx.get(url + reverse("echo"), params={"question": question}, timeout=patience)
    except httpx.HTTPError as error:
        if "CERTIFICATE_VERIFY_FAILED" in str(error):
            raise _Wrong(
                _HTTPS,
                f"Phones will not trust the certificate of {url}.",
                "In cPanel, press Run AutoSSL under SSL/TLS Status. On a server, open ports 80 "
                "and 443 and point the name here; Caddy then gets one by itself.",
            ) from error
        raise _Wrong(
            _ADDRESS,
            f"{url} does not lead here: nothing answered ({str(error) or type(error).__name__}).",
            "Point its name at this machine and open ports 80 and 443, or start the tunnel. Some "
            "networks cannot reach their own address, so also try it on a phone with Wi-Fi off.",
        ) from error
    if response.headers.get("Location") == str(response.url):
        raise _Wrong(
            _HTTPS,
            "The proxy does not say that visitors came by https, so they go round in circles.",
            "Make it set the header X-Forwarded-Proto to https.",
        )
    try:
        answer: dict[str, Any] = signing.loads(response.json()["answer"], salt=_ANSWERING)
    except (ValueError, LookupError, TypeError, signing.BadSignature):
        onward = f", leading on to {to}" if (to := response.headers.get("Location")) else ""
        raise _Wrong(
            _ADDRESS,
            f"{url} does not lead here: something else answered ({response.status_code}{onward}).",
            "Check the address's spelling, that its name points at this machine, and that the "
            "proxy or tunnel passes every path to this site.",
        ) from None
    return answer | {"has_headers": "X-Poll-Wait" in response.headers}


def _reach(url: str) -> Finding:
    if is_this_computer_only(url):
        return Finding(_ADDRESS, f"{url} works only on this computer.", _GET_ONLINE)
    if is_local_only(url):
        return Finding(_ADDRESS, f"{url} works only on the local network.", _GET_ONLINE)
    return Finding(_ADDRESS, f"{url} leads here.")


def _https(url: str) -> Finding:
    if url.startswith("https:"):
        return Finding(_HTTPS, "The certificate is good.")
    return Finding(
        _HTTPS,
        "There is none. Others on the way can read passwords and fleets, and phones get no "
        "notifications.",
        "Get a certificate (in cPanel, under SSL/TLS Status), then install or start the site "
        "again with an address that begins with https.",
    )


def _updates(*, is_kept: bool, has_headers: bool) -> Finding:
    if is_kept:
        return Finding(
            _UPDATES,
            "A proxy keeps old answers and gives them out again, so calls will be held back.",
            "Turn caching off for this site, in the hosting panel, the CDN or the proxy.",
        )
    if not has_headers:
        return Finding(
            _UPDATES,
            "A proxy removes the site's headers, so phones will say that they are offline.",
            "Make it pass on X-Poll-Wait, X-Revision and X-Epoch.",
        )
    return Finding(_UPDATES, "No proxy keeps or changes the site's answers.")


def _addresses(answer: dict[str, Any]) -> Finding:
    subject, address = "Players' addresses", answer["address"]
    hidden = (
        f"A proxy hides them. Everybody seems to come from {address}, so one person's wrong "
        "guesses can lock out the rest."
    )
    if answer["forwarded"] not in ("", address):
        return Finding(subject, hidden, f"Add {address} to BATTLESHIP_TRUSTED_PROXIES.")
    if answer["by_proxy"] and not answer["forwarded"] and not _is_public(address):
        return Finding(subject, hidden, "Make the proxy set the header X-Forwarded-For.")
    return Finding(subject, "The site can tell visitors apart.")


def _is_public(address: str) -> bool:
    try:
        return ipaddress.ip_address(address).is_global
    except ValueError:  # A proxy on a Unix socket has no address.
        return False


def _public_port() -> int:
    parts = urlsplit(settings.PUBLIC_URL)
    return parts.port or (443 if parts.scheme == "https" else 80)
