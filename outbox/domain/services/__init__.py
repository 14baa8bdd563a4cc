"""One file for each service that a destination can be. `base.Service` says what each provides."""

from outbox.domain.news import Topic
from outbox.domain.services.base import Service
from outbox.domain.services.discord import Discord
from outbox.domain.services.discourse import Discourse
from outbox.domain.services.push import Push
from outbox.domain.services.webhook import Webhook
from outbox.models import PUSH, Destination

SERVICES: dict[str, type[Service]] = {
    Destination.Kind.DISCORD: Discord,
    Destination.Kind.DISCOURSE: Discourse,
    Destination.Kind.WEBHOOK: Webhook,
    PUSH: Push,
}


def service_of(destination: Destination) -> Service:
    return SERVICES[destination.kind](destination)


def default_topics(kind: str) -> list[str]:
    return [topic.value for topic in Topic if topic not in SERVICES[kind].unticked_topics]
