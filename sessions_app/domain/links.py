"""Private links: which a host may see, using one, and replacing those that were seen (R15).

Devices that already hold the seats stay signed in, and rejoin codes stay as they are.
"""

from collections.abc import Callable, Collection
from dataclasses import dataclass

from django.db import connection
from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import User
from sessions_app.domain.change import emit
from sessions_app.domain.events import Event
from sessions_app.domain.seats import games_of, players_in, seats_in
from sessions_app.models import Hold, SeatLink, Session

_PAIRING_OR_NEW_LINKS = """
    SELECT EXISTS (SELECT 1 FROM sessions_app_pairing WHERE session_id = %s AND expires_at > %s)
      OR EXISTS (SELECT 1 FROM sessions_app_logentry WHERE session_id = %s AND action = %s)
"""


@dataclass(frozen=True)
class LinkReplaced(Event):
    action = "link_replaced"
    wakes_phones = False

    name: str

    def sentence(self) -> str:
        return _("The private link of %(name)s was replaced.") % {"name": self.name}


@dataclass(frozen=True)
class LinksReplaced(Event):
    action = "links_replaced"
    wakes_phones = False

    host: str

    def sentence(self) -> str:
        return _("The private links that %(host)s could have seen were replaced.") % vars(self)


def working_links(seat_ids: Collection[int]) -> QuerySet[SeatLink]:
    return SeatLink.objects.filter(ended_at=None, seat__in=seat_ids)


def seats_out_of_reach(session: Session, host: User) -> set[int]:
    """The ids of this session's seats whose links the host may not see, nor move the seats.

    A seat opens its player's board in every game that it is in. So the host must also host each
    of those that is not closed, and each later one, which a rematch may still follow.
    """
    hosted = Session.objects.hosted_by(host).values("pk")
    others = Session.objects.filter(Q(closed_at=None) | Q(pk__gt=session.pk)).exclude(pk__in=hosted)
    other_ids = set(others.values_list("pk", flat=True))
    return {seat_id for seat_id, game in games_of(seats_in(session)) if game in other_ids}


def links_for(session: Session, host: User) -> dict[int, str]:
    """The token of each working link that this host may see, by entry id, the newest first."""
    players, hidden = players_in(session, computer=False), seats_out_of_reach(session, host)
    entries = {seat: entry for entry, (seat, _name) in players.items() if seat not in hidden}
    links = working_links(entries.keys()).order_by("-pk")
    return {entries[seat_id]: token for seat_id, token in links.values_list("seat", "token")}


def count_links_withheld(session: Session, host: User) -> int:
    """How many of this session's working links the host may not see."""
    return working_links(seats_out_of_reach(session, host)).count()


def link_works(token: str, device: str) -> bool:
    """A spent link still leads a device that holds its seat to the board."""
    is_seated = Q(seat__holds__device=device, seat__holds__ended_at=None)
    return SeatLink.objects.filter(Q(ended_at=None) | is_seated, token=token).exists()


def seats_may_need_host(session: Session) -> bool:
    """Whether a pairing waits, or links were ever replaced. The answer to every call asks."""
    now = connection.ops.adapt_datetimefield_value(timezone.now())
    with connection.cursor() as cursor:
        cursor.execute(_PAIRING_OR_NEW_LINKS, [session.pk, now, session.pk, LinksReplaced.action])
        return bool(cursor.fetchone()[0])


def players_with_new_links(session: Session) -> list[str]:
    """The names of those whose link was replaced, and who have their board on no device."""
    if session.is_closed or not session.log.filter(action=LinksReplaced.action).exists():
        return []
    players = players_in(session, computer=False, paper=False)
    seat_ids = {seat for seat, _name in players.values()}
    # One table a query: with stale statistics, PostgreSQL takes minutes to join them for a crowd.
    seat_ids -= set(
        Hold.objects.filter(seat__in=seat_ids, ended_at=None).values_list("seat", flat=True)
    )
    ended = SeatLink.objects.filter(seat__in=seat_ids).exclude(ended_at=None)
    replaced = working_links(set(ended.values_list("seat", flat=True)))
    waiting = set(replaced.values_list("seat", flat=True))
    return [name for seat, name in players.values() if seat in waiting]


def replace_links_seen_by(session: Session, host: User, by: User | None) -> None:
    """For a caller that has locked the session and removed a host."""
    if _replace(seats_in(session)):
        emit(session, LinksReplaced(str(host)), by)


def replace_links_brought(session: Session, seat_ids: Collection[int]) -> list[User]:
    """For a caller that has locked the session and put seats from other games on its roster.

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
