"""One fleet's layout, and whose layouts hosts and the public may see (R15)."""

from calls.queries.position import Position
from fleets.placement import place_fleet
from fleets.ships import Fleet
from sessions_app.models import Entry, Session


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
