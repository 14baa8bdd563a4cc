"""A Discord channel, posted to through its webhook."""

import json
import re
from dataclasses import replace

import httpx
from django.utils.translation import gettext_lazy as _

from common.errors import Refused
from common.markup import STYLES
from outbox.domain.services import connection
from outbox.domain.services.chats import Chat
from outbox.models import Delivery
from outbox.rules.results import Cause, PictureRefused, Result, Sent
from outbox.rules.timing import asked_wait

# On any host, since there are proxies and other services with the same interface.
_WEBHOOK_PATH = re.compile(r"/api(/v\d+)?/webhooks/\d+/[^/]+/?$")
# The flag that stops Discord from adding a preview under each link.
_SUPPRESS_EMBEDS = 4
# Discord's own error codes.
_UNKNOWN_CHANNEL = 10003
_FORUM_CHANNEL_NEEDS_THREAD = 220001
_UPLOADS_LIMITED = 400001


class Discord(Chat):
    heading = _("A Discord channel")
    instructions = _(
        "In the channel’s settings, open Integrations, then Webhooks. Make a new webhook and copy "
        "its address."
    )
    url_label = _("The webhook’s address")
    explanations = {
        Cause.GONE: _("The webhook or its channel has been deleted, or the address is wrong."),
        Cause.WRONG_KEY: _("Discord does not accept the token at the end of the address."),
        Cause.NEEDS_THREAD: _("The webhook is for a forum channel, which needs a thread."),
    }
    advice = {
        Cause.NEEDS_THREAD: _("Add ?thread_id= and the thread’s number to the end of the address.")
    }
    markup = STYLES["discord"]
    limit = 1880  # Of 2,000.

    @staticmethod
    def clean_address(url: httpx.URL) -> str:
        if not _WEBHOOK_PATH.search(url.path):
            words = _(
                "That is not the address of a Discord webhook, which ends in /api/webhooks/, a "
                "number and a token. Use “Copy Webhook URL” in the channel’s settings."
            )
            raise Refused(str(words))
        return str(url)

    def send(self, delivery: Delivery) -> Result:
        # Without `wait`, Discord answers before it has saved the message, and gives no id.
        address = str(httpx.URL(self.destination.url).copy_set_param("wait", "true"))
        message = {
            "content": delivery.text,
            "allowed_mentions": {"parse": []},
            "flags": _SUPPRESS_EMBEDS,
        }
        # Discord's firewall may block a client that does not name itself in this form.
        headers = {"User-Agent": f"DiscordBot ({self.destination.link('/')}, 1)"}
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
            answer, self.destination, reason=body.get("message"), wait=body.get("retry_after")
        )
        if body.get("code") == _FORUM_CHANNEL_NEEDS_THREAD:
            return replace(failed, cause=Cause.NEEDS_THREAD)
        if body.get("code") == _UNKNOWN_CHANNEL:
            return replace(failed, cause=Cause.GONE)
        if body.get("code") == _UPLOADS_LIMITED:
            failed = replace(failed, cause=Cause.REFUSED)
        if delivery.picture and failed.cause is Cause.REFUSED:
            return PictureRefused(failed)
        return failed
