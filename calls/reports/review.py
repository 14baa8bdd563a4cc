"""Rebuilding one fleet and drawing it under the calls, for those who may see it (R15)."""

from collections.abc import Sequence

from django.utils.safestring import SafeString

from calls.queries.position import MadeCall, Position
from fleets.placement import place_fleet
from fleets.ships import Fleet
from sessions_app.models import Entry, Session
from sessions_app.reports.grid import Shot, render_grid


def fleet_of(session: Session, entry: Entry) -> Fleet:
    assert entry.seed is not None
    return place_fleet(bytes(session.game_key), entry.seed)


def disclosed_entries(play: Position) -> set[int]:
    """The fleets that the public may see: none before the close, as an undo could refloat them."""
    if not play.session.is_closed:
        return set()
    published = play.session.disclosures.values_list("entry_id", flat=True)
    return {*play.results.eliminated(), *published}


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


def review_grid(play: Position, entry: Entry) -> SafeString:
    """The fleet under the calls up to the one that sank it, its hits numbered."""
    fleet = fleet_of(play.session, entry)
    calls = play.history.calls[: play.results.sunk_at(entry.pk)]
    shots = shots_on(fleet, calls, numbered=True)
    return render_grid(f"Fleet of {entry.name}", ships=fleet.ships, shots=shots)


def calls_grid(calls: Sequence[MadeCall], *, interactive: bool = False) -> SafeString:
    """The calls alone, with their numbers."""
    shots = {
        str(call.coordinate): Shot("called", latest=call is calls[-1], text=str(call.number))
        for call in calls
    }
    return render_grid("Calls", shots=shots, interactive=interactive)
