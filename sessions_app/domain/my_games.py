"""The games in which a device holds a seat, without its try-outs."""

from typing import NamedTuple

from sessions_app.domain import lookups
from sessions_app.models import Session

_MOST_CLOSED = 10


class MyGame(NamedTuple):
    session: Session
    names: list[str]  # Those under which the device plays it.


def games_on(device: str) -> list[MyGame]:
    """The unclosed games, the newest first, and then the last game of each other seat."""
    played = lookups.seats_played(device)
    last_games = {each.seat_id: each.session_id for each in reversed(played)}.values()
    theirs = Session.objects.filter(pk__in={each.session_id for each in played})
    theirs = theirs.filter(marked_for_deletion=False, visitor="").with_status().order_by("-pk")
    closed = theirs.filter(pk__in=list(last_games)).exclude(closed_at=None)
    sessions = [*theirs.filter(closed_at=None), *closed[:_MOST_CLOSED]]
    Session.load_parents(sessions)
    return [
        MyGame(session, [each.name for each in played if each.session_id == session.pk])
        for session in sessions
    ]
