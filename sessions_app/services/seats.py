"""Getting a seat onto another device: by rejoin code, private link or pairing (R15)."""

from datetime import timedelta

from django.db.models import QuerySet
from django.utils import timezone

from accounts.models import User
from common.errors import Refused
from sessions_app import codes
from sessions_app.events.seats import LinkReplaced, PairingRequested, SeatMoved
from sessions_app.models import Entry, Hold, Pairing, Seat, SeatLink, Session
from sessions_app.rules.names import clean_name, fold_name
from sessions_app.services.change import changing, emit

PAIRING_LIFETIME = timedelta(minutes=30)

_WRONG_CODE = "That is not a rejoin code. Look under Help on the device that has your board."
_DEAD_LINK = "This link has been used or replaced. Use your rejoin code, or ask the host."


def give_hold(seat: Seat, device: str, link: SeatLink | None = None) -> None:
    Hold.objects.bulk_create(
        [Hold(seat=seat, device=device, link=link)],
        update_conflicts=True,
        unique_fields=["device", "seat"],
        update_fields=["taken_at", "ended_at", "link"],
    )


def rejoin(session: Session, device: str, typed_code: str) -> Entry:
    """Add this device to a seat. Its other devices stay signed in: the player asked, not a host."""
    seats = Seat.objects.filter(rejoin_code=codes.normalize(typed_code))
    entry = _latest_entry(seats, _WRONG_CODE)
    with changing(entry.session, even_closed=True):
        # A hand-over may have replaced the code while this waited for the session.
        give_hold(_latest_entry(seats, _WRONG_CODE).seat, device)
    return session.entries.filter(seat=entry.seat_id).first() or entry


def redeem_link(device: str, token: str) -> Entry:
    entry = _latest_entry(Seat.objects.filter(links__token=token), _DEAD_LINK)
    with changing(entry.session, even_closed=True) as session:
        if entry.seat.holds.filter(device=device, ended_at=None).exists():
            return entry
        link = entry.seat.links.filter(token=token, ended_at=None).first()
        if link is None:
            raise Refused(_DEAD_LINK)
        if session.game.has_lasting_links:
            give_hold(entry.seat, device, link)
            emit(session, SeatMoved(entry.name, "link"))
        else:
            _hand_over(session, entry, device, "link", by=None)
        return entry


def replace_link(session: Session, entry: Entry, by: User) -> None:
    """Revoke a player's private link, sign out whoever came by it, and make a new one."""
    with changing(session) as session:
        link = entry.seat.links.filter(ended_at=None).first()
        if link is None:
            raise Refused(f"{entry.name} has no link. They can ask for their seat by pairing.")
        now = timezone.now()
        SeatLink.objects.filter(pk=link.pk).update(ended_at=now)
        SeatLink.objects.create(seat=entry.seat)
        was_used = link.holds.exists()
        if was_used:
            # Whoever came by the link has seen the rejoin code, and may have used it elsewhere.
            _sign_out(entry.seat, entry.seat.holds.all())
        emit(session, LinkReplaced(entry.name), by, entries=[entry.pk] if was_used else [])


def request_pairing(session: Session, device: str, name: str) -> Pairing:
    name = clean_name(name)
    with changing(session) as session:
        entry = session.entries.filter(folded_name=fold_name(name), computer=False).first()
        if entry is None:
            raise Refused(f"Nobody called {name} is on the roster.")
        session.pairings.filter(expires_at__lte=timezone.now()).delete()
        if waiting := session.pairings.filter(device=device, entry=entry).first():
            return waiting
        session.pairings.filter(device=device).delete()
        while session.pairings.filter(number=(number := codes.new_pairing_number())).exists():
            pass
        emit(session, PairingRequested(entry.name))
        return session.pairings.create(
            entry=entry, device=device, number=number, expires_at=timezone.now() + PAIRING_LIFETIME
        )


def waiting_pairings(session: Session) -> QuerySet[Pairing]:
    return session.pairings.filter(expires_at__gt=timezone.now()).select_related("entry")


def find_pairing(session: Session, number: str) -> Pairing:
    pairing = waiting_pairings(session).filter(number=codes.normalize(number)).first()
    if pairing is None:
        raise Refused("No device is waiting with that number. Ask the player to read it again.")
    return pairing


def approve_pairing(session: Session, by: User, number: str) -> Entry:
    with changing(session) as session:
        pairing = find_pairing(session, number)
        _hand_over(session, pairing.entry, pairing.device, "pairing", by)
        return pairing.entry


def _hand_over(session: Session, entry: Entry, device: str, way: str, by: User | None) -> None:
    """A host could hand a seat to themselves, so it is public and its holder finds out."""
    seat = entry.seat
    _sign_out(seat, seat.holds.exclude(device=device))
    if not session.game.has_lasting_links:
        seat.links.filter(ended_at=None).update(ended_at=timezone.now())
    give_hold(seat, device)
    entry.pairings.all().delete()
    emit(session, SeatMoved(entry.name, way), by, entries=[entry.pk])


def _sign_out(seat: Seat, holds: QuerySet[Hold]) -> None:
    holds.filter(ended_at=None).update(ended_at=timezone.now())
    seat.rejoin_code = codes.new_rejoin_code()
    seat.save()


def _latest_entry(seats: QuerySet[Seat], refusal: str) -> Entry:
    entry = Entry.objects.filter(seat__in=seats).select_related("session", "seat").last()
    if entry is None:
        raise Refused(refusal)
    return entry
