"""Who may use each route of the outbox app. tests/privacy visits them all, in every role."""

from types import SimpleNamespace

from django.utils import timezone

from outbox.domain.destinations import add
from outbox.domain.services import default_topics
from outbox.models import Destination
from series.domain.founding import create_series
from tests.support.route_lists import ANYONE, HOST, amend, in_the_admin, listed

_KEY, _TOKEN = "an-api-key-that-is-secret-9f3c", "a-webhooks-token-that-is-secret-x7Qk"
# No worker runs in a scene, so nothing is ever sent to these.
_ACCESS = {
    "discord": {"url": f"https://discord.example/api/webhooks/1/{_TOKEN}"},
    "webhook": {"url": f"https://bot.example/{_TOKEN}"},
    "discourse": {
        "url": "https://forum.example/t/1",
        "api_key": _KEY,
        "api_username": "quartermaster",
    },
}


def _routes(prefix, sort):
    def names(words):
        return " ".join(prefix + word for word in words.split())

    return listed(
        "outbox",
        HOST,
        pages=names("deliveries"),
        forms=names("destinations change remove secret"),
        actions=names("test resume retry skip approved"),
        parameters=lambda scene: getattr(scene.outbox, sort),
    )


ROUTES = {
    **_routes("", "session"),
    **_routes("series_", "series"),
    **listed(
        "outbox",
        HOST,
        forms="private_messages",
        parameters=lambda scene: scene.outbox.session,
        has_page=False,
    ),
    **listed(
        "outbox", ANYONE, pages="notifications_key", actions="notifications_on notifications_off"
    ),
    **in_the_admin("outbox", "destination"),
}
amend(
    ROUTES,
    "destinations series_destinations",
    fields={"kind": "discord", "url": "https://discord.example/api/webhooks/2/another"},
)


def furnish(scene):
    """Each kind of destination, for the session and for a series. The forum has stopped."""
    series = create_series(scene.host, mode=scene.mode, title=scene.words.title)
    scene.outbox = SimpleNamespace()
    scene.secrets |= {"an API key": (_KEY[:-5], ()), "a webhook's token": (_TOKEN[:-5], ())}
    for sort, owner in {"session": scene.session, "series": series}.items():
        _, bot, forum = (
            add(owner, scene.host, kind, access, default_topics(kind), "http://testserver")
            for kind, access in _ACCESS.items()
        )
        scene.secrets[f"the signing secret of the {sort}"] = (bot.signing_secret[:-5], ("host",))
        failure = {"status": 403, "reason": scene.words.sentence[:100]}
        refused = forum.deliveries.create(
            summary=scene.words.sentence, state="failed", cause="refused", **failure
        )
        stopped = {"stopped_at": timezone.now(), "cause": "wrong_key", **failure}
        Destination.objects.filter(pk=forum.pk).update(**stopped)
        setattr(scene.outbox, sort, {"code": owner.code, "pk": forum.pk, "number": refused.pk})
