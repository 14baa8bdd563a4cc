"""What the outbox asks of a service, and the message that it hands to one."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any, ClassVar

import httpx
from django.utils import timezone
from django.utils.functional import Promise

from outbox.models import Delivery, Destination, Owner, Topic
from outbox.rules.results import Cause, Result
from sessions_app.domain.events import Event
from sessions_app.models import Session


@dataclass(frozen=True)
class Message:
    """An event of the log, or one that the outbox makes itself."""

    event_id: str
    action: str
    about: Owner
    sentence: str
    at: datetime = field(default_factory=timezone.now)
    data: dict[str, Any] = field(default_factory=dict)
    event: Event | None = None
    # The actions of the same game's events that are being queued now, its own included.
    queued_with: Collection[str] = ()

    def delivery(self, text: str, **fields: Any) -> Delivery:
        return Delivery(
            session=self.about if isinstance(self.about, Session) else None,
            event_id=self.event_id,
            action=self.action,
            summary=self.sentence,
            text=text,
            **fields,
        )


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
