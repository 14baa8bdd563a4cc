"""Limits on guessing and repeating, kept in the database so that every worker counts together.

A *scope* names what is being guessed; a *key* names who guesses, or at what. Call these outside
`atomic()`: a rollback would forget the guess.
"""

import ipaddress
import math
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import timedelta
from http import HTTPStatus

from django.db.models import Q, QuerySet
from django.http import HttpRequest
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.translation import ngettext

from accounts.models import FailedGuess
from common.errors import Refused
from common.times import latest_believable

WINDOW = timedelta(minutes=10)
USUAL_LIMIT = 10  # Wrong guesses within the window.


class Throttled(Refused):
    """There have been too many wrong guesses. `seconds` is the time left to wait."""

    status = HTTPStatus.TOO_MANY_REQUESTS

    def __init__(self, wait: timedelta) -> None:
        self.seconds = max(1, math.ceil(wait.total_seconds()))
        minutes = math.ceil(self.seconds / 60)
        super().__init__(self._sentence(minutes) % {"count": minutes})

    def _sentence(self, minutes: int) -> str:
        return ngettext(
            "There have been too many wrong tries. Wait %(count)s minute, then try again.",
            "There have been too many wrong tries. Wait %(count)s minutes, then try again.",
            minutes,
        )


class TooOften(Throttled):
    """Something that is allowed has been done too many times."""

    def _sentence(self, minutes: int) -> str:
        return ngettext(
            "That has been done too often from here. Wait %(count)s minute, or ask the host.",
            "That has been done too often from here. Wait %(count)s minutes, or ask the host.",
            minutes,
        )


def check(scope: str, *keys: str, limit: int = USUAL_LIMIT) -> None:
    """Raise `Throttled` if any of the keys has had `limit` wrong guesses within the window."""
    for key in keys:
        _refuse_at(limit, _guesses(scope, key))


def record(scope: str, *keys: str) -> None:
    """Count one wrong guess against each of the keys."""
    for key in keys:
        _add_guess(scope, key)


@contextmanager
def guessing(scope: str, *keys: str, wrong: type[Refused] = Refused) -> Iterator[None]:
    """Guard a quick test, such as a code's, which counts against each key if it raises `wrong`."""
    check(scope, *keys)
    try:
        yield
    except wrong:
        record(scope, *keys)
        raise


@contextmanager
def attempt(scope: str, key: str, limit: int = USUAL_LIMIT) -> Iterator[None]:
    """Guard a slow test, such as a password's, which counts as wrong if the block raises.

    The guess is counted before it is tested, so guesses sent together cannot outrun the limit.
    """
    check(scope, key, limit=limit)
    guess = _add_guess(scope, key)
    try:
        _refuse_at(limit, _guesses(scope, key).exclude(pk=guess.pk))
    except Throttled:
        guess.delete()
        raise
    yield
    guess.delete()


@contextmanager
def rationed(scope: str, limits: Mapping[str, int]) -> Iterator[None]:
    """Allow each key so many goes within the window. A block that raises does not count."""
    for key, limit in limits.items():
        _refuse_at(limit, _guesses(scope, key), TooOften)
    yield
    record(scope, *limits)


def client_address(request: HttpRequest) -> str:
    """Who is asking. An IPv6 subscriber holds a whole /64, so that counts as one address."""
    remote = str(request.META.get("REMOTE_ADDR") or "")
    try:
        address = ipaddress.IPv6Address(remote)
    except ValueError:
        return remote
    if address.ipv4_mapped:
        return str(address.ipv4_mapped)
    return str(ipaddress.IPv6Network((int(address), 64), strict=False))


def _refuse_at(
    limit: int, guesses: QuerySet[FailedGuess], error: type[Throttled] = Throttled
) -> None:
    newest_first = guesses.order_by("-expires_at").values_list("expires_at", flat=True)
    if last_allowed := newest_first[limit - 1 : limit]:
        raise error(last_allowed[0] - timezone.now())


def _guesses(scope: str, key: str) -> QuerySet[FailedGuess]:
    return FailedGuess.objects.filter(_still_counts(), key=_digest(scope, key))


def _still_counts() -> Q:
    now = timezone.now()
    return Q(expires_at__gt=now, expires_at__lte=latest_believable(now, WINDOW))


def _add_guess(scope: str, key: str) -> FailedGuess:
    FailedGuess.objects.exclude(_still_counts()).delete()
    return FailedGuess.objects.create(key=_digest(scope, key), expires_at=timezone.now() + WINDOW)


def _digest(scope: str, key: str) -> str:
    # Keys hold addresses, and now and then a password that was typed into the name field.
    message = key.encode(errors="surrogatepass")
    return salted_hmac(f"accounts.domain.throttle:{scope}", message, algorithm="sha256").hexdigest()
