"""A fleet on paper."""

from dataclasses import dataclass

from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

from calls.queries.fleets import fleet_of
from calls.reports import on_air
from sessions_app.models import Entry, Session
from sessions_app.reports.grid import render_grid, ship_name


@dataclass(frozen=True)
class Card:
    entry: Entry
    grid: SafeString
    ships: list[tuple[str, str]]  # Each ship's name and its cells.
    claim_words: str


def card_of(session: Session, entry: Entry) -> Card:
    ships = fleet_of(session, entry).ships
    return Card(
        entry,
        render_grid(_("Fleet of %(name)s") % {"name": entry.name}, ships=ships),
        [(ship_name(ship.name), " ".join(map(str, ship.cells))) for ship in ships],
        on_air.claim(entry),
    )
