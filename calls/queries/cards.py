"""Paper seats whose cards a host may print (R21)."""

from django.core.paginator import Paginator
from django.db.models.functions import Lower

from calls.events import CardsPrinted
from calls.queries.position import Position
from sessions_app.models import Entry, Session
from sessions_app.queries.seats import printable_entries

# Fifteen sheets of four. A whole roster on one page would be too much for a browser.
CARDS_A_BATCH = 60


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
