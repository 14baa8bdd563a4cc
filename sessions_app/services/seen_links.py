"""Replacing private links that a host has seen and may no longer use (R15).

Devices that already hold the seats stay signed in, and rejoin codes stay as they are.
"""

from collections.abc import Callable, Collection

from django.db.models import Q
from django.utils import timezone

from accounts.models import User
from sessions_app.events.seats import LinksReplaced
from sessions_app.models import Hold, SeatLink, Session
from sessions_app.queries.seats import games_of, seats_in, working_links
from sessions_app.services.change import emit


def replace_links_seen_by(session: Session, host: User, by: User | None) -> None:
    """For a service that has locked the session and removed a host."""
    if _replace(seats_in(session)):
        emit(session, LinksReplaced(str(host)), by)


def replace_links_brought(session: Session, seat_ids: Collection[int]) -> list[User]:
    """For a service that has locked the session and put seats from other games on its roster.

    A host of a seat's last game could see its link, which now opens a board in this game too.
    Returns those of them who do not host this game, and whose links are therefore replaced.
    """
    return _replace_if_seen(session, seat_ids, lambda here, there: there - here)


def replace_links_taken_away(session: Session, seat_ids: Collection[int]) -> list[User]:
    """Replace the links of seats that leave this roster, and return the hosts who lose them.

    Such a link still opens the board of the seat's last game, so only that game's hosts may keep
    it.
    """
    return _replace_if_seen(session, seat_ids, lambda here, there: here - there)


def _replace_if_seen(
    session: Session,
    seat_ids: Collection[int],
    left_out: Callable[[set[User], set[User]], set[User]],
) -> list[User]:
    """Replace the links that some host has seen and may no longer use, and return those hosts.

    `left_out` picks them, given this game's hosts and the hosts of the seat's last game.
    """
    linked = list(working_links(seat_ids).values_list("seat", flat=True))
    if not linked:
        return []
    here = _active_hosts(session.pk)
    outsiders: set[User] = set()
    for last_game, its_seats in _by_last_game(linked, other_than=session).items():
        if hosts := left_out(here, _active_hosts(last_game)):
            _replace(its_seats)
            outsiders |= hosts
    return sorted(outsiders, key=lambda host: host.pk)


def _by_last_game(seat_ids: Collection[int], other_than: Session) -> dict[int, list[int]]:
    """The seats' ids, by the id of the latest session that each is in."""
    last_game = {seat: game for seat, game in sorted(games_of(seat_ids)) if game != other_than.pk}
    grouped: dict[int, list[int]] = {}
    for seat_id, session_id in last_game.items():
        grouped.setdefault(session_id, []).append(seat_id)
    return grouped


def _active_hosts(session_id: int) -> set[User]:
    session = Session.objects.filter(pk=session_id)
    hosts = Q(pk__in=session.values("organizer")) | Q(pk__in=session.values("cohosts"))
    return set(User.objects.filter(hosts, is_active=True))


def _replace(seat_ids: Collection[int]) -> bool:
    """Replace the working links of these seats. Returns whether there were any."""
    links = working_links(seat_ids)
    old = dict(links.values_list("pk", "seat"))
    links.update(ended_at=timezone.now())
    made = SeatLink.objects.bulk_create(SeatLink(seat_id=seat_id) for seat_id in old.values())
    new = {link.seat_id: link for link in made}
    # Point those who came by an old link at the new one, so that replacing it still signs them out.
    came_by_link = list(Hold.objects.filter(link__in=old.keys()))
    for hold in came_by_link:
        hold.link = new[hold.seat_id]
    Hold.objects.bulk_update(came_by_link, ["link"], batch_size=500)
    return bool(old)
