"""Paper seats' cards: which a host may print, and what is on one (R21)."""

from dataclasses import dataclass

from django.core.paginator import Paginator
from django.db.models.functions import Lower
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from accounts.models import User
from calls.domain import on_air
from calls.domain.fleets import fleet_of
from calls.domain.position import Position
from common.errors import Refused
from common.words import list_words
from sessions_app.domain.change import changing, emit, require_locked
from sessions_app.domain.events import Event
from sessions_app.domain.grid import render_grid, ship_name
from sessions_app.domain.seats import printable_entries
from sessions_app.models import Entry, Session

# Fifteen sheets of four. A whole roster on one page would be too much for a browser.
CARDS_A_BATCH = 60


@dataclass(frozen=True)
class Card:
    entry: Entry
    grid: SafeString
    ships: list[tuple[str, str]]  # Each ship's name and its cells.
    claim_words: str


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


def batches(session: Session) -> Paginator[Entry]:
    return Paginator(printable_entries(session).order_by(Lower("name"), "pk"), CARDS_A_BATCH)


def printed_names(session: Session) -> set[str]:
    """Whose cards have been printed. Names cannot change after the lock."""
    printings = session.log.filter(action=CardsPrinted.action).values_list("data", flat=True)
    return {name for data in printings if data for name in data["names"]}


def count_unprinted(position: Position) -> int:
    if not position.roster.has_paper_seats:
        return 0
    names = printable_entries(position.session).values_list("name", flat=True)
    return len(set(names) - printed_names(position.session))


def print_cards(
    session: Session, by: User, *, seed: int | None = None, batch: int | None = None
) -> list[Entry]:
    """Log the printing in public, and return the entries whose fleets this host may now be shown.

    They are the one with this Fleet Seed, or else this batch of all of them.
    """
    with changing(session) as session:
        require_locked(session)
        chosen = printable_entries(session).filter(seed=seed) if seed else None
        entries = list(batches(session).get_page(batch) if chosen is None else chosen)
        if not entries:
            raise Refused(
                _("There is no card to print. Only a paper seat that no device has held gets one.")
            )
        emit(session, CardsPrinted([entry.name for entry in entries]), by)
        return entries


def card_of(session: Session, entry: Entry, label: str = "") -> Card:
    ships = fleet_of(session, entry).ships
    return Card(
        entry,
        render_grid(label or _("Fleet of %(name)s") % {"name": entry.name}, ships=ships),
        [(ship_name(ship.name), " ".join(map(str, ship.cells))) for ship in ships],
        on_air.claim(entry),
    )
