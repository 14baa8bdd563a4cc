"""What happens in a game of Salvo. Times are in ISO 8601, and cells are written as 'D4'."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any
from zoneinfo import ZoneInfo

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from common.times import format_time
from common.words import list_words
from sessions_app.events.base import Event


@dataclass(frozen=True)
class RoundOpened(Event):
    action = "round_opened"

    round: int
    shots: int
    deadline: str
    time_zone: str

    def sentence(self) -> str:
        words = _("Round %(round)s is open: %(shots)s shots each, due %(due)s.")
        return words % {**vars(self), "due": _local(self.deadline, self.time_zone)}


@dataclass(frozen=True)
class RoundPublished(Event):
    action = "round_published"

    round: int
    attempt: int  # Above 1 if the round was undone before.
    fired: int
    hits: int
    waves: list[dict[str, Any]]  # As in record.json.
    eliminated: list[str]
    afloat: list[str]
    next_shots: int | None  # None if the round ended the game.
    next_deadline: str | None  # Also None if the next round is one that was undone.

    def sentence(self) -> str:
        totals = {
            "round": self.round,
            "shots": ngettext("%(count)s shot", "%(count)s shots", self.fired)
            % {"count": self.fired},
            "hits": ngettext("%(count)s hit", "%(count)s hits", self.hits) % {"count": self.hits},
        }
        if self.attempt > 1:
            words = _("Round %(round)s was published again: %(shots)s, %(hits)s.") % totals
        else:
            words = _("Round %(round)s was published: %(shots)s, %(hits)s.") % totals
        if self.eliminated:
            words += " " + _("Eliminated: %(names)s.") % {"names": ", ".join(self.eliminated)}
        return words


@dataclass(frozen=True)
class RoundUndone(Event):
    action = "round_undone"

    round: int
    attempt: int
    reason: str

    def sentence(self) -> str:
        return _("Round %(round)s was undone. %(reason)s") % vars(self)


@dataclass(frozen=True)
class OrdersSaved(Event):
    """A player's own orders. No event ever holds the shots that somebody ordered."""

    action = "orders_saved"
    is_public = wakes_phones = False

    round: int
    name: str

    def sentence(self) -> str:
        return _("%(name)s saved orders for round %(round)s.") % vars(self)


@dataclass(frozen=True)
class OrdersLeftAhead(Event):
    action = "orders_ahead"
    is_public = wakes_phones = False

    name: str

    def sentence(self) -> str:
        return _("%(name)s changed their orders for later rounds.") % vars(self)


@dataclass(frozen=True)
class OrdersEntered(Event):
    """It wakes every board, since naming the boards would tell everybody who has sent orders."""

    action = "orders_entered"
    is_public = False

    round: int
    names: list[str]
    withdrawn: bool

    def sentence(self) -> str:
        if self.withdrawn:
            words = _("Orders for round %(round)s were withdrawn for: %(names)s.")
        else:
            words = _("Orders for round %(round)s were entered for: %(names)s.")
        return words % {"round": self.round, "names": ", ".join(self.names)}


@dataclass(frozen=True)
class OrdersCorrected(Event):
    action = "orders_corrected"

    round: int
    names: list[str]

    def sentence(self) -> str:
        words = _("Orders for round %(round)s were corrected for: %(names)s.")
        return words % {"round": self.round, "names": ", ".join(self.names)}


@dataclass(frozen=True)
class DeadlineMoved(Event):
    action = "deadline_moved"

    round: int
    deadline: str
    previous_deadline: str
    time_zone: str

    def sentence(self) -> str:
        words = _("The deadline of round %(round)s is now %(due)s.")
        return words % {"round": self.round, "due": _local(self.deadline, self.time_zone)}


@dataclass(frozen=True)
class ShotsPlanned(Event):
    action = "shots_planned"
    is_public = wakes_phones = False

    round: int
    shots: int

    def sentence(self) -> str:
        return _("Round %(round)s is planned with %(shots)s shots each.") % vars(self)


@dataclass(frozen=True)
class DrawDeclared(Event):
    action = "draw_declared"

    names: list[str]

    def sentence(self) -> str:
        names = list_words(self.names, most=len(self.names))
        return _("A draw was declared between %(names)s.") % {"names": names}


def _local(moment: str, time_zone: str) -> str:
    return format_time(datetime.fromisoformat(moment), ZoneInfo(time_zone))
