"""Which writer each kind of destination has."""

from django.utils import translation

from outbox.domain.messages import Writer
from outbox.domain.services.chats import ChatWriter
from outbox.domain.services.webhook import BotWriter
from outbox.models import Delivery, Destination


def writer_for(destination: Destination) -> Writer:
    return ChatWriter(destination) if destination.is_for_people else BotWriter(destination)


def message_for_testing(destination: Destination) -> list[Delivery]:
    with translation.override(destination.owner.language):
        return writer_for(destination).test()
