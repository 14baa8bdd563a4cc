"""What a player's own board tells them: the damage, their fate, and what it speaks.

While a game is played, static/js/radio/board.js works out the same on the phone, so that a call
needs no request. What another game of the night decides, only the server can tell.
"""

import json
from dataclasses import dataclass, replace
from functools import cache

from django.utils.translation import get_language, override
from django.utils.translation import gettext as _

from calls.domain import gunners
from calls.domain.aims import HeldAim, aim_of
from calls.domain.fleets import fleet_of, shots_on
from calls.domain.position import Position
from fleets.ships import SHIP_LENGTHS, Fleet
from sessions_app.domain.grid import Shot, ship_name
from sessions_app.domain.nights import night_of, result_shown_for
from sessions_app.models import Entry, Session


@dataclass(frozen=True)
class Damage:
    sunk_ships: frozenset[str]
    last_result: str  # "hit", "miss" or "sunk". Empty before the first call.
    lives_left: int  # In the official game, the cells that have not been hit.
    is_out: bool
    sparings_missed: list[int]


@dataclass(frozen=True, kw_only=True)
class Fate:
    entrants: int  # In a playoff too, all who played in the night.
    has_won: bool = False
    is_out: bool = False
    place: int | None = None  # A playoff gives none until it has an outcome.
    lasted: int | None = None  # The calls until the fleet went out or won.
    shares_first_place: bool = False
    awaits_playoff: bool = False
    is_decided_elsewhere: bool = False


@dataclass(frozen=True)
class Gunnery:
    """A player's part in a game in which players fire (R23)."""

    aim: HeldAim
    shots: list[gunners.OwnShot]
    latest_shot: gunners.OwnShot | None  # If the last call was theirs.
    is_top_gunner: bool
    honour: gunners.TopGunnersNamed | None
    column: int | None  # Their bit in the feed's sets of players. None before the lock.

    @property
    def score(self) -> int:
        return sum(shot.points for shot in self.shots)

    @property
    def points_by_cell(self) -> str:
        """As JSON."""
        return json.dumps({shot.cell: shot.points for shot in self.shots})


def is_sealed(session: Session) -> bool:
    """Whether its players have yet to see their own fleets."""
    return session.sealed and not session.is_locked


def is_over(position: Position) -> bool:
    session = position.session
    return session.is_closed or (session.is_locked and position.verdict is not None)


def all_stand_alike(position: Position) -> bool:
    """Whether every player has the same damage and fate, and no aim or score."""
    history = position.history
    return not (
        position.format.fire or history.calls or history.status_changes or is_over(position)
    )


def damage_to(position: Position, entry: Entry) -> Damage | None:
    """None while the fleet is sealed."""
    if is_sealed(position.session):
        return None
    if not (last := position.history.last):
        return Damage(frozenset(), "", position.format.lives, False, [])
    fleet = fleet_of(position.session, entry)
    called = set(position.history.called)
    sunk = frozenset(ship.name for ship in fleet.ships if called.issuperset(ship.cells))
    struck = next((ship.name for ship in fleet.ships if last.coordinate in ship.cells), None)
    is_out = position.results.sunk_at(entry.pk) is not None
    return Damage(
        sunk_ships=sunk,
        last_result="miss" if struck is None else "sunk" if struck in sunk else "hit",
        # A fleet that was spared has used all its lives, and goes at its next hit.
        lives_left=0 if is_out else max(position.format.lives - len(called & fleet.cells), 1),
        is_out=is_out,
        sparings_missed=position.sparings_missed(entry.pk),
    )


def fate_of(position: Position, entry: Entry) -> Fate:
    session = position.session
    if session.is_locked and _is_decided_elsewhere(session):
        return replace(_in_the_night(session, entry), lasted=position.results.sunk_at(entry.pk))
    entrants = _entrants(session)
    out_at = position.results.sunk_at(entry.pk) if position.history.calls else None
    if out_at is None or entry.pk in position.out_of_play:
        has_won = session.is_locked and position.winner == entry.pk
        lasted = len(position.history) if has_won else None
        return Fate(entrants=entrants, has_won=has_won, lasted=lasted)
    # A playoff's players outlasted all the others, so their places are those of the night.
    place = position.left_after_each_call[out_at - 1] + 1
    out_together = position.results.eliminated_by(out_at, position.out_of_play)
    return Fate(
        entrants=entrants,
        is_out=True,
        place=None if session.is_playoff and not session.outcome() else place,
        lasted=out_at,
        shares_first_place=place == 1 and len(out_together) > 1,
        awaits_playoff=position.may_hold_playoff,
    )


def gunnery_of(position: Position, entry: Entry) -> Gunnery:
    shots = gunners.shots_of(position, entry.pk)
    return Gunnery(
        aim=aim_of(entry),
        shots=shots,
        latest_shot=shots[-1] if shots and shots[-1].number == len(position.history) else None,
        is_top_gunner=any(top.entry_id == entry.pk for top in gunners.top_gunners(position)),
        honour=gunners.honour(position),
        column=position.roster.index.column_of.get(entry.pk),
    )


def shots_on_board(position: Position, fleet: Fleet) -> dict[str, Shot]:
    """Where players fire, each call also shows how many fleets it hit."""
    shots = shots_on(fleet, position.history.calls)
    for each in gunners.scoreboard_of(position).calls:
        if each.hit:
            cell = str(each.call.coordinate)
            shots[cell] = replace(shots[cell], text=str(len(each.hit)))
    return shots


def fleet_in_words(fleet: Fleet) -> list[str]:
    """One sentence for each ship, with every cell as it is said on the air."""
    language = get_language()
    return [
        f"{ship_name(ship.name)}: {', '.join(cell.spoken_in(language) for cell in ship.cells)}."
        for ship in fleet.ships
    ]


@cache
def phrases_to_speak(language: str) -> str:
    """As JSON. The phone fills in their places, and speaks them whatever the page's language."""
    with override(language):
        return json.dumps(_phrases(), ensure_ascii=False)


def _entrants(session: Session) -> int:
    if not session.is_playoff:
        return session.crowd
    stood = (game for game in night_of(session) if game.ending != Session.Ending.RESTARTED)
    return next(stood, session).crowd


def _is_decided_elsewhere(session: Session) -> bool:
    if session.is_playoff and session.was_called_off:
        return True
    successor = session.next_session()
    return successor is not None and successor.origin == Session.Origin.PLAYOFF


def _in_the_night(session: Session, entry: Entry) -> Fate:
    night = result_shown_for(session)
    placed = night.by_seat.get(entry.seat_id)
    place, has_won = placed.place if placed else None, bool(placed) and placed == night.champion
    return Fate(
        entrants=len(night.players),
        has_won=has_won,
        is_out=place is not None and not has_won,
        place=None if has_won else place,
        shares_first_place=place == 1 and night.is_first_place_shared,
        awaits_playoff=night.is_in_playoff,
        is_decided_elsewhere=True,
    )


def _phrases() -> dict[str, str]:
    return {
        "call": _("Call %(number)s: %(spoken)s."),
        "correction": _("Correction: call %(number)s, %(coordinate)s, is withdrawn."),
        "miss": _("Miss."),
        "hit": _("Hit on your %(ship)s."),
        "sunk": _("Your %(ship)s is sunk."),
        "out": _("Your fleet is sunk."),
        "won": _("You win!"),
        **{name: ship_name(name) for name in SHIP_LENGTHS},
    }
