"""Taking from a service's answer the little that may be kept and shown."""

import re
from datetime import timedelta
from email.utils import parsedate_to_datetime
from urllib.parse import unquote

import httpx
from django.utils import timezone
from django.utils.text import Truncator

from common.text import clean_line
from outbox.models import REASON_LIMIT, Destination
from outbox.remote.connection import Answer
from outbox.rules.results import Cause, Failed, cause_of_status
from outbox.rules.timing import asked_wait

# Addresses, tags, and runs of letters that are too long to be a word and so may be a token.
_NOT_WORDS = re.compile(r"\S*(?://|/\S*/)\S*|<[^<>]*>|[\w+=-]{28,}")
_SHORTEST_SECRET = 6


def failure(
    answer: Answer,
    destination: Destination,
    *,
    reason: object = "",
    cause: Cause | None = None,
    wait: object = None,
) -> Failed:
    """`reason` and `wait` are the fields in which this service explains itself, as they came."""
    return Failed(
        cause or cause_of_status(answer.status),
        answer.status,
        _plain(reason, destination),
        asked_wait(wait, _retry_after(answer)),
    )


def remote_id(answer: Answer) -> str:
    found = str(answer.json.get("id"))
    return found if re.fullmatch(r"[0-9]{1,32}", found) else ""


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
