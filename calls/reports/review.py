"""Rebuilding one fleet and drawing it under the calls, for those who may see it (R15)."""

from collections.abc import Sequence

from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

from calls.queries.fleets import fleet_of
from calls.queries.history import MadeCall
from calls.queries.position import Position
from fleets.ships import Fleet
from sessions_app.models import Entry
from sessions_app.reports.grid import Shot, render_grid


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


def review_grid(position: Position, entry: Entry) -> SafeString:
    """The fleet under the calls up to the one that sank it, its hits numbered."""
    fleet = fleet_of(position.session, entry)
    calls = position.history.calls[: position.results.sunk_at(entry.pk)]
    shots = shots_on(fleet, calls, numbered=True)
    label = _("Fleet of %(name)s") % {"name": entry.name}
    if shows_only_hits(position):
        return render_grid(label, shots={cell: s for cell, s in shots.items() if s.text})
    return render_grid(label, ships=fleet.ships, shots=shots)


def shows_only_hits(position: Position) -> bool:
    """Whether to hide the cells of a fleet that were not hit.

    In a short game a fleet goes out with some left, and until the close an undo could bring it
    back.
    """
    return position.format.is_short and not position.session.is_closed


def calls_grid(calls: Sequence[MadeCall], *, interactive: bool = False) -> SafeString:
    """The calls alone, with their numbers."""
    shots = {
        str(call.coordinate): Shot("called", latest=call is calls[-1], text=str(call.number))
        for call in calls
    }
    return render_grid(_("Calls"), shots=shots, interactive=interactive)
