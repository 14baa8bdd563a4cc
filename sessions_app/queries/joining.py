"""What the announcement page tells one visitor: whether they can join, and what became of them."""

from dataclasses import dataclass, field
from enum import StrEnum, auto

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from common.words import number
from sessions_app import extensions
from sessions_app.models import Entry, Hold, Session, Substitution
from sessions_app.queries import lookups
from sessions_app.queries.lookups import SeatPlayed
from sessions_app.queries.nights import night_of
from sessions_app.queries.seats import substitutes_in
from sessions_app.rules.names import best_match, exact_fold, fold_name


class Obstacle(StrEnum):
    """Why nobody can join a session."""

    CLOSED = auto()
    LOCKED = auto()
    PLAYOFF = auto()
    NO_HOST = auto()
    DEADLINE = auto()
    NOT_OPEN = auto()
    FULL = auto()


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
    if obstacle == Obstacle.FULL:
        return ngettext(
            "The roster is full: it holds %(count)s player.",
            "The roster is full: it holds %(count)s players.",
            session.roster_limit,
        ) % {"count": number(session.roster_limit)}
    return {
        Obstacle.CLOSED: _("This session is closed."),
        Obstacle.LOCKED: _("Registration is over: the roster is locked. You can still watch."),
        Obstacle.PLAYOFF: _("This is a playoff, so nobody new can join it."),
        Obstacle.NO_HOST: _("Registration is closed: this game has no host to run it."),
        Obstacle.DEADLINE: _("Registration is closed: its deadline has passed."),
        Obstacle.NOT_OPEN: _("Registration is closed for now."),
    }[obstacle]


def seats_to_bring(session: Session, device: str) -> list[SeatPlayed]:
    """The device's seats from the games that this one follows, and from the rest of its series.

    Joining with one of them keeps its rejoin code.
    """
    played = lookups.seats_played(device)
    here = {row.seat_id for row in played if row.session_id == session.pk}
    elsewhere = [row for row in played if row.seat_id not in here]
    if not elsewhere:
        return []
    earlier = lookups.earlier_session_ids(session)
    in_series = extensions.entries_in_series(session, device)
    return _latest_of_each(
        [row for row in elsewhere if row.session_id in earlier]
        + [SeatPlayed(e.seat_id, e.name, e.session_id) for e in in_series if e.seat_id not in here]
    )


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
