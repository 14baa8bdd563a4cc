"""A bot that takes signed webhooks."""

from standardwebhooks.webhooks import Webhook, WebhookVerificationError

from tests.outbox.stand_ins.server import Post, Reply, StandIn


class Bot(StandIn):
    """Once it has its `secret`, it takes only what is signed with it."""

    secret = None

    def forget(self):
        super().forget()
        self.events = []

    @property
    def url(self):
        return f"{self.origin}/hooks/a-path-that-is-secret-too"

    @property
    def fields(self):
        return {"kind": "webhook", "url": self.url}

    @property
    def actions(self):
        return [event["action"] for event in self.events]

    def answer(self, request):
        try:
            event = Webhook(self.secret).verify(request.body, dict(request.headers))
        except WebhookVerificationError:
            return Reply(401, "A bad signature.")
        self.events.append(event)
        self.posts.append(Post(request.body.decode()))
        return Reply(204)
