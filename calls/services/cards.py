"""Printing paper seats' cards, which shows a host those fleets (R21)."""

from django.utils.translation import gettext as _

from accounts.models import User
from calls.events import CardsPrinted
from calls.queries.cards import batches
from common.errors import Refused
from sessions_app.models import Entry, Session
from sessions_app.queries.seats import printable_entries
from sessions_app.services.change import changing, emit, require_locked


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
