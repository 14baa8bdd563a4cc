"""Following a session with a restart, a playoff or a rematch (R14)."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from django.utils.translation import gettext as _

from accounts.models import User
from common.errors import Refused
from sessions_app.domain import roster
from sessions_app.domain.change import changing, emit
from sessions_app.domain.creation import carried_over, create_session
from sessions_app.domain.events import Event
from sessions_app.domain.links import LinksReplaced, replace_links_brought
from sessions_app.domain.outcomes import out_of_play
from sessions_app.domain.seats import printable_entries, seats_in, substitutes_in
from sessions_app.models import Entry, Session, StatusChange
from sessions_app.signals import successor_started


class AlreadyFollowed(Refused):
    """The host is led to `successor`, since that is what a second click meant."""

    def __init__(self, successor: Session) -> None:
        sentence = _("This session has already been followed by game %(code)s.")
        super().__init__(sentence % {"code": successor.code})
        self.successor = successor


@dataclass(frozen=True)
class SuccessorStarted(Event):
    action = "successor"

    origin: str  # "restart", "playoff" or "rematch"
    code: str

    def sentence(self) -> str:
        return {
            "restart": _("The restart is game %(code)s."),
            "playoff": _("The playoff is game %(code)s."),
            "rematch": _("The rematch is game %(code)s."),
        }[self.origin] % {"code": self.code}


@dataclass(frozen=True)
class PredecessorNamed(Event):
    action = "predecessor"

    origin: str  # "restart", "playoff" or "rematch"
    code: str

    def sentence(self) -> str:
        return {
            "restart": _("This is the restart of game %(code)s."),
            "playoff": _("This is the playoff of game %(code)s."),
            "rematch": _("This is the rematch of game %(code)s."),
        }[self.origin] % {"code": self.code}


def require_no_successor(session: Session) -> None:
    if successor := session.next_session():
        raise AlreadyFollowed(successor)


def start_successor(
    session: Session,
    by: User | None,
    origin: Session.Origin,
    players: Iterable[Entry],
    **fields: Any,
) -> Session:
    """Follow a closed session that the caller has locked. Players keep their seats and seeds."""
    require_no_successor(session)
    is_restart = origin == Session.Origin.RESTART
    successor = create_session(
        by,
        mode=session.mode,
        organizer=session.organizer,
        practice=session.practice,
        predecessor=session,
        origin=origin,
        is_playoff=origin == Session.Origin.PLAYOFF or (is_restart and session.is_playoff),
        **{**carried_over(session), **fields},
    )
    with changing(successor) as successor:
        roster.enter(successor, _carry(list(players)))
        session.pairings.update(session=successor)
        emit(successor, PredecessorNamed(origin, session.code), by)
        for host in replace_links_brought(successor, seats_in(successor)):
            emit(successor, LinksReplaced(str(host)), by)
    emit(session, SuccessorStarted(origin, successor.code), by)
    successor_started.send(Session, predecessor=session, successor=successor, by=by)
    return successor


def players_to_carry(session: Session, games: Iterable[Session]) -> list[Entry]:
    """This session's roster, without those who were disqualified in any of these games."""
    barred: set[int] = set()
    for game in games:
        out = [
            pk for pk, kind in out_of_play(game).items() if kind == StatusChange.Kind.DISQUALIFIED
        ]
        barred.update(game.entries.filter(pk__in=out).values_list("seat", flat=True))
    return [entry for entry in session.entries.all() if entry.seat_id not in barred]


def _carry(players: list[Entry]) -> list[Entry]:
    """New entries for players of one session. A substitute takes the line in their own name."""
    if not players:
        return []
    source = players[0].session
    substitutes = substitutes_in(source)
    on_paper = set(printable_entries(source).values_list("pk", flat=True))
    entries = []
    for entry in players:
        player = substitutes.get(entry.pk, entry)
        entries.append(
            Entry(
                name=player.name,
                seat_id=player.seat_id,
                seed=entry.seed,
                added_by_organizer=entry.added_by_organizer or player is not entry,
                computer=entry.computer and player is entry,
                paper=entry.pk in on_paper,
            )
        )
    return entries
