"""Finding players on a roster, by what anyone may know of them (R15)."""

from django.db.models import Q, QuerySet

from fleets.seeds import parse_seed
from sessions_app.models import Entry, Session
from sessions_app.rules.names import fold_name

PAGE_SIZE = 50


def search(session: Session, query: str) -> QuerySet[Entry]:
    """Entries with that seed, or with that text in their name. An empty query finds them all."""
    folded = fold_name(query)
    matches = Q(folded_name__contains=folded)
    if seed := parse_seed(query):
        matches |= Q(seed=seed)
    return session.entries.filter(matches) if folded else session.entries.all()
