"""What the outbox asks of a service."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from datetime import timedelta
from typing import ClassVar

import httpx
from django.utils.functional import Promise

from outbox.domain.news import Message, Topic
from outbox.models import Delivery, Destination
from outbox.rules.results import Cause, Result


@dataclass(frozen=True)
class Service(ABC):
    destination: Destination

    # The words of the form that adds one.
    heading: ClassVar[Promise]
    instructions: ClassVar[Promise]
    url_label: ClassVar[Promise]
    unticked_topics: ClassVar[Collection[Topic]]
    # Its own words for a failure and for the cure, where the usual ones would mislead.
    explanations: ClassVar[Mapping[Cause, Promise]] = {}
    advice: ClassVar[Mapping[Cause, Promise]] = {}

    takes_key: ClassVar[bool] = False
    takes_private_messages: ClassVar[bool] = False
    # If not, a refused message is tried again, and those behind it wait.
    sets_refused_aside: ClassVar[bool] = False

    @abstractmethod
    def write(self, message: Message) -> list[Delivery]:
        """Deliveries, not yet saved, in the active language."""

    @abstractmethod
    def send(self, delivery: Delivery) -> Result | Iterator[Result]:
        """Make one request, through `connection.post`.

        Or make several, and yield each result, which is then stored before the next request.
        """

    @staticmethod
    def clean_address(url: httpx.URL) -> str:
        """The address to store. Raises `Refused` if it is not of this service's shape."""
        return str(url)

    def has_same_users(self, url: str) -> bool:
        """Whether the destination's key and its recipients' names hold at that address too."""
        return False

    def new_signing_secret(self) -> str:
        return ""

    def gather(self, first: Delivery) -> list[Delivery]:
        """The deliveries that go as one message, starting with the next in the queue."""
        return [first]

    def note_of_delay(self, delivery: Delivery) -> str:
        """What to put before its text, if readers should know that it is out of order."""
        return ""

    def pause_after(self, delivery: Delivery) -> timedelta:
        return timedelta()
