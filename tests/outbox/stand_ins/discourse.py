"""A Discourse forum, with the limits and errors that its documentation and source describe."""

import math
import re

from tests.outbox.stand_ins.server import PNG, Post, Reply, StandIn


class Discourse(StandIn):
    """With a forum's default settings. `posts` is the topic, and `messages` the private ones."""

    KEY, USER, TOPIC = "4f1c9be07a5d4c38" * 4, "quartermaster", 4711
    is_staff = may_upload = True
    is_closed = False

    def __init__(self, *arguments, users=(), **options):
        super().__init__(*arguments, **options)
        self.users = {user.lower() for user in users}

    def forget(self):
        super().forget()
        self.messages, self._uploads, self._answered, self._posted = [], {}, {}, {}

    @property
    def url(self):
        return f"{self.origin}/forum/t/autumn-salvo/{self.TOPIC}/3"

    @property
    def fields(self):
        return {
            "kind": "discourse",
            "url": self.url,
            "api_key": self.KEY,
            "api_username": self.USER,
        }

    @staticmethod
    def rate_limited(seconds):
        seconds = math.ceil(seconds)
        words = f"You’ve performed this action too many times. Please wait {seconds} seconds."
        body = {"errors": [words], "error_type": "rate_limit", "extras": {"wait_seconds": seconds}}
        return Reply(429, body, {"Retry-After": seconds})

    def answer(self, request):
        given = (request.headers.get("Api-Key"), request.headers.get("Api-Username"))
        is_upload = request.path == "/forum/uploads.json"
        if not is_upload and request.path != "/forum/posts.json":
            words = "The requested URL or resource could not be found."
            return Reply(404, {"errors": [words], "error_type": "not_found"})
        if given != (self.KEY, self.USER) or (is_upload and not self.may_upload):
            words = (
                "You are not permitted to view the requested resource. "
                "The API username or key is invalid."
            )
            return Reply(403, {"errors": [words], "error_type": "invalid_access"})
        room, reset = self.spend("key", 60, 60)
        if not room:
            return self.rate_limited(reset)
        fields, files = request.form()
        if is_upload:
            return self._upload(fields, files)
        # For two minutes, the same request through the API is given the same answer.
        at, reply = self._answered.get(request.body, (-math.inf, None))
        if self.now() - at > 120:
            reply = self._create(fields)
            if reply.status != 429:
                self._answered[request.body] = (self.now(), reply)
        return reply

    def _upload(self, fields, files):
        if not (fields.get("upload_type") or fields.get("type")):
            return Reply(400, {"errors": ["param is missing"], "error_type": "invalid_parameters"})
        if not files.get("file", b"").startswith(PNG) or len(files["file"]) > 4096 * 1024:
            return Reply(
                422, {"errors": ["Sorry, but we couldn't determine the size of the image."]}
            )
        address = f"upload://picture{len(self._uploads)}.png"
        self._uploads[address] = files["file"]
        return Reply(200, {"id": len(self._uploads), "url": "/uploads/x.png", "short_url": address})

    def _create(self, fields):
        raw, is_private = fields["raw"], fields.get("archetype") == "private_message"
        if error := self._fault(fields, is_private):
            return Reply(422, {"action": "create_post", "errors": [error]})
        limits = [("post", 1, 5), *[("messages", 20, 86400)] * is_private]
        for room, reset in (self.spend(*limit) for limit in limits if not self.is_staff):
            if not room:
                return self.rate_limited(reset)
        self._posted[raw] = self.now()
        upload = re.search(r"!\[[^]]*\]\((upload://[^)]+)\)", raw)
        post = Post(
            raw,
            self._uploads[upload[1]] if upload else None,
            tuple(re.findall(r"(?<!\w)@\w+", raw)),
            fields.get("target_recipients", ""),
        )
        (self.messages if is_private else self.posts).append(post)
        return Reply(200, {"id": 100 + len(self._posted), "topic_id": fields.get("topic_id", 1)})

    def _fault(self, fields, is_private):
        raw, least = fields["raw"], 10 if is_private else 20
        if is_private and not set(fields["target_recipients"].lower().split(",")) <= self.users:
            return "One of the users you are sending this message to could not be found."
        if is_private and len(fields.get("title", "")) < 2:
            return "Title is too short (minimum is 2 characters)"
        if not is_private and (fields["topic_id"] != self.TOPIC or self.is_closed):
            return (
                "Something has gone wrong. "
                "Perhaps this topic was closed or deleted while you were looking at it?"
            )
        if not (is_private or self.is_staff) and len(self.posts) >= 3:
            # Nobody else writes in this topic, and somebody else started it.
            return (
                "No more than 3 consecutive replies are allowed. "
                "Please edit your previous reply, or wait for someone to reply to you."
            )
        if len(re.sub(r"<!--.*?-->", "", raw).strip()) < least:
            return f"Body is too short (minimum is {least} characters)"
        if len(raw) > 32000:
            return f"Body is limited to 32000 characters; you entered {len(raw)}."
        if not self.is_staff and self.now() - self._posted.get(raw, -math.inf) < 300:
            return "Body is too similar to what you recently posted"
        return None
