"""Replacing private links that a host has seen and may no longer use (R15).

Devices that already hold the seats stay signed in, and rejoin codes stay as they are.
"""

from collections.abc import Callable

from django.db.models import Q, QuerySet
from django.utils import timezone

from accounts.models import User
from sessions_app.events.seats import LinksReplaced
from sessions_app.models import Entry, Hold, Seat, SeatLink, Session, Substitution
from sessions_app.queries.seats import seats_in
from sessions_app.services.change import emit


def replace_links_seen_by(session: Session, host: User, by: User | None) -> None:
    """For a service that has locked the session and removed a host."""
    if _replace(SeatLink.objects.filter(ended_at=None, seat__in=seats_in(session))):
        emit(session, LinksReplaced(str(host)), by)


def replace_links_brought(session: Session, seats: QuerySet[Seat]) -> list[User]:
    """For a service that has locked the session and put seats from other games on its roster.

    A host of a seat's last game could see its link, which now opens a board in this game too.
    Returns those of them who do not host this game, and whose links are therefore replaced.
    """
    return _replace_if_seen(session, seats, lambda here, there: there - here)


def replace_links_taken_away(session: Session, seats: QuerySet[Seat]) -> list[User]:
    """Replace the links of seats that leave this roster, and return the hosts who lose them.

    Such a link still opens the board of the seat's last game, so only that game's hosts may keep
    it.
    """
    return _replace_if_seen(session, seats, lambda here, there: here - there)


def _replace_if_seen(
    session: Session,
    seats: QuerySet[Seat],
    left_out: Callable[[set[User], set[User]], set[User]],
) -> list[User]:
    """Replace the links that some host has seen and may no longer use, and return those hosts.

    `left_out` picks them, given this game's hosts and the hosts of the seat's last game.
    """
    links = SeatLink.objects.filter(ended_at=None, seat__in=seats)
    if not links.exists():
        return []
    here = _active_hosts(session.pk)
    outsiders: set[User] = set()
    for last_game, seat_ids in _by_last_game(links, other_than=session).items():
        if hosts := left_out(here, _active_hosts(last_game)):
            _replace(links.filter(seat__in=seat_ids))
            outsiders |= hosts
    return sorted(outsiders, key=lambda host: host.pk)


def _by_last_game(links: QuerySet[SeatLink], other_than: Session) -> dict[int, list[int]]:
    """The ids of the links' seats, by the id of the latest session that each is in."""
    last_game: dict[int, int] = {}
    for model in (Entry, Substitution):
        played = model.objects.filter(seat__in=links.values("seat")).exclude(session=other_than)
        for seat_id, session_id in played.values_list("seat", "session"):
            last_game[seat_id] = max(session_id, last_game.get(seat_id, 0))
    grouped: dict[int, list[int]] = {}
    for seat_id, session_id in last_game.items():
        grouped.setdefault(session_id, []).append(seat_id)
    return grouped


def _active_hosts(session_id: int) -> set[User]:
    session = Session.objects.filter(pk=session_id)
    hosts = Q(pk__in=session.values("organizer")) | Q(pk__in=session.values("cohosts"))
    return set(User.objects.filter(hosts, is_active=True))


def _replace(links: QuerySet[SeatLink]) -> bool:
    """Returns whether there were any."""
    seat_ids = list(links.values_list("seat", flat=True))
    came_by_link = list(Hold.objects.filter(link__in=links))
    links.update(ended_at=timezone.now())
    made = SeatLink.objects.bulk_create(SeatLink(seat_id=pk) for pk in seat_ids)
    new = {link.seat_id: link for link in made}
    # Point those who came by an old link at the new one, so that replacing it still signs them out.
    for hold in came_by_link:
        hold.link = new[hold.seat_id]
    Hold.objects.bulk_update(came_by_link, ["link"])
    return bool(seat_ids)
