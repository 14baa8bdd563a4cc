"""Joining a game: what a visitor is offered, and registering (R3)."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum, auto

from django.utils.translation import gettext as _

from common.errors import Refused
from common.rows import add_rows
from common.text import clean_line
from common.words import list_words
from sessions_app.domain import lookups
from sessions_app.domain.change import changing, emit
from sessions_app.domain.events import Event
from sessions_app.domain.links import LinkReplaced, replace_links_brought
from sessions_app.domain.lookups import SeatPlayed
from sessions_app.domain.names import NameIsKnown, clean_name, known_player, require_free_name
from sessions_app.domain.nights import night_of
from sessions_app.domain.roster import enter, roster_full_sentence
from sessions_app.domain.seats import end_holds, new_seats, substitutes_in
from sessions_app.models import Entry, Hold, Session, Substitution
from sessions_app.rules.names import best_match, exact_fold, fold_name


class Absence(StrEnum):
    """Why a device that has played has no board in this session."""

    HANDED_OVER = auto()
    SIGNED_OUT_ELSEWHERE = auto()
    REMOVED = auto()
    SUBSTITUTED = auto()
    NOT_IN_PLAYOFF = auto()
    NOT_IN_RESTART = auto()


@dataclass(frozen=True)
class Visitor:
    """One device, as one session knows it."""

    entries: list[Entry] = field(default_factory=list)
    # The names under which it played before, and which are not on this roster yet.
    earlier_names: list[str] = field(default_factory=list)
    absence: Absence | None = None
    absent_name: str = ""
    # The earlier game of this night in which the absent player last had a board.
    last_game: Session | None = None


@dataclass(frozen=True)
class Offer:
    """What the announcement page offers a visitor."""

    players: int
    may_join: bool
    refusal: str  # Why not, if that is news to this visitor.
    name: str  # To fill into the form.
    # Where several people have played on the device, each gets a button and no name is filled in.
    names_to_choose: list[str]


@dataclass(frozen=True)
class Joined(Event):
    action = "joined"
    is_public = wakes_phones = False

    name: str

    def sentence(self) -> str:
        return _("%(name)s joined.") % {"name": self.name}


class Obstacle(StrEnum):
    """Why nobody can join a session."""

    CLOSED = auto()
    LOCKED = auto()
    PLAYOFF = auto()
    NO_HOST = auto()
    DEADLINE = auto()
    NOT_OPEN = auto()
    FULL = auto()


def offer_to(visitor: Visitor, session: Session) -> Offer:
    players = session.crowd if session.is_locked else lookups.count_players(session)
    obstacle = obstacle_to_joining(session, players)
    wants_seat = not visitor.entries or session.shared_devices
    is_news = not visitor.entries and obstacle not in (Obstacle.CLOSED, Obstacle.LOCKED)
    names = visitor.earlier_names
    return Offer(
        players,
        may_join=wants_seat and obstacle is None,
        refusal=obstacle_sentence(obstacle, session) if obstacle and is_news else "",
        name=names[0] if len(names) == 1 else "",
        names_to_choose=names if len(names) > 1 else [],
    )


def seats_to_bring(session: Session, device: str) -> list[SeatPlayed]:
    """The device's seats from the games that this one follows, and from the rest of its series.

    Joining with one of them keeps its rejoin code.
    """
    played = lookups.seats_played(device)
    here = {row.seat_id for row in played if row.session_id == session.pk}
    elsewhere = [row for row in played if row.seat_id not in here]
    if not elsewhere:
        return []
    games = (lookups.earlier_session_ids(session), session.sibling_ids())
    return _latest_of_each([row for ids in games for row in elsewhere if row.session_id in ids])


def seat_brought(session: Session, device: str, name: str) -> int | None:
    """The id of the seat that the device brings from an earlier game if it joins with this name.

    A new name brings none, since the device may be in a new pair of hands.
    """
    theirs = best_match(name, seats_to_bring(session, device), lambda seat: seat.name)
    return theirs.seat_id if theirs else None


def has_changed_hands(session: Session, device: str, seat_id: int) -> bool:
    """Whether somebody else has joined on the device, here or since this seat last played."""
    if lookups.entries_on_device(session, device):
        return True
    last_game = {row.seat_id: row.session_id for row in seats_to_bring(session, device)}
    return max(last_game.values(), default=0) > last_game.get(seat_id, 0)


def twin_number(session: Session, name: str) -> int | None:
    """The `Entry.twin` of a name that folds like one on the roster. None if it must be refused.

    It may join only if both names stood in a game that this one follows (R3).
    """
    alike = Entry.objects.filter(folded_name=fold_name(name))
    here = dict(alike.filter(session=session).values_list("name", "twin"))
    earlier = list(alike.filter(session__in=lookups.earlier_session_ids(session)))
    stood = {exact_fold(entry.name) for entry in earlier} if any(e.twin for e in earlier) else set()
    taken = set(map(exact_fold, here))
    return max(here.values()) + 1 if taken <= stood and exact_fold(name) in stood - taken else None


def visitor_of(session: Session, device: str) -> Visitor:
    if not lookups.has_played(device):
        return Visitor()
    entries = lookups.entries_on_device(session, device)
    names = [row.name for row in seats_to_bring(session, device)]
    if entries:
        return Visitor(entries, names)
    played = lookups.seats_played(device)
    absence, name, last_game = _absence(session, device, played)
    names = names or [row.name for row in played if row.session_id == played[0].session_id]
    return Visitor([], names, absence, name, last_game)


def game_to_watch(session: Session, device: str) -> Session:
    """Where a device with no board here belongs: a player who is out follows the night's games."""
    if not session.is_closed:
        return session
    night = night_of(session)
    earlier = {game.pk for game in night[: night.index(session)]}
    is_out = any(row.session_id in earlier for row in lookups.seats_played(device))
    return night[-1] if is_out else session


def join(
    session: Session,
    device: str,
    name: str,
    *,
    second_player: bool = False,
    same_person: bool = False,
    read: int | None = None,
) -> Entry:
    """Register. A device that already has a seat here gets it back.

    `same_person` answers `NameIsKnown`, and `read` is the version of the announcement that the
    player was shown.
    """
    has_active_host = session.has_active_host
    known = None if same_person else known_player(session, clean_line(name))
    with changing(session, even_closed=True) as session:
        session.has_active_host = has_active_host
        facts = lookups.before_joining(session, device, fold_name(clean_line(name)))
        seated = lookups.entries_on_device(session, device) if facts.device_has_played else []
        if theirs := best_match(name, seated, lambda entry: entry.name):
            return theirs
        brought = seat_brought(session, device, name) if facts.device_has_played else None
        if seated and not (session.shared_devices and (second_player or brought)):
            return _only_player(seated, is_somebody_else=bool(brought))
        name = clean_name(name)
        twin = twin_number(session, name) if facts.name_is_taken else 0
        if twin is None:
            require_free_name(session.entries.all(), name)
        if obstacle := obstacle_to_joining(session, facts.players):
            raise Refused(obstacle_sentence(obstacle, session))
        if read not in (None, session.announcement_version):
            raise Refused(_("The announcement has just changed. Read it again, then join."))
        if brought:
            sign_out_passed_on(session, brought, device)
        elif known:
            raise NameIsKnown(known)
        seat_id = brought or _new_seat(session, device)
        [entry] = enter(
            session, [Entry(name=name, twin=twin or 0, seat_id=seat_id, opened_board=True)]
        )
        session.joins += 1
        emit(session, Joined(name))
        if brought and replace_links_brought(session, [brought]):
            emit(session, LinkReplaced(name))
        return entry


def sign_out_passed_on(session: Session, seat_id: int, device: str) -> None:
    """For a caller that has locked a session, to whose roster this device is bringing the seat.

    The seat's other devices that have changed hands must not get its new board.
    """
    if session.shared_devices:
        return
    others = Hold.objects.filter(seat=seat_id, ended_at=None).exclude(device=device)
    passed_on = [hold.pk for hold in others if has_changed_hands(session, hold.device, seat_id)]
    end_holds(others.filter(pk__in=passed_on), Hold.Ending.OTHER_DEVICE)


def obstacle_to_joining(session: Session, players: int) -> Obstacle | None:
    obstacles = {
        Obstacle.CLOSED: session.is_closed,
        Obstacle.LOCKED: session.is_locked,
        Obstacle.PLAYOFF: session.is_playoff,
        Obstacle.NO_HOST: not session.has_active_host,
        Obstacle.DEADLINE: session.deadline_has_passed,
        Obstacle.NOT_OPEN: not session.registration_open,
        Obstacle.FULL: players >= session.roster_limit,
    }
    return next((obstacle for obstacle, stands in obstacles.items() if stands), None)


def obstacle_sentence(obstacle: Obstacle, session: Session) -> str:
    return {
        Obstacle.CLOSED: _("This session is closed."),
        Obstacle.LOCKED: _("Registration is over: the roster is locked. You can still watch."),
        Obstacle.PLAYOFF: _("This is a playoff, so nobody new can join it."),
        Obstacle.NO_HOST: _("Registration is closed: this game has no host to run it."),
        Obstacle.DEADLINE: _("Registration is closed: its deadline has passed."),
        Obstacle.NOT_OPEN: _("Registration is closed for now."),
        Obstacle.FULL: roster_full_sentence(session),
    }[obstacle]


def _absence(
    session: Session, device: str, played: list[SeatPlayed]
) -> tuple[Absence | None, str, Session | None]:
    if here := [row for row in played if row.session_id == session.pk]:
        return Absence.SUBSTITUTED, here[0].name, None
    if removal := session.removals.filter(device=device).last():
        return Absence.REMOVED, removal.name, None
    if lost := _lost_seat(session, device):
        return *lost, None
    if played and session.origin in (Session.Origin.PLAYOFF, Session.Origin.RESTART):
        night = {game.pk: game for game in night_of(session) if game.pk < session.pk}
        if row := next((row for row in played if row.session_id in night), None):
            why = Absence.NOT_IN_PLAYOFF if session.is_playoff else Absence.NOT_IN_RESTART
            return why, row.name, night[row.session_id]
    return None, "", None


def _lost_seat(session: Session, device: str) -> tuple[Absence, str] | None:
    ended = Hold.objects.filter(device=device, ended_at__isnull=False)
    endings = dict(ended.exclude(ending=Hold.Ending.THIS_DEVICE).values_list("seat", "ending"))
    if not endings:
        return None
    players: list[Entry | Substitution] = [*session.entries.filter(seat__in=endings)]
    for player in players + list(substitutes_in(session).values()):
        if endings.get(player.seat_id) == Hold.Ending.OTHER_DEVICE:
            return Absence.SIGNED_OUT_ELSEWHERE, player.name
        if player.seat_id in endings:
            return Absence.HANDED_OVER, player.name
    return None


def _latest_of_each(played: list[SeatPlayed]) -> list[SeatPlayed]:
    """One row for each seat. Of seats that have the same name, only the latest is kept."""
    by_seat: dict[int, SeatPlayed] = {}
    for row in sorted(played, key=lambda row: -row.session_id):
        by_seat.setdefault(row.seat_id, row)
    by_name: dict[str, SeatPlayed] = {}
    for row in by_seat.values():
        by_name.setdefault(exact_fold(row.name), row)
    return list(by_name.values())


def _only_player(seated: Sequence[Entry], *, is_somebody_else: bool) -> Entry:
    """Whose board to open when a device that plays here gives a name that is not on it."""
    if is_somebody_else or len(seated) > 1:
        sentence = _(
            "This device already plays here as %(names)s. To join too, use another device, or ask "
            "the host to allow a second player on one."
        )
        raise Refused(sentence % {"names": list_words([entry.name for entry in seated])})
    return seated[0]


def _new_seat(session: Session, device: str) -> int:
    [seat] = new_seats(session, 1)
    add_rows(Hold, [Hold(seat=seat, device=device)])
    return seat.pk
