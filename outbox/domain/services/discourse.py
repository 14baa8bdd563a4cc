"""Replying in a Discourse topic, and sending private messages on the same forum."""

import re
from dataclasses import replace
from datetime import timedelta
from typing import Any, NamedTuple

import httpx
from django.utils.translation import gettext_lazy as _

from common.errors import Refused
from common.markup import STYLES
from outbox.domain.services import connection
from outbox.domain.services.chats import Chat
from outbox.domain.services.connection import Answer
from outbox.models import Delivery
from outbox.rules.results import (
    Cause,
    Failed,
    Held,
    PictureRefused,
    PrivateLimitReached,
    Result,
    Sent,
    Uploaded,
)

# A topic is /t/SLUG/ID or /t/ID, perhaps followed by a post's number. A slug is never all digits.
_TOPIC_PATH = re.compile(
    r"(?P<folder>.*?)/t/(?:(?!\d+/)[^/]+/)?(?P<topic>[0-9]{1,18})(?:\.json|/\d+|/last)?/?"
)
_UPLOAD_ADDRESS = re.compile(r"(upload://|https?://|/)[\w./%:~-]{1,400}", re.ASCII)
# Discourse gives these refusals no code, so they are known only on a forum that speaks English.
_ALREADY_POSTED = "too similar to what you recently posted"
_TOPIC_CLOSED = "closed or deleted"
# A forum counts requests by the minute. A longer wait is its daily limit on private messages.
_LONGEST_WAIT_FOR_ALL = timedelta(minutes=2)


class Discourse(Chat):
    heading = _("A topic on a Discourse forum")
    instructions = _(
        "Start a topic for the game. Then ask the forum’s admin for an API key for a single user, "
        "which may write posts and make uploads."
    )
    url_label = _("The topic’s address")
    explanations = {
        Cause.GONE: _("The topic has been closed or deleted, or the address is wrong."),
        Cause.WRONG_KEY: _(
            "The API key or the user name is wrong, or that user may not post there."
        ),
    }
    advice = {Cause.WRONG_KEY: _("Give a new key, or put it right on the forum and try again.")}
    takes_key = takes_private_messages = True
    markup = STYLES["discourse"]
    limit = 31_000  # Of 32,000.

    @staticmethod
    def clean_address(url: httpx.URL) -> str:
        topic = _topic_at(str(url))
        return f"{topic.forum}/t/{topic.number}"

    def has_same_users(self, url: str) -> bool:
        return _topic_at(url).forum == _topic_at(self.destination.url).forum

    def send(self, delivery: Delivery) -> Result:
        """A post with a picture takes two calls of this: the first only uploads."""
        if delivery.picture and not delivery.picture_address:
            return self._upload(bytes(delivery.picture))
        answer = self._request("/posts.json", json=self._fields(delivery))
        if answer.is_success:
            # A page of HTML is from some other site, or from a sign-in page in front of the forum.
            if answer.body.lstrip().startswith(b"<"):
                return Failed(Cause.NOT_THE_SERVICE, answer.status)
            is_held = answer.json.get("action") == "enqueued"
            return Held() if is_held else Sent(connection.remote_id(answer))
        failed = self._failure(answer)
        if failed.cause is Cause.REFUSED and _ALREADY_POSTED in failed.reason:
            return Sent()
        # A good key gets these too, for one recipient who takes no messages.
        if delivery.recipient and answer.status in (403, 422):
            return replace(failed, cause=Cause.REFUSED)
        if failed.cause is Cause.REFUSED and _TOPIC_CLOSED in failed.reason:
            return replace(failed, cause=Cause.GONE)
        if failed.cause is Cause.REFUSED and delivery.picture:
            return PictureRefused(failed)
        if delivery.recipient and failed.wait and failed.wait > _LONGEST_WAIT_FOR_ALL:
            return failed if failed.cause is Cause.REFUSED else PrivateLimitReached(failed.wait)
        return failed

    def _fields(self, delivery: Delivery) -> dict[str, Any]:
        blocks = [delivery.text.rstrip()]
        if delivery.picture:
            blocks.append(f"![{delivery.picture_label}]({delivery.picture_address})")
        # Discourse drops a post whose text repeats a recent one. This hidden mark lets two messages
        # with the same words both through, while one that is sent twice is still dropped.
        blocks.append(f"<!-- {delivery.event_id}/{delivery.part} -->")
        raw = "\n\n".join(blocks)
        if delivery.recipient:
            return {
                "archetype": "private_message",
                "target_recipients": delivery.recipient,
                "title": delivery.title,
                "raw": raw,
            }
        return {"topic_id": _topic_at(self.destination.url).number, "raw": raw}

    def _upload(self, picture: bytes) -> Result:
        answer = self._request(
            "/uploads.json",
            # Older forums read `type`, and newer ones `upload_type`.
            data={"type": "composer", "upload_type": "composer", "synchronous": "true"},
            files={"file": ("chart.png", picture, "image/png")},
        )
        address = str(answer.json.get("short_url") or answer.json.get("url"))
        if answer.is_success and _UPLOAD_ADDRESS.fullmatch(address):
            return Uploaded(address)
        failed = self._failure(answer)
        if not answer.is_success and failed.cause in (Cause.RATE_LIMITED, Cause.SERVICE_ERROR):
            return failed
        # A key may be allowed to post but not to upload. If it is wrong, the post will say so.
        return PictureRefused(replace(failed, cause=Cause.REFUSED))

    def _request(self, path: str, **body: Any) -> Answer:
        destination = self.destination
        headers = {"Api-Key": destination.api_key, "Api-Username": destination.api_username}
        return connection.post(_topic_at(destination.url).forum + path, headers, **body)

    def _failure(self, answer: Answer) -> Failed:
        errors, extras = answer.json.get("errors"), answer.json.get("extras")
        return connection.failure(
            answer,
            self.destination,
            reason=errors[0] if errors and isinstance(errors, list) else answer.json.get("message"),
            wait=extras.get("wait_seconds") if isinstance(extras, dict) else None,
        )


class _Topic(NamedTuple):
    forum: str  # The forum's address, with its folder if it is installed in one.
    number: int


def _topic_at(address: str) -> _Topic:
    url = httpx.URL(address)
    match = _TOPIC_PATH.fullmatch(url.raw_path.partition(b"?")[0].decode())
    if match is None:
        words = _(
            "That is not the address of a topic, which ends in /t/, its name and its number. Open "
            "the topic and copy the address from the browser."
        )
        raise Refused(str(words))
    return _Topic(f"{url.scheme}://{url.netloc.decode()}{match['folder']}", int(match["topic"]))
