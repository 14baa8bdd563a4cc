"""What the official history has done to one player's fleet. It is for that player alone.

static/js/radio/fate.js works out the same on the phone, so that a call needs no request.
"""

from dataclasses import dataclass

from calls.queries.fleets import fleet_of
from calls.queries.position import Position
from fleets.ships import Fleet
from sessions_app.models import Entry


@dataclass(frozen=True)
class Damage:
    fleet: Fleet
    sunk_ships: frozenset[str]
    last_result: str  # "hit", "miss" or "sunk". Empty before the first call.
    lives_left: int  # In the official game, the cells that have not been hit.
    is_out: bool
    sparings_missed: list[int]


def damage_to(position: Position, entry: Entry) -> Damage | None:
    """None while the fleet is sealed."""
    session = position.session
    if session.sealed and not session.is_locked:
        return None
    fleet = fleet_of(session, entry)
    if not (last := position.history.last):
        return Damage(fleet, frozenset(), "", position.format.lives, False, [])
    called = set(position.history.called)
    sunk = frozenset(ship.name for ship in fleet.ships if called.issuperset(ship.cells))
    struck = next((ship.name for ship in fleet.ships if last.coordinate in ship.cells), None)
    is_out = position.results.sunk_at(entry.pk) is not None
    return Damage(
        fleet=fleet,
        sunk_ships=sunk,
        last_result="miss" if struck is None else "sunk" if struck in sunk else "hit",
        # A fleet that was spared has used all its lives, and goes at its next hit.
        lives_left=0 if is_out else max(position.format.lives - len(called & fleet.cells), 1),
        is_out=is_out,
        sparings_missed=position.sparings_missed(entry.pk),
    )
