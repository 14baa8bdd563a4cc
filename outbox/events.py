"""What the outbox writes in the log of a session or a series. Only the hosts see it."""

from dataclasses import dataclass

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from common.words import list_words
from outbox.models import Destination
from sessions_app.events.base import Event


@dataclass(frozen=True)
class DestinationChanged(Event):
    action = "destination"
    is_public = wakes_phones = False

    kind: str  # A `Destination.Kind`.
    change: str  # "added", "changed" or "removed"

    def sentence(self) -> str:
        return {
            "added": _("A destination was added (%(kind)s)."),
            "changed": _("A destination was changed (%(kind)s)."),
            "removed": _("A destination was removed (%(kind)s)."),
        }[self.change] % {"kind": Destination.Kind(self.kind).label}


@dataclass(frozen=True)
class DestinationStateChanged(Event):
    action = "destination_state"
    is_public = wakes_phones = False

    kind: str  # A `Destination.Kind`.
    state: str  # "stopped", "held_up", "refused", "unapproved", "working" or "removed"

    def sentence(self) -> str:
        return {
            "stopped": _("A destination has stopped (%(kind)s)."),
            "held_up": _("Messages to a destination are held up (%(kind)s)."),
            "refused": _("A destination refused a message (%(kind)s)."),
            "unapproved": _("A post awaits a forum moderator’s approval (%(kind)s)."),
            "working": _("A destination is going again (%(kind)s)."),
            "removed": _("A destination was removed (%(kind)s)."),
        }[self.state] % {"kind": Destination.Kind(self.kind).label}


@dataclass(frozen=True)
class PrivateMessagesOrdered(Event):
    action = "private_messages"
    is_public = wakes_phones = False

    names: list[str]
    forum_names: list[str]  # One for each name.

    def sentence(self) -> str:
        pairs = [f"{name} ({to})" for name, to in zip(self.names, self.forum_names, strict=True)]
        return ngettext(
            "A private message on the forum was confirmed for %(names)s.",
            "Private messages on the forum were confirmed for %(names)s.",
            len(pairs),
        ) % {"names": list_words(pairs, most=len(pairs))}
