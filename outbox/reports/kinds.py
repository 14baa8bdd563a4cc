"""Which writer each kind of destination has."""

from django.utils import translation

from outbox.models import Delivery, Destination
from outbox.reports.bots import BotWriter
from outbox.reports.chats import ChatWriter
from outbox.reports.writer import Writer


def writer_for(destination: Destination) -> Writer:
    return ChatWriter(destination) if destination.is_for_people else BotWriter(destination)


def message_for_testing(destination: Destination) -> list[Delivery]:
    with translation.override(destination.owner.language):
        return writer_for(destination).test()
