"""What an event is, and how a stored one is put into words again."""

from abc import ABC, abstractmethod
from dataclasses import asdict, dataclass
from typing import Any, ClassVar, Protocol

from django.utils import translation

from accounts.models import User
from common.rows import add_rows
from sessions_app.models import Hosted

_kinds: dict[str, type["Event"]] = {}


@dataclass(frozen=True)
class Event(ABC):
    """One change to a session. Each kind is a frozen dataclass, and its fields are its data.

    The data is stored as JSON, and a public event's data is sent to webhooks. So fields hold only
    text, numbers, booleans and lists, and one that is added after a release needs a default.
    """

    # The name under which this kind is stored. It never changes.
    action: ClassVar[str]
    # A private event is shown only to the hosts and the admin.
    is_public: ClassVar[bool] = True
    # If false, only dashboards hear of the event. That keeps a rush of joins from waking phones.
    wakes_phones: ClassVar[bool] = True

    def __init_subclass__(cls, **kwargs: Any) -> None:
        super().__init_subclass__(**kwargs)
        if "action" in vars(cls) and _kinds.setdefault(cls.action, cls) is not cls:
            raise TypeError(f"Two kinds of event have the action {cls.action!r}.")

    @abstractmethod
    def sentence(self) -> str:
        """What happened, in the active language."""


class StoredEvent(Protocol):
    """A row of a session's log, or of a series'."""

    @property
    def action(self) -> str: ...

    @property
    def data(self) -> Any: ...

    @property
    def text(self) -> str: ...


def event_of(row: StoredEvent) -> Event | None:
    """None for a row from release 1.0.0, which stored only the English sentence."""
    return None if row.data is None else _kinds[row.action](**row.data)


def sentence_of(row: StoredEvent) -> str:
    """A row of the log in the active language, or else as it was stored."""
    event = event_of(row)
    return event.sentence() if event else row.text


def add_to_log(hosted: Hosted, event: Event, by: User | None, **columns: str) -> None:
    with translation.override("en"):
        text = event.sentence()
    log = hosted.log
    row = log.model(
        action=event.action, data=asdict(event), text=text, by=by, public=event.is_public, **columns
    )
    setattr(row, log.field.name, hosted)
    add_rows(log.model, [row])
