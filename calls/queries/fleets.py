"""One fleet's layout, and whose layouts the public may see (R15)."""

from calls.queries.position import Position
from fleets.placement import place_fleet
from fleets.ships import Fleet
from sessions_app.models import Entry, Session


def fleet_of(session: Session, entry: Entry) -> Fleet:
    assert entry.seed is not None
    return place_fleet(bytes(session.game_key), entry.seed)


def disclosed_entries(play: Position) -> set[int]:
    """The fleets that the public may see: none before the close, as an undo could refloat them."""
    if not play.session.is_closed:
        return set()
    published = play.session.disclosures.values_list("entry_id", flat=True)
    return {*play.results.eliminated(), *published}
