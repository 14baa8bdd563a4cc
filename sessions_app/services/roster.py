"""Who is on the roster, up to the lock (R3, R4)."""

from collections.abc import Sequence
from datetime import datetime

from django.db.models import QuerySet
from django.utils import timezone

from accounts.models import User
from common.english import count_of
from common.errors import Refused
from common.words import SAYABLE
from sessions_app.engines import engine_for
from sessions_app.events.roster import (
    Added,
    BoardOpened,
    FloodCleared,
    Joined,
    Locked,
    Removed,
    Renamed,
)
from sessions_app.models import (
    CommunityRules,
    Entry,
    RetiredSeed,
    Seat,
    SeatLink,
    Session,
)
from sessions_app.models.community import GAME_RULES_VERSION
from sessions_app.queries import devices
from sessions_app.rules.names import clean_name, fold_name
from sessions_app.services.change import changing, emit, require_unlocked
from sessions_app.services.seats import give_hold


class NameTaken(Refused):
    def __init__(self, name: str) -> None:
        super().__init__(f"{name} is already on the roster.")
        self.name = name


def join(
    session: Session,
    device: str,
    name: str,
    *,
    second_player: bool = False,
    read: int | None = None,
) -> Entry:
    """Register. A device that already has a seat here gets it back, whatever it typed.

    `read` is the version of the announcement that the player was shown.
    """
    with changing(session, even_closed=True) as session:
        held = devices.held_entries(session, device)
        if held and not (second_player and session.shared_devices):
            return next((e for e in held if e.folded_name == fold_name(name)), held[0])
        name = clean_name(name)
        if taken := session.entries.filter(folded_name=fold_name(name)).first():
            if taken in held:
                return taken
            raise NameTaken(taken.name)
        _require_registration(session)
        _require_room(session, 1)
        if read not in (None, session.announcement_version):
            raise Refused("The announcement has just changed. Read it again, then join.")
        seat = _seat_from_predecessor(session, device, name) or _new_seats(session, 1)[0]
        give_hold(seat, device)
        [entry] = enter(session, [Entry(name=name, seat=seat, opened_board=True)])
        emit(session, Joined(name))
        return entry


def add_players(
    session: Session, by: User, names: Sequence[str], *, computer: bool = False
) -> list[Entry]:
    """Add people who asked the host, all of them or none. Each gets a private link."""
    names = [clean_name(name) for name in names]
    with changing(session) as session:
        require_unlocked(session)
        _require_room(session, len(names))
        taken = dict(session.entries.values_list("folded_name", "name"))
        for name in names:
            if (folded := fold_name(name)) in taken:
                raise NameTaken(taken[folded])
            taken[folded] = name
        seats = _new_seats(session, len(names), with_links=not computer)
        entries = [
            Entry(name=name, seat=seat, added_by_organizer=True, computer=computer)
            for name, seat in zip(names, seats, strict=True)
        ]
        emit(session, Added(names[: SAYABLE + 1], len(names)), by)
        return enter(session, entries)


def enter(session: Session, entries: list[Entry]) -> list[Entry]:
    """Save new entries to a session that the caller holds, drawing seeds for those with none."""
    unseeded = [entry for entry in entries if entry.seed is None]
    for entry, seed in zip(
        unseeded, engine_for(session.mode).draw_seeds(session, len(unseeded)), strict=True
    ):
        entry.seed = seed
    community_rules_version = CommunityRules.current_version()
    for entry in entries:
        entry.session = session
        entry.folded_name = fold_name(entry.name)
        entry.game_rules_version = GAME_RULES_VERSION
        entry.community_rules_version = community_rules_version
        entry.announcement_version = session.announcement_version
    return Entry.objects.bulk_create(entries)


def note_board_opened(session: Session, entry: Entry) -> None:
    with changing(session, even_closed=True) as session:
        unopened = session.entries.filter(pk=entry.pk, opened_board=False)
        if not session.is_locked and unopened.update(opened_board=True):
            emit(session, BoardOpened(entry.name))


def rename(session: Session, entry: Entry, name: str, by: User | None = None) -> None:
    """By a host or, without `by`, by the player."""
    name = clean_name(name)
    with changing(session) as session:
        entry = _still_on_roster(session, entry)
        others = session.entries.exclude(pk=entry.pk)
        if taken := others.filter(folded_name=fold_name(name)).first():
            raise NameTaken(taken.name)
        if name == entry.name:
            return
        emit(session, Renamed(entry.name, name), by, entries=[entry.pk] if by else [])
        entry.name, entry.folded_name = name, fold_name(name)
        entry.save()


def remove(session: Session, entry: Entry, by: User | None = None) -> None:
    """By a host or, without `by`, by the player. They may join again."""
    with changing(session) as session:
        entry = _still_on_roster(session, entry)
        emit(session, Removed(entry.name, withdrew=by is None), by, entries=[entry.pk])
        _delete_entries(session, session.entries.filter(pk=entry.pk))


def clear_flood(session: Session, by: User, since: datetime) -> int:
    """Close registration and remove all who registered themselves from that moment on."""
    with changing(session) as session:
        require_unlocked(session)
        flood = session.entries.filter(joined_at__gte=since, added_by_organizer=False)
        removed = _delete_entries(session, flood)
        if not removed and not session.registration_open:
            return 0
        session.registration_open = False
        emit(session, FloodCleared(removed), by, everyone=True)
        return removed


def lock(session: Session, by: User) -> None:
    with changing(session) as session:
        if session.is_locked:
            raise Refused("The roster is already locked.")
        entries, game = list(session.entries.all()), session.game
        if len(entries) < game.min_players:
            raise Refused(
                f"{game.label} needs at least {count_of(game.min_players, 'player')}, "
                f"and the roster has {len(entries) or 'none'}."
            )
        session.locked_at = timezone.now()
        session.fingerprint = engine_for(session.mode).fingerprint(session, entries)
        session.registration_open = False
        session.crowd = len(entries)
        is_dealt = session.sealed or not game.has_seeds
        emit(session, Locked(len(entries), session.fingerprint), by, everyone=is_dealt)
        session.save()
        engine_for(session.mode).on_lock(session, by)


def _require_registration(session: Session) -> None:
    if session.is_closed:
        raise Refused("This session is closed.")
    if session.is_locked:
        raise Refused("Registration is over: the roster is locked. You can still watch.")
    if session.deadline_has_passed:
        raise Refused("Registration is closed: its deadline has passed.")
    if not session.registration_open:
        raise Refused("Registration is closed for now.")


def _require_room(session: Session, newcomers: int) -> None:
    room = session.roster_limit - session.entries.count()
    if room <= 0:
        raise Refused(f"The roster is full: it holds {count_of(session.roster_limit, 'player')}.")
    if newcomers > room:
        raise Refused(
            f"The roster holds {count_of(session.roster_limit, 'player')}, "
            f"so there is room for only {room:,} more."
        )


def _still_on_roster(session: Session, entry: Entry) -> Entry:
    require_unlocked(session)
    fresh = session.entries.filter(pk=entry.pk).first()
    if fresh is None:
        raise Refused(f"{entry.name} is no longer on the roster.")
    return fresh


def _new_seats(session: Session, count: int, *, with_links: bool = False) -> list[Seat]:
    seats = Seat.objects.bulk_create(Seat() for _ in range(count))
    if with_links or session.game.has_lasting_links:
        SeatLink.objects.bulk_create(SeatLink(seat=seat) for seat in seats)
    return seats


def _seat_from_predecessor(session: Session, device: str, name: str) -> Seat | None:
    """A player who joins a rematch keeps their seat, and so their rejoin code."""
    if session.predecessor is None:
        return None
    for entry in devices.held_entries(session.predecessor, device):
        is_theirs = entry.folded_name == fold_name(name) or not session.shared_devices
        if is_theirs and not session.entries.filter(seat=entry.seat_id).exists():
            return entry.seat
    return None


def _delete_entries(session: Session, entries: QuerySet[Entry]) -> int:
    leaving = list(entries.values_list("seat_id", "seed"))
    if session.ever_unsealed:
        RetiredSeed.objects.bulk_create(
            RetiredSeed(session=session, seed=seed) for _, seed in leaving if seed is not None
        )
    entries.delete()
    Seat.objects.filter(pk__in=[seat for seat, _ in leaving], entries=None).delete()
    return len(leaving)
