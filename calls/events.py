"""What the radio game writes to the log. All of it is public."""

from dataclasses import dataclass

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from calls.rules.commentary import Commentary
from common.words import list_words, number
from sessions_app.events.base import Event


@dataclass(frozen=True)
class Called(Event, Commentary):
    """It is the call's commentary too, which `calls.reports.commentary` puts into words."""

    action = "called"

    number: int
    coordinate: str
    source: str  # "chosen", "recommended" or "random"

    def sentence(self) -> str:
        return {
            "chosen": _("Call %(number)s, %(coordinate)s, chosen."),
            "recommended": _("Call %(number)s, %(coordinate)s, recommended."),
            "random": _("Call %(number)s, %(coordinate)s, drawn at random."),
        }[self.source] % vars(self)


@dataclass(frozen=True)
class Undone(Event):
    action = "undone"

    number: int
    coordinate: str
    eliminations_reversed: int

    def sentence(self) -> str:
        words = _("Call %(number)s, %(coordinate)s, was undone.") % vars(self)
        if not self.eliminations_reversed:
            return words
        reverses = ngettext(
            "That reverses %(count)s verified elimination.",
            "That reverses %(count)s verified eliminations.",
            self.eliminations_reversed,
        ) % {"count": number(self.eliminations_reversed)}
        return f"{words} {reverses}"


@dataclass(frozen=True)
class Claimed(Event):
    action = "claimed"
    wakes_phones = False

    name: str
    seed: int | None

    def sentence(self) -> str:
        return _("%(name)s (Fleet Seed %(seed)s) claimed to be sunk.") % vars(self)


@dataclass(frozen=True)
class Verified(Event):
    action = "verified"

    name: str
    seed: int | None
    # The call that eliminated the fleet.
    number: int
    coordinate: str

    def sentence(self) -> str:
        return _(
            "%(name)s (Fleet Seed %(seed)s) is verified: sunk by call %(number)s, %(coordinate)s."
        ) % vars(self)


@dataclass(frozen=True)
class VerifiedAll(Event):
    action = "verified_all"

    names: list[str]  # The first few.
    count: int

    def sentence(self) -> str:
        return ngettext(
            "%(count)s fleet is verified as out: %(names)s.",
            "%(count)s fleets are verified as out: %(names)s.",
            self.count,
        ) % {"count": number(self.count), "names": list_words(self.names, total=self.count)}


@dataclass(frozen=True)
class FoundAfloat(Event):
    action = "still_afloat"
    wakes_phones = False

    name: str
    seed: int | None

    def sentence(self) -> str:
        return _("%(name)s (Fleet Seed %(seed)s) was checked: still afloat.") % vars(self)


@dataclass(frozen=True)
class FleetPublished(Event):
    action = "published"

    name: str
    seed: int | None

    def sentence(self) -> str:
        return _("%(name)s (Fleet Seed %(seed)s) published their fleet.") % vars(self)


@dataclass(frozen=True)
class CardsPrinted(Event):
    """A host opened paper seats' cards, and so has seen those fleets (R21)."""

    action = "cards_printed"
    wakes_phones = False

    names: list[str]

    def sentence(self) -> str:
        return ngettext(
            "The card of %(names)s was printed, so a host has seen that fleet.",
            "The cards of %(names)s were printed, so a host has seen those fleets.",
            len(self.names),
        ) % {"names": list_words(self.names, most=len(self.names))}
