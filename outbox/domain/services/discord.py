"""Posting through a Discord webhook."""

import json
from dataclasses import replace

import httpx

from outbox.domain.services import connection
from outbox.models import Delivery, Destination
from outbox.rules.results import Cause, PictureRefused, Result, Sent
from outbox.rules.timing import asked_wait

# The flag that stops Discord from adding a preview under each link.
_SUPPRESS_EMBEDS = 4
# Discord's own error codes.
_UNKNOWN_CHANNEL = 10003
_FORUM_CHANNEL_NEEDS_THREAD = 220001
_UPLOADS_LIMITED = 400001


def send(destination: Destination, delivery: Delivery) -> Result:
    # Without `wait`, Discord answers before it has saved the message, and gives no id.
    address = str(httpx.URL(destination.url).copy_set_param("wait", "true"))
    message = {
        "content": delivery.text,
        "allowed_mentions": {"parse": []},
        "flags": _SUPPRESS_EMBEDS,
    }
    # Discord's firewall may block a client that does not name itself in this form.
    headers = {"User-Agent": f"DiscordBot ({destination.link('/')}, 1)"}
    if delivery.picture:
        described = [{"id": 0, "filename": "chart.png", "description": delivery.picture_label}]
        answer = connection.post(
            address,
            headers,
            data={"payload_json": json.dumps({**message, "attachments": described})},
            files={"files[0]": ("chart.png", bytes(delivery.picture), "image/png")},
        )
    else:
        answer = connection.post(address, headers, json=message)
    if answer.is_success:
        is_used_up = answer.headers.get("X-RateLimit-Remaining") == "0"
        wait = asked_wait(answer.headers.get("X-RateLimit-Reset-After")) if is_used_up else None
        return Sent(connection.remote_id(answer), wait)
    body = answer.json
    failed = connection.failure(
        answer, destination, reason=body.get("message"), wait=body.get("retry_after")
    )
    if body.get("code") == _FORUM_CHANNEL_NEEDS_THREAD:
        return replace(failed, cause=Cause.NEEDS_THREAD)
    if body.get("code") == _UNKNOWN_CHANNEL:
        return replace(failed, cause=Cause.GONE)
    if body.get("code") == _UPLOADS_LIMITED:
        failed = replace(failed, cause=Cause.REFUSED)
    return PictureRefused(failed) if delivery.picture and failed.cause is Cause.REFUSED else failed
