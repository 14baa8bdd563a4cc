"""Who is on the roster, up to the lock, and finding them there (R3, R4)."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from accounts.models import User
from common.errors import Refused
from common.rows import add_rows
from common.words import SAYABLE, list_words, number
from fleets.seeds import parse_seed
from sessions_app.domain import lookups
from sessions_app.domain.change import changing, emit, require_unlocked
from sessions_app.domain.events import Event
from sessions_app.domain.links import LinksReplaced, replace_links_taken_away
from sessions_app.domain.names import (
    NameIsKnown,
    NameTaken,
    clean_name,
    known_player,
    require_free_name,
)
from sessions_app.domain.seats import delete_unused_seats, new_seats
from sessions_app.models import Entry, Hold, Removal, RetiredSeed, Session
from sessions_app.models.community import GAME_RULES_VERSION
from sessions_app.rules.names import fold_name

PAGE_SIZE = 50


@dataclass(frozen=True)
class BoardOpened(Event):
    action = "board_opened"
    is_public = wakes_phones = False

    name: str

    def sentence(self) -> str:
        return _("%(name)s opened their board.") % {"name": self.name}


@dataclass(frozen=True)
class Added(Event):
    action = "added"
    wakes_phones = False

    names: list[str]  # The first few.
    count: int
    paper: bool = False

    def sentence(self) -> str:
        names = list_words(self.names, total=self.count)
        if self.paper:
            return _("Added to the roster, to play on paper: %(names)s.") % {"names": names}
        return _("Added to the roster: %(names)s.") % {"names": names}


@dataclass(frozen=True)
class Renamed(Event):
    action = "renamed"
    is_public = False

    old_name: str
    name: str

    def sentence(self) -> str:
        return _("%(old_name)s is now %(name)s.") % vars(self)


@dataclass(frozen=True)
class Removed(Event):
    action = "removed"
    is_public = False

    name: str
    withdrew: bool

    def sentence(self) -> str:
        words = _("%(name)s withdrew.") if self.withdrew else _("%(name)s was removed.")
        return words % {"name": self.name}


@dataclass(frozen=True)
class FloodCleared(Event):
    action = "flood_cleared"

    removed: int

    def sentence(self) -> str:
        return ngettext(
            "Registration was closed, and %(count)s registration removed.",
            "Registration was closed, and %(count)s registrations removed.",
            self.removed,
        ) % {"count": number(self.removed)}


@dataclass(frozen=True)
class Locked(Event):
    action = "locked"

    players: int
    fingerprint: str

    def sentence(self) -> str:
        return ngettext(
            "The roster was locked with %(count)s player. Fingerprint: %(fingerprint)s",
            "The roster was locked with %(count)s players. Fingerprint: %(fingerprint)s",
            self.players,
        ) % {"count": number(self.players), "fingerprint": self.fingerprint}


def add_players(
    session: Session, by: User, names: Sequence[str], *, computer: bool = False, paper: bool = False
) -> list[Entry]:
    """Add people who asked the host, all of them or none. Each gets a private link.

    With `paper` they play on a card that a host prints, unless they are handed their seat (R21).
    """
    names = [clean_name(name) for name in names]
    with changing(session) as session:
        require_unlocked(session)
        if session.is_playoff:
            raise Refused(_("This is a playoff, so nobody new can join it."))
        if paper:
            session.game.check_paper_seats(session)
        _require_room(session, len(names))
        taken = dict(session.entries.values_list("folded_name", "name"))
        for name in names:
            if (folded := fold_name(name)) in taken:
                raise NameTaken(name, taken[folded])
            taken[folded] = name
        seats = new_seats(session, len(names), with_links=not computer)
        entries = [
            Entry(name=name, seat=seat, added_by_organizer=True, computer=computer, paper=paper)
            for name, seat in zip(names, seats, strict=True)
        ]
        emit(session, Added(names[: SAYABLE + 1], len(names), paper), by)
        return enter(session, entries)


def enter(session: Session, entries: list[Entry]) -> list[Entry]:
    """Save new entries to a session that the caller has locked, drawing any missing seeds."""
    unseeded = [entry for entry in entries if entry.seed is None]
    for entry, seed in zip(unseeded, session.game.draw_seeds(session, len(unseeded)), strict=True):
        entry.seed = seed
    community_rules_version = lookups.community_rules_version()
    twins: Counter[str] = Counter()
    for entry in entries:
        entry.session = session
        entry.folded_name = fold_name(entry.name)
        # Only a roster that is carried over from release 1.0.0 brings names that fold alike.
        entry.twin += twins[entry.folded_name]
        twins[entry.folded_name] += 1
        entry.game_rules_version = GAME_RULES_VERSION
        entry.community_rules_version = community_rules_version
        entry.announcement_version = session.announcement_version
    return add_rows(Entry, entries)


def note_board_opened(session: Session, entry: Entry) -> None:
    with changing(session, even_closed=True) as session:
        unopened = session.entries.filter(pk=entry.pk, opened_board=False)
        if not session.is_locked and unopened.update(opened_board=True):
            emit(session, BoardOpened(entry.name))


def rename(
    session: Session, entry: Entry, name: str, by: User | None = None, *, same_person: bool = False
) -> None:
    """By a host or, without `by`, by the player. `same_person` answers `NameIsKnown`."""
    name = clean_name(name)
    is_own_name = entry.seat.entries.filter(folded_name=fold_name(name)).exists()
    known = None if by or same_person or is_own_name else known_player(session, name)
    with changing(session) as session:
        entry = _still_on_roster(session, entry)
        if name == entry.name:
            return
        require_free_name(session.entries.exclude(pk=entry.pk), name)
        if known:
            raise NameIsKnown(known)
        emit(session, Renamed(entry.name, name), by, entries=[entry.pk])
        entry.name, entry.folded_name, entry.twin = name, fold_name(name), 0
        entry.save()


def remove(session: Session, entry: Entry, by: User | None = None) -> None:
    """By a host or, without `by`, by the player. They may join again."""
    with changing(session) as session:
        entry = _still_on_roster(session, entry)
        emit(session, Removed(entry.name, withdrew=by is None), by, entries=[entry.pk])
        _delete_entries(session, session.entries.filter(pk=entry.pk), by_host=by is not None)


def clear_flood(session: Session, by: User, since: datetime) -> int:
    """Close registration and remove all who registered themselves from that moment on."""
    with changing(session) as session:
        require_unlocked(session)
        if session.is_playoff:
            raise Refused(_("This is a playoff, so nobody new can join it."))
        flood = session.entries.filter(joined_at__gte=since, added_by_organizer=False)
        removed = _delete_entries(session, flood, by_host=True)
        if not removed and not session.registration_open:
            return 0
        session.registration_open = False
        emit(session, FloodCleared(removed), by, everyone=True)
        return removed


def remove_again(session: Session, entries: QuerySet[Entry]) -> None:
    """For a restore that has locked the session: these players had left since the backup."""
    for name in entries.values_list("name", flat=True):
        emit(session, Removed(name, withdrew=False), everyone=True)
    _delete_entries(session, entries, by_host=True)


def lock(session: Session, by: User | None) -> None:
    with changing(session) as session:
        if session.is_locked:
            raise Refused(_("The roster is already locked."))
        entries, game = list(session.entries.all()), session.game
        if len(entries) < game.min_players:
            raise Refused(_too_few(session, len(entries)))
        session.locked_at = timezone.now()
        session.fingerprint = session.game.fingerprint(session, entries)
        session.registration_open = False
        session.crowd, session.halt = len(entries), ""
        is_dealt = game.deals_at_lock(session)
        emit(session, Locked(len(entries), session.fingerprint), by, everyone=is_dealt)
        session.save()
        session.game.on_lock(session, by)


def roster_full_sentence(session: Session) -> str:
    return ngettext(
        "The roster is full: it holds %(count)s player.",
        "The roster is full: it holds %(count)s players.",
        session.roster_limit,
    ) % {"count": number(session.roster_limit)}


def search(session: Session, query: str) -> QuerySet[Entry]:
    """Entries with that seed, or with that text in their name. An empty query finds them all."""
    folded = fold_name(query)
    matches = Q(folded_name__contains=folded)
    if seed := parse_seed(query):
        matches |= Q(seed=seed)
    return session.entries.filter(matches) if folded else session.entries.all()


def _too_few(session: Session, players: int) -> str:
    least = session.game.min_players
    if players:
        sentence = ngettext(
            "%(game)s needs at least %(least)s player, and the roster has %(players)s.",
            "%(game)s needs at least %(least)s players, and the roster has %(players)s.",
            least,
        )
    else:
        sentence = ngettext(
            "%(game)s needs at least %(least)s player, and the roster has none.",
            "%(game)s needs at least %(least)s players, and the roster has none.",
            least,
        )
    return sentence % {"game": session.game.label, "least": least, "players": players}


def _require_room(session: Session, newcomers: int) -> None:
    limit = session.roster_limit
    room = limit - session.entries.count()
    if room <= 0:
        raise Refused(roster_full_sentence(session))
    if newcomers > room:
        sentence = ngettext(
            "The roster holds %(limit)s player, so there is room for only %(room)s more.",
            "The roster holds %(limit)s players, so there is room for only %(room)s more.",
            limit,
        )
        raise Refused(sentence % {"limit": number(limit), "room": number(room)})


def _still_on_roster(session: Session, entry: Entry) -> Entry:
    require_unlocked(session)
    fresh = session.entries.filter(pk=entry.pk).first()
    if fresh is None:
        raise Refused(_("%(name)s is no longer on the roster.") % {"name": entry.name})
    return fresh


def _delete_entries(session: Session, entries: QuerySet[Entry], *, by_host: bool) -> int:
    """No query here joins two tables: after a flood, PostgreSQL could take minutes over that."""
    leaving = {entry.seat_id: entry for entry in entries}
    if session.ever_unsealed:
        RetiredSeed.objects.bulk_create(
            RetiredSeed(session=session, seed=entry.seed)
            for entry in leaving.values()
            if entry.seed is not None
        )
    holds = list(Hold.objects.filter(seat__in=leaving.keys(), ended_at=None))
    session.removals.filter(device__in={hold.device for hold in holds}).delete()
    if by_host:
        Removal.objects.bulk_create(
            Removal(session=session, device=hold.device, name=leaving[hold.seat_id].name)
            for hold in holds
        )
    entries.delete()
    delete_unused_seats(leaving.keys())
    for host in replace_links_taken_away(session, leaving.keys()):
        emit(session, LinksReplaced(str(host)))
    return len(leaving)
