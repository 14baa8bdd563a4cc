"""A host hands a seat to a device, by private link or by pairing (R15).

A host could hand a seat to themselves. So each hand-over is in the public log, and the seat's
player finds out because their devices are signed out.
"""

from dataclasses import dataclass
from datetime import timedelta

from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import User
from common.errors import Refused
from common.times import latest_believable
from sessions_app import codes
from sessions_app.domain import seats
from sessions_app.domain.change import changing, emit, require_unclosed
from sessions_app.domain.events import Event
from sessions_app.domain.links import LinkReplaced, seats_out_of_reach
from sessions_app.domain.names import clean_name
from sessions_app.domain.seats import (
    entries_played_from,
    entry_named,
    playing_seat,
    sessions_with_seat,
)
from sessions_app.models import Entry, Hold, Pairing, Seat, SeatLink, Session

PAIRING_LIFETIME = timedelta(minutes=30)
# An expired pairing is kept this long, so that its player and the host can be told that it expired.
_EXPIRED_KEPT = timedelta(days=1)


@dataclass(frozen=True)
class PairingRequested(Event):
    action = "pairing_requested"
    is_public = wakes_phones = False

    name: str

    def sentence(self) -> str:
        return _("A new device asked for the seat of %(name)s.") % {"name": self.name}


@dataclass(frozen=True)
class SeatMoved(Event):
    action = "seat_moved"
    wakes_phones = False

    name: str
    way: str  # "link" or "pairing"

    def sentence(self) -> str:
        return {
            "link": _("The seat of %(name)s was taken with a private link from the host."),
            "pairing": _("The seat of %(name)s was moved to a new device by pairing."),
        }[self.way] % {"name": self.name}


def dead_link_sentence() -> str:
    return _("This link has been used or replaced. Use your rejoin code, or ask the host.")


def redeem_link(device: str, token: str) -> tuple[Session, Seat]:
    """Returns the latest session that the link's seat is in, and the seat.

    A link that works once is a hand-over. A lasting link is the player's own way in for weeks, on
    any number of devices, so using it signs nobody out.
    """
    seat = Seat.objects.filter(links__token=token).first()
    session = seat and sessions_with_seat(seat.pk).last()
    if not seat or not session:
        raise Refused(dead_link_sentence())
    with seats.changing_seat(seat, session) as sessions:
        if seat.holds.filter(device=device, ended_at=None).exists():
            return session, seat
        link = seat.links.filter(token=token, ended_at=None).first()
        if link is None:
            raise Refused(dead_link_sentence())
        event = SeatMoved(seats.name_of(seat, sessions), "link")
        if session.game.has_lasting_links:
            seats.give_hold(seat, device, link)
        else:
            _hand_over(session, seat, device)
        seats.tell_boards(sessions, seat, event)
    return session, seat


def replace_link(session: Session, entry: Entry, by: User) -> None:
    """Revoke a player's private link, sign out whoever came by it, and make a new one."""
    seat = playing_seat(entry)
    with seats.changing_seat(seat, session) as sessions:
        require_unclosed(sessions[sessions.index(session)])
        name = seats.name_of(seat, sessions)
        _require_reach(session, seat, name, by)
        link = seat.links.filter(ended_at=None).first()
        if link is None:
            sentence = _("%(name)s has no link. They can ask for their seat by pairing.")
            raise Refused(sentence % {"name": name})
        SeatLink.objects.filter(pk=link.pk).update(ended_at=timezone.now())
        SeatLink.objects.create(seat=seat)
        if link.holds.exists():
            # Whoever came by the link has seen the rejoin code, and may have used it elsewhere.
            seats.end_holds(seat.holds.all(), Hold.Ending.HANDED_OVER)
            seats.replace_rejoin_code(seat)
        seats.tell_boards(sessions, seat, LinkReplaced(name), by)


def request_pairing(session: Session, device: str, name: str) -> Pairing:
    name = clean_name(name)
    with changing(session) as session:
        entry = entry_to_pair(session, name)
        if entry is None or entry.computer:
            raise Refused(_("Nobody called %(name)s is on the roster.") % {"name": name})
        now = timezone.now()
        session.pairings.filter(expires_at__lte=now - _EXPIRED_KEPT).delete()
        waiting = session.pairings.filter(device=device, expires_at__gt=now).first()
        if waiting and playing_seat(waiting.entry) == playing_seat(entry):
            return waiting
        session.pairings.filter(device=device).delete()
        while session.pairings.filter(number=(number := codes.new_pairing_number())).exists():
            pass
        emit(session, PairingRequested(entry.name))
        return session.pairings.create(
            entry=entry, device=device, number=number, expires_at=now + PAIRING_LIFETIME
        )


def expire_misdated_pairings() -> None:
    """One that was asked for while the clock was ahead would stay good for far too long."""
    now = timezone.now()
    misdated = Pairing.objects.filter(expires_at__gt=latest_believable(now, PAIRING_LIFETIME))
    if misdated.exists():  # On SQLite, even an update of no rows waits for the write lock.
        misdated.update(expires_at=now)


def find_pairing(session: Session, number: str) -> Pairing:
    pairing = session.pairings.filter(number=codes.fold_code(number)).first()
    if pairing is None or session.is_closed:
        raise Refused(_("No device is waiting with that number. Ask the player to read it again."))
    if pairing.has_expired:
        raise Refused(
            _("No device is waiting with that number: it has expired. Ask for a new one.")
        )
    return pairing


def approve_pairing(session: Session, by: User, number: str) -> str:
    """Returns the name of the player whose seat was moved."""
    seat = playing_seat(find_pairing(session, number).entry)
    with seats.changing_seat(seat, session) as sessions:
        # A close, a substitution or another host may have ended the pairing meanwhile.
        session = sessions[sessions.index(session)]
        pairing = find_pairing(session, number)
        name, is_playing = seats.name_of(seat, [session]), entries_played_from(session, [seat.pk])
        _require_reach(session if is_playing else pairing.entry.session, seat, name, by)
        _hand_over(session, seat, pairing.device)
        pairing.entry.pairings.all().delete()
        seats.tell_boards(sessions, seat, SeatMoved(name, "pairing"), by)
        if not is_playing:
            emit(session, SeatMoved(name, "pairing"), by)
        return name


def waiting_pairings(session: Session) -> QuerySet[Pairing]:
    """None in a closed session, where they only wait to be carried to a successor."""
    waiting = session.pairings.filter(expires_at__gt=timezone.now()).select_related("entry")
    return waiting.none() if session.is_closed else waiting


def game_for_pairing(session: Session) -> Session:
    """This session or, if it has been followed, its latest successor."""
    while successor := session.next_session():
        session = successor
    return session


def entry_to_pair(session: Session, name: str) -> Entry | None:
    """On this roster or, for somebody who did not reach the playoff, say, on an earlier one."""
    game: Session | None = session
    while game and not (entry := entry_named(game, name)):
        game = game.predecessor
    return entry if game else None


def _hand_over(session: Session, seat: Seat, device: str) -> None:
    seats.end_holds(seat.holds.exclude(device=device), Hold.Ending.HANDED_OVER)
    seats.replace_rejoin_code(seat)
    seat.links.filter(ended_at=None).update(ended_at=timezone.now())
    if session.game.has_lasting_links:
        SeatLink.objects.create(seat=seat)
    seats.give_hold(seat, device)
    Pairing.objects.filter(entry__seat=seat, entry__substitutions=None).delete()


def _require_reach(session: Session, seat: Seat, name: str, host: User) -> None:
    if not session.is_hosted_by(host) or seat.pk in seats_out_of_reach(session, host):
        sentence = _(
            "The seat of %(name)s is also in a game that you do not host. Only somebody who hosts "
            "both can move it or replace its link."
        )
        raise Refused(sentence % {"name": name})
