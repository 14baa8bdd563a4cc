"""Who fired what, and who sank what. It is all secret until the close."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import zip_longest

from fleets.coordinates import Coordinate
from salvo.queries.position import Position
from salvo.rules import RoundResult, list_cells


@dataclass(frozen=True)
class ShotLine:
    round: int
    wave: int | None  # Only in a round that was played one shot at a time.
    player: int
    place: int  # In the player's orders, from 1.
    cell: str
    result: str  # "hit", "miss" or "not-fired"
    ship_of: str
    sank: bool
    source: str  # An `Orders.Source`, or empty for a random shot.


@dataclass(frozen=True)
class SinkingLine:
    round: int
    owner: str
    cells: str
    by: list[str]


def shots_of(position: Position, number: int) -> Iterator[ShotLine]:
    """A round's shots, player by player, those that were never fired included."""
    result = position.game.rounds[number - 1]
    orders = position.orders_behind(position.publications[number - 1])
    sinking = _sinking_shots(result)
    for player, volley in result.volleys.items():
        planned = zip_longest(volley.cells, result.fired_by(player))
        for place, (cell, shot) in enumerate(planned, start=1):
            wave = place if result.one_at_a_time else 1
            sank = (wave, player, cell) in sinking
            # Random shots can name one cell twice.
            sinking.discard((wave, player, cell))
            yield ShotLine(
                round=number,
                wave=wave if shot and result.one_at_a_time else None,
                player=player,
                place=place,
                cell=str(cell),
                result="not-fired" if shot is None else "hit" if shot.struck else "miss",
                ship_of=position.name(shot.struck) if shot and shot.struck else "",
                sank=sank,
                source="" if volley.random else orders[player].source,
            )


def sinkings_in(position: Position, result: RoundResult) -> list[SinkingLine]:
    return [
        SinkingLine(
            result.number,
            position.name(sinking.ship.owner),
            list_cells(sinking.ship.cells),
            [position.label(player, in_round=result.number) for player in sinking.by],
        )
        for wave in result.waves
        for sinking in wave.sinkings
    ]


def _sinking_shots(result: RoundResult) -> set[tuple[int, int, Coordinate]]:
    """The shot credited with each sinking, as (wave, player, cell).

    It is the wave's first shot at a cell of that ship that had not been hit.
    """
    found, damage = set(), set(result.damage_before)
    for number, wave in enumerate(result.waves, start=1):
        for sinking in wave.sinkings:
            whole = set(sinking.ship.cells) - damage
            shot = next(shot for shot in wave.shots if shot.cell in whole)
            found.add((number, shot.player, shot.cell))
        damage.update(shot.cell for shot in wave.shots if shot.struck)
    return found
