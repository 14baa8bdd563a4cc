"""What the writer for chats and the writer for bots both do."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass

from outbox.models import Delivery, Destination
from outbox.queries.news import News
from outbox.queries.reminders import Reminder
from outbox.queries.tables import NewTable


@dataclass(frozen=True)
class Writer(ABC):
    """Makes deliveries, not yet saved, in the active language."""

    destination: Destination

    @abstractmethod
    def news(self, news: News, batch: Sequence[News]) -> list[Delivery]:
        """`batch` is all the news that is being queued with it, itself included."""

    @abstractmethod
    def reminder(self, reminder: Reminder) -> Delivery: ...

    @abstractmethod
    def table(self, new: NewTable) -> list[Delivery]: ...

    @abstractmethod
    def test(self) -> list[Delivery]: ...
