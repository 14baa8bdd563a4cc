"""Who plays each entry, and which seats a host may see or move (R15, R21, S11).

A query about a whole roster reads one table, and is given ids in place of a join or a subquery.
After a rush of joins PostgreSQL may still believe that the tables are empty, and would then read
one of them once for every row of the other, which takes minutes.
"""

from collections.abc import Collection

from django.db.models import Q, QuerySet
from django.utils import timezone

from accounts.models import User
from sessions_app.models import Entry, Hold, Pairing, Seat, SeatLink, Session, Substitution
from sessions_app.rules.names import best_match, fold_name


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


def entry_played_from(session: Session, seat_id: int) -> Entry | None:
    """None if the seat is not in this session, or has given way to a substitute."""
    theirs = Q(seat=seat_id) | Q(pk__in=session.substitutions.filter(seat=seat_id).values("entry"))
    entry = session.entries.filter(theirs).first()
    return entry if entry and playing_seat(entry).pk == seat_id else None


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
    seats = dict(session.entries.filter(computer=False).values_list("pk", "seat"))
    seats |= {entry_id: row.seat_id for entry_id, row in substitutes_in(session).items()}
    hidden = seats_out_of_reach(session, host)
    entries = {seat_id: entry_id for entry_id, seat_id in seats.items() if seat_id not in hidden}
    links = working_links(entries.keys()).order_by("-pk")
    return {entries[seat_id]: token for seat_id, token in links.values_list("seat", "token")}


def count_links_withheld(session: Session, host: User) -> int:
    """How many of this session's working links the host may not see."""
    return working_links(seats_out_of_reach(session, host)).count()


def link_works(token: str, device: str) -> bool:
    """A spent link still leads a device that holds its seat to the board."""
    is_seated = Q(seat__holds__device=device, seat__holds__ended_at=None)
    return SeatLink.objects.filter(Q(ended_at=None) | is_seated, token=token).exists()


def printable_entries(session: Session) -> QuerySet[Entry]:
    """Paper seats whose cards a host may print, which are those that no device has held (R21)."""
    paper = session.entries.filter(paper=True)
    holds = Hold.objects.filter(seat__in=list(paper.values_list("seat", flat=True)))
    return paper.exclude(seat__in=list(holds.values_list("seat", flat=True)))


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
