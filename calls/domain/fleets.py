"""One fleet's layout: who may see it, drawing it under the calls, and publishing it (R15)."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

from calls.domain.history import MadeCall
from calls.domain.position import Position
from calls.models import Disclosure
from common.errors import Refused
from fleets.placement import place_fleet
from fleets.ships import Fleet
from sessions_app.domain.change import changing, emit
from sessions_app.domain.events import Event
from sessions_app.domain.grid import Shot, render_grid
from sessions_app.models import Entry, Session


@dataclass(frozen=True)
class FleetPublished(Event):
    action = "published"

    name: str
    seed: int | None

    def sentence(self) -> str:
        return _("%(name)s (Fleet Seed %(seed)s) published their fleet.") % vars(self)


def fleet_of(session: Session, entry: Entry) -> Fleet:
    assert entry.seed is not None
    return place_fleet(bytes(session.game_key), entry.seed)


def hosts_may_see(position: Position, entry: Entry) -> bool:
    """Hosts may see a fleet only once it is out."""
    return position.session.is_locked and position.results.sunk_at(entry.pk) is not None


def disclosed_entries(position: Position) -> set[int]:
    """The fleets that the public may see: none before the close, as an undo could refloat them."""
    if not position.session.is_closed:
        return set()
    published = position.session.disclosures.values_list("entry_id", flat=True)
    return {*position.results.eliminated(), *published}


def shots_on(fleet: Fleet, calls: Sequence[MadeCall], *, numbered: bool = False) -> dict[str, Shot]:
    cells = fleet.cells
    return {
        str(call.coordinate): Shot(
            "hit" if call.coordinate in cells else "miss",
            latest=call is calls[-1],
            text=str(call.number) if numbered and call.coordinate in cells else "",
        )
        for call in calls
    }


def review_of(position: Position, entry: Entry) -> dict[str, Any]:
    """The fleet under the calls up to the one that sank it, its hits numbered."""
    fleet, sunk_at = fleet_of(position.session, entry), position.results.sunk_at(entry.pk)
    calls = position.history.calls[:sunk_at]
    shots = shots_on(fleet, calls, numbered=True)
    # In a short game a fleet goes out with cells that were not hit. They stay hidden until the
    # close, since an undo could bring it back.
    if only_hits := position.format.is_short and not position.session.is_closed:
        shots = {cell: shot for cell, shot in shots.items() if shot.text}
    label = _("Fleet of %(name)s") % {"name": entry.name}
    grid = render_grid(label, ships=() if only_hits else fleet.ships, shots=shots)
    return {"grid": grid, "only_hits": only_hits, "sunk_by": sunk_at and calls[-1]}


def calls_grid(calls: Sequence[MadeCall], *, interactive: bool = False) -> SafeString:
    """The calls alone, with their numbers."""
    shots = {
        str(call.coordinate): Shot("called", latest=call is calls[-1], text=str(call.number))
        for call in calls
    }
    return render_grid(_("Calls"), shots=shots, interactive=interactive)


def publish_fleet(session: Session, entry: Entry) -> None:
    """The player shows their own fleet to everybody. It changes nothing in the game (R15)."""
    with changing(session, even_closed=True) as session:
        if not session.is_closed:
            raise Refused(_("A fleet can be published only after the session is closed."))
        if not session.is_locked:
            raise Refused(_("This session ended before the lock, so there is no fleet to publish."))
        if not session.disclosures.filter(entry=entry).exists():
            Disclosure.objects.create(session=session, entry=entry)
            emit(session, FleetPublished(entry.name, entry.seed))
