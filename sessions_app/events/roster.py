"""Who comes and goes before the lock, and who is taken out of play after it."""

from dataclasses import dataclass

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from common.words import list_words, number
from sessions_app.events.base import Event


@dataclass(frozen=True)
class Joined(Event):
    action = "joined"
    is_public = wakes_phones = False

    name: str

    def sentence(self) -> str:
        return _("%(name)s joined.") % {"name": self.name}


@dataclass(frozen=True)
class BoardOpened(Event):
    action = "board_opened"
    is_public = wakes_phones = False

    name: str

    def sentence(self) -> str:
        return _("%(name)s opened their board.") % {"name": self.name}


@dataclass(frozen=True)
class Added(Event):
    action = "added"
    wakes_phones = False

    names: list[str]  # The first few.
    count: int
    paper: bool = False

    def sentence(self) -> str:
        names = list_words(self.names, total=self.count)
        if self.paper:
            return _("Added to the roster, to play on paper: %(names)s.") % {"names": names}
        return _("Added to the roster: %(names)s.") % {"names": names}


@dataclass(frozen=True)
class Renamed(Event):
    action = "renamed"
    is_public = False

    old_name: str
    name: str

    def sentence(self) -> str:
        return _("%(old_name)s is now %(name)s.") % vars(self)


@dataclass(frozen=True)
class Removed(Event):
    action = "removed"
    is_public = False

    name: str
    withdrew: bool

    def sentence(self) -> str:
        words = _("%(name)s withdrew.") if self.withdrew else _("%(name)s was removed.")
        return words % {"name": self.name}


@dataclass(frozen=True)
class FloodCleared(Event):
    action = "flood_cleared"

    removed: int

    def sentence(self) -> str:
        return ngettext(
            "Registration was closed, and %(count)s registration removed.",
            "Registration was closed, and %(count)s registrations removed.",
            self.removed,
        ) % {"count": number(self.removed)}


@dataclass(frozen=True)
class Locked(Event):
    action = "locked"

    players: int
    fingerprint: str

    def sentence(self) -> str:
        return ngettext(
            "The roster was locked with %(count)s player. Fingerprint: %(fingerprint)s",
            "The roster was locked with %(count)s players. Fingerprint: %(fingerprint)s",
            self.players,
        ) % {"count": number(self.players), "fingerprint": self.fingerprint}


@dataclass(frozen=True)
class StatusChanged(Event):
    action = "status"

    name: str
    kind: str  # "disqualified", "resigned" or "reinstated"

    def sentence(self) -> str:
        return {
            "disqualified": _("%(name)s was disqualified."),
            "resigned": _("%(name)s resigned."),
            "reinstated": _("%(name)s was reinstated."),
        }[self.kind] % {"name": self.name}


@dataclass(frozen=True)
class Substituted(Event):
    action = "substituted"

    name: str  # As on the roster.
    substitute: str

    def sentence(self) -> str:
        return _("%(substitute)s now plays in place of %(name)s.") % vars(self)
