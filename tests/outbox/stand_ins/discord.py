"""Discord, with the limits and errors that its documentation describes.

It does not publish a webhook's rate limit: 5 requests in 2 seconds is assumed.
"""

import json
import math
import re

from tests.outbox.stand_ins.server import Post, Reply, StandIn


class Discord(StandIn):
    TOKEN = "Zq3vTokenOfTheWebhook-0123456789_abcdefghijklmnopqrstuvwxyzABCDx7Qk"
    is_deleted = is_forum_channel = limits_uploads = False
    upload_limit = 10 * 1024 * 1024

    @property
    def url(self):
        return f"{self.origin}/api/webhooks/123456789012345678/{self.TOKEN}"

    @property
    def fields(self):
        return {"kind": "discord", "url": self.url}

    @staticmethod
    def rate_limited(seconds):
        body = {"message": "You are being rate limited.", "retry_after": seconds, "global": False}
        return Reply(429, body, {"Retry-After": math.ceil(seconds), "X-RateLimit-Scope": "user"})

    def answer(self, request):
        if not re.match(r"DiscordBot \(\S+, \S+\)", request.headers["User-Agent"]):
            return Reply(403, {"message": "Cloudflare is blocking your request", "code": 40333})
        if self.is_deleted:
            return Reply(404, {"message": "Unknown Webhook", "code": 10015})
        if not request.path.endswith(f"/{self.TOKEN}"):
            return Reply(401, {"message": "Invalid Webhook Token", "code": 50027})
        room, reset = self.spend("webhook", 5, 2)
        reply = self._execute(request) if room else self.rate_limited(round(reset, 3))
        reply.headers |= {
            "X-RateLimit-Limit": 5,
            "X-RateLimit-Remaining": max(room - 1, 0),
            "X-RateLimit-Reset-After": f"{reset + 0.001:.3f}",
        }
        return reply

    def _execute(self, request):
        fields, files = request.form()
        message = json.loads(fields["payload_json"]) if "payload_json" in fields else fields
        content = message.get("content", "")
        if self.is_forum_channel and "thread_id" not in request.query:
            words = "Webhooks posted to forum channels must have a thread_name or thread_id"
            return Reply(400, {"message": words, "code": 220001})
        if files and self.limits_uploads:
            words = "Access to file uploads has been limited for this guild"
            return Reply(403, {"message": words, "code": 400001})
        if any(len(file) > self.upload_limit for file in files.values()):
            return Reply(413, {"message": "Request entity too large", "code": 40005})
        if not (content.strip() or files):
            return Reply(400, {"message": "Cannot send an empty message", "code": 50006})
        is_attached = all(
            f"files[{each['id']}]" in files for each in message.get("attachments", [])
        )
        if len(content) > 2000 or not is_attached:
            return Reply(400, {"message": "Invalid Form Body", "code": 50035})
        may_ping = message.get("allowed_mentions") != {"parse": []}
        pings = re.findall(r"@everyone|@here|<@[!&]?\d+>", content) if may_ping else []
        self.posts.append(Post(content, files.get("files[0]"), tuple(pings)))
        if request.query.get("wait") != "true":
            return Reply(204)
        return Reply(200, {"id": str(9_000_000_000 + len(self.posts)), "content": content})
