"""Whose private links a host must send again."""

from django.db.models import Exists, OuterRef

from sessions_app.events.seats import LinksReplaced
from sessions_app.models import Hold, SeatLink, Session


def players_with_new_links(session: Session) -> list[str]:
    """The names of those whose link was replaced, and who have their board on no device."""
    if session.is_closed or not session.log.filter(action=LinksReplaced.action).exists():
        return []
    links, holds = (
        SeatLink.objects.filter(seat=OuterRef("seat")),
        Hold.objects.filter(seat=OuterRef("seat")),
    )
    waiting = (
        Exists(links.filter(ended_at=None)),
        Exists(links.exclude(ended_at=None)),
        ~Exists(holds.filter(ended_at=None)),
    )
    entries = session.entries.filter(*waiting, computer=False, paper=False, substitutions=None)
    return [player.name for player in (*entries, *session.substitutions.filter(*waiting))]
