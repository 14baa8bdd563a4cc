"""Replying in a Discourse topic, and sending private messages on the same forum."""

import re
from dataclasses import replace
from typing import Any

import httpx

from outbox.domain.services import connection
from outbox.domain.services.connection import Answer
from outbox.models import Delivery, Destination
from outbox.rules.addresses import forum_topic
from outbox.rules.results import Cause, Failed, Held, PictureRefused, Result, Sent, Uploaded

_UPLOAD_ADDRESS = re.compile(r"(upload://|https?://|/)[\w./%:~-]{1,400}", re.ASCII)
# Discourse gives these refusals no code, so they are known only on a forum that speaks English.
_ALREADY_POSTED = "too similar to what you recently posted"
_TOPIC_CLOSED = "closed or deleted"


def send(destination: Destination, delivery: Delivery) -> Result:
    """A post with a picture takes two calls of this: the first only uploads."""
    if delivery.picture and not delivery.picture_address:
        return _upload(destination, bytes(delivery.picture))
    answer = _post(destination, "/posts.json", json=_fields(destination, delivery))
    if answer.is_success:
        # A page of HTML is from some other site, or from a sign-in page in front of the forum.
        if answer.body.lstrip().startswith(b"<"):
            return Failed(Cause.NOT_THE_SERVICE, answer.status)
        is_held = answer.json.get("action") == "enqueued"
        return Held() if is_held else Sent(connection.remote_id(answer))
    failed = _failure(answer, destination)
    if failed.cause is Cause.REFUSED and _ALREADY_POSTED in failed.reason:
        return Sent()
    # A good key gets these too, for one recipient who takes no messages.
    if delivery.recipient and answer.status in (403, 422):
        return replace(failed, cause=Cause.REFUSED)
    if failed.cause is Cause.REFUSED and _TOPIC_CLOSED in failed.reason:
        return replace(failed, cause=Cause.GONE)
    if failed.cause is Cause.REFUSED and delivery.picture:
        return PictureRefused(failed)
    return failed


def _fields(destination: Destination, delivery: Delivery) -> dict[str, Any]:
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
    return {"topic_id": forum_topic(httpx.URL(destination.url)).number, "raw": raw}


def _upload(destination: Destination, picture: bytes) -> Result:
    answer = _post(
        destination,
        "/uploads.json",
        # Older forums read `type`, and newer ones `upload_type`.
        data={"type": "composer", "upload_type": "composer", "synchronous": "true"},
        files={"file": ("chart.png", picture, "image/png")},
    )
    address = str(answer.json.get("short_url") or answer.json.get("url"))
    if answer.is_success and _UPLOAD_ADDRESS.fullmatch(address):
        return Uploaded(address)
    failed = _failure(answer, destination)
    if not answer.is_success and failed.cause in (Cause.RATE_LIMITED, Cause.SERVICE_ERROR):
        return failed
    # A key may be allowed to post but not to upload. If it is simply wrong, the post will say so.
    return PictureRefused(replace(failed, cause=Cause.REFUSED))


def _post(destination: Destination, path: str, **body: Any) -> Answer:
    headers = {"Api-Key": destination.api_key, "Api-Username": destination.api_username}
    return connection.post(forum_topic(httpx.URL(destination.url)).forum + path, headers, **body)


def _failure(answer: Answer, destination: Destination) -> Failed:
    errors, extras = answer.json.get("errors"), answer.json.get("extras")
    return connection.failure(
        answer,
        destination,
        reason=errors[0] if errors and isinstance(errors, list) else answer.json.get("message"),
        wait=extras.get("wait_seconds") if isinstance(extras, dict) else None,
    )
