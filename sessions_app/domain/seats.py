"""Seats: who plays from each, and the devices that hold it (R15, S11).

A query about a whole roster reads one table, and is given ids in place of a join or a subquery.
After a rush of joins PostgreSQL may still believe that the tables are empty, and would then read
one of them once for every row of the other, which takes minutes.
"""

from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass

from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import User
from common.errors import Refused
from common.rows import add_rows
from sessions_app import codes
from sessions_app.domain import lookups
from sessions_app.domain.change import changing, emit
from sessions_app.domain.events import Event
from sessions_app.models import Entry, Hold, Seat, SeatLink, Session, Substitution
from sessions_app.rules.names import best_match, fold_name
from sessions_app.signals import holds_ended


@dataclass(frozen=True)
class DevicesChanged(Event):
    """A player's own doing, so it is not public as a host's hand-over is."""

    action = "devices"
    is_public = False

    name: str
    change: str  # "rejoined", "signed_out" or "others_signed_out"

    def sentence(self) -> str:
        return {
            "rejoined": _("%(name)s used their rejoin code on a new device."),
            "signed_out": _("%(name)s signed out on one device."),
            "others_signed_out": _("%(name)s signed out their other devices."),
        }[self.change] % {"name": self.name}


def substitutes_in(session: Session) -> dict[int, Substitution]:
    """Who now plays each entry that was given to a substitute, by the entry's id."""
    return {row.entry_id: row for row in session.substitutions.all()}


def playing_seat(entry: Entry) -> Seat:
    """The seat of whoever plays this entry now, read afresh."""
    substitution = entry.substitutions.last()
    return Seat.objects.get(pk=(substitution or entry).seat_id)


def player_name(entry: Entry) -> str:
    """The name of whoever plays this entry now."""
    return (entry.substitutions.last() or entry).name


def players_in(session: Session, **which: object) -> dict[int, tuple[int, str]]:
    """By entry id, the seat's id and the name of each substitute, and of these other entries."""
    lines = session.entries.filter(**which).values_list("pk", "seat", "name")
    substitutes = session.substitutions.values_list("entry", "seat", "name")
    return {entry: (seat, name) for entry, seat, name in [*lines, *substitutes]}


def entries_played_from(session: Session, seat_ids: Collection[int]) -> dict[int, int]:
    """For each of these seats that plays in this session, the id of its entry."""
    players = players_in(session, seat__in=seat_ids)
    return {seat: entry for entry, (seat, _name) in players.items() if seat in seat_ids}


def entry_named(session: Session, name: str) -> Entry | None:
    """By the roster's name or the substitute's. Where stored names fold alike, the exact one."""
    named = [(row.name, row) for row in session.entries.filter(folded_name=fold_name(name))]
    named += [(row.name, row.entry) for row in substitutes_in(session).values()]
    found = best_match(name, named, lambda pair: pair[0])
    return found[1] if found else None


def sessions_with_seat(seat_id: int) -> QuerySet[Session]:
    """The oldest first."""
    entries = Entry.objects.filter(seat=seat_id).values("session")
    substitutions = Substitution.objects.filter(seat=seat_id).values("session")
    theirs = Q(pk__in=entries) | Q(pk__in=substitutions)
    return Session.objects.filter(theirs, marked_for_deletion=False).order_by("pk")


def seats_in(session: Session) -> set[int]:
    """The ids of the seats on the roster, and of those of substitutes."""
    tables = (session.entries, session.substitutions)
    return {seat_id for rows in tables for seat_id in rows.values_list("seat", flat=True)}


def games_of(seat_ids: Collection[int]) -> set[tuple[int, int]]:
    """A seat's id and a session's id, for each session that each of these seats is in."""
    return {
        pair
        for model in (Entry, Substitution)
        for pair in model.objects.filter(seat__in=seat_ids).values_list("seat", "session")
    }


def printable_entries(session: Session) -> QuerySet[Entry]:
    """Paper seats whose cards a host may print, which are those that no device has held (R21)."""
    paper = session.entries.filter(paper=True)
    holds = Hold.objects.filter(seat__in=list(paper.values_list("seat", flat=True)))
    return paper.exclude(seat__in=list(holds.values_list("seat", flat=True)))


def new_seats(session: Session, count: int, *, with_links: bool = False) -> list[Seat]:
    seats = add_rows(Seat, [Seat() for _seat in range(count)])
    if with_links or session.game.has_lasting_links:
        SeatLink.objects.bulk_create(SeatLink(seat=seat) for seat in seats)
    return seats


def delete_unused_seats(seat_ids: Collection[int]) -> None:
    """Delete those of these seats that are no longer in any session."""
    in_use = {seat_id for seat_id, _game in games_of(seat_ids)}
    Seat.objects.filter(pk__in=set(seat_ids) - in_use).delete()


def give_hold(
    seat: Seat, device: str, link: SeatLink | None = None, *, just_rejoined: bool = False
) -> None:
    Hold.objects.bulk_create(
        [Hold(seat=seat, device=device, link=link, just_rejoined=just_rejoined)],
        update_conflicts=True,
        unique_fields=["device", "seat"],
        update_fields=["taken_at", "ended_at", "ending", "link", "just_rejoined"],
    )


def rejoin(session: Session | None, device: str, typed_code: str) -> tuple[Session, Seat]:
    """Add this device to a seat. Returns the game that the code is for, and the seat.

    That game is this session if the seat is in it, in one that it follows or in its series,
    and otherwise the seat's latest.
    The seat's other devices stay signed in, since the player asked for this and not a host.
    """
    seat = _seat_with_code(typed_code)
    games = list(sessions_with_seat(seat.pk))
    if not games:
        raise _wrong_code()
    if session is None or not _leads_to(games, session):
        session = games[-1]
    with changing_seat(seat, session) as sessions:
        # A hand-over may have replaced the code while this waited for the sessions.
        seat = _seat_with_code(typed_code)
        if not seat.holds.filter(device=device, ended_at=None).exists():
            tell_boards(sessions, seat, DevicesChanged(name_of(seat, sessions), "rejoined"))
            give_hold(seat, device, just_rejoined=True)
        else:
            seat.holds.filter(device=device).update(taken_at=timezone.now())
    return session, seat


def sign_out_device(session: Session, entry: Entry, device: str) -> None:
    """The rejoin code stays as it is, since it may be the player's only way back."""
    with changing_seat(entry.seat, session) as sessions:
        if end_holds(entry.seat.holds.filter(device=device), Hold.Ending.THIS_DEVICE):
            name = entry.played_by or entry.name
            tell_boards(sessions, entry.seat, DevicesChanged(name, "signed_out"))


def sign_out_others(session: Session, entry: Entry, device: str) -> None:
    """The other devices may have seen the rejoin code and the link, so both are replaced."""
    seat = entry.seat
    with changing_seat(seat, session) as sessions:
        if not seat.holds.filter(device=device, ended_at=None).update(just_rejoined=False):
            raise Refused(_("This device has been signed out, so it cannot sign out others."))
        end_holds(seat.holds.exclude(device=device), Hold.Ending.OTHER_DEVICE)
        replace_rejoin_code(seat)
        if seat.links.filter(ended_at=None).update(ended_at=timezone.now()):
            SeatLink.objects.create(seat=seat)
        name = entry.played_by or entry.name
        tell_boards(sessions, seat, DevicesChanged(name, "others_signed_out"))


def keep_other_devices(entry: Entry, device: str) -> None:
    """Decline the offer, made after a rejoin, to sign the others out."""
    entry.seat.holds.filter(device=device).update(just_rejoined=False)


@contextmanager
def changing_seat(seat: Seat, session: Session) -> Iterator[list[Session]]:
    """Lock this session, and every other that the seat is in and that is not closed.

    They are locked oldest first, as starting a successor does, so that two changes cannot deadlock.
    """
    affected = {session, *sessions_with_seat(seat.pk).filter(closed_at=None)}
    with ExitStack() as locks:
        yield [
            locks.enter_context(changing(each, even_closed=True))
            for each in sorted(affected, key=lambda each: each.pk)
        ]


def tell_boards(sessions: list[Session], seat: Seat, event: Event, by: User | None = None) -> None:
    """Emit the event wherever the seat plays, so that each of its open boards loads afresh."""
    for session in sessions:
        if entries := entries_played_from(session, [seat.pk]).values():
            emit(session, event, by, entries=entries)


def name_of(seat: Seat, sessions: list[Session]) -> str:
    """The seat's name in the latest of these sessions that has it."""
    players: list[Entry | Substitution] = [*seat.entries.all(), *seat.substitutions.all()]
    locked = {session.pk for session in sessions}
    return max(players, key=lambda row: (row.session_id in locked, row.session_id)).name


def end_holds(holds: QuerySet[Hold], ending: Hold.Ending) -> int:
    held = holds.filter(ended_at=None)
    if devices := list(held.values_list("device", flat=True)):
        held.update(ended_at=timezone.now(), ending=ending)
        holds_ended.send(Hold, devices=devices)
    return len(devices)


def replace_rejoin_code(seat: Seat) -> None:
    seat.rejoin_code = codes.new_rejoin_code()
    seat.save()


def _leads_to(games: list[Session], session: Session) -> bool:
    """Whether a seat that has played in these games can be brought to this session."""
    lineage = {session.pk, *lookups.earlier_session_ids(session)}
    return any(game.pk in lineage for game in games) or games[-1].pk in session.sibling_ids()


def _seat_with_code(typed: str) -> Seat:
    seat = Seat.objects.filter(rejoin_code=codes.normalize(typed)).first()
    if seat is None:
        raise _wrong_code()
    return seat


def _wrong_code() -> Refused:
    return Refused(
        _("That is not a rejoin code. Look under Help on the device that has your board.")
    )
