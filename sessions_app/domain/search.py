"""The roster as it may be shown to anyone (R15): searched, paged, and without secrets."""

from dataclasses import dataclass

from django.core.paginator import Page, Paginator
from django.db.models import Q, QuerySet

from common.text import clean_line
from fleets.seeds import parse_seed
from sessions_app.domain.outcomes import Statuses
from sessions_app.models import Entry, Session
from sessions_app.rules.names import fold_name

PAGE_SIZE = 50


@dataclass(frozen=True)
class RosterPage:
    query: str
    page: Page[Entry]
    rows: list[tuple[Entry, str]]  # Each entry with its status.


def search(session: Session, query: str) -> QuerySet[Entry]:
    """Entries with that seed, or with that text in their name. An empty query finds them all."""
    folded = fold_name(query)
    matches = Q(folded_name__contains=folded)
    if seed := parse_seed(query):
        matches |= Q(seed=seed)
    return session.entries.filter(matches) if folded else session.entries.all()


def roster_page(session: Session, query: str, number: str | None) -> RosterPage:
    found = search(session, query).order_by("folded_name", "pk")
    page = Paginator(found, PAGE_SIZE).get_page(number)
    statuses = Statuses.of(session)
    return RosterPage(clean_line(query), page, [(entry, statuses[entry.pk]) for entry in page])
