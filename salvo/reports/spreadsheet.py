"""The moderator's spreadsheet (S9). All of it is secret until the close."""

from collections.abc import Iterator
from datetime import datetime
from itertools import zip_longest
from typing import NamedTuple

from common.web.spreadsheets import Row
from fleets.coordinates import ROW_LETTERS, Coordinate
from salvo.queries.position import Position
from salvo.rules import list_cells

_SHOT_HEADINGS = (
    "Round",
    "Wave",
    "Player",
    "Shot",
    "Cell",
    "Result",
    "Ship of",
    "Sank it",
    "Orders",
)


class ShotRow(NamedTuple):
    round: int
    wave: int | None
    player: str
    place: int
    cell: str
    result: str
    ship_of: str
    sank: str
    source: str


def sheets(state: Position) -> dict[str, list[Row]]:
    return {
        "Ocean": list(_ocean(state)),
        "Players": list(_players(state)),
        "Shots": every_shot(state),
        "Rounds": list(_rounds(state)),
    }


def every_shot(state: Position) -> list[Row]:
    shots = (shot for result in state.game.rounds for shot in shots_of(state, result.number))
    return [_SHOT_HEADINGS, *shots]


def shots_of(state: Position, number: int) -> Iterator[ShotRow]:
    """A round's shots, player by player, those that were never fired included."""
    result = state.game.rounds[number - 1]
    orders = state.orders_behind(state.publications[number - 1])
    before = {shot.cell for each in state.game.rounds[: number - 1] for shot in each.shots}
    for player, volley in result.volleys.items():
        source = "random" if volley.random else orders[player].get_source_display()
        planned = zip_longest(volley.cells, result.fired_by(player))
        for place, (cell, shot) in enumerate(planned, start=1):
            if shot is None:
                yield ShotRow(
                    number, None, state.name(player), place, str(cell), "not fired", "", "", source
                )
                continue
            wave = result.waves[place - 1 if result.one_at_a_time else 0]
            sank = cell not in before and any(
                player in sinking.by and cell in sinking.ship.cells for sinking in wave.sinkings
            )
            yield ShotRow(
                round=number,
                wave=place if result.one_at_a_time else None,
                player=state.name(player),
                place=place,
                cell=str(cell),
                result="hit" if shot.struck else "miss",
                ship_of=state.name(shot.struck) if shot.struck else "",
                sank="yes" if sank else "",
                source=source,
            )


def _ocean(state: Position) -> Iterator[Row]:
    game, fired = state.game, state.game.fired

    def describe(cell: Coordinate) -> str:
        ship = game.ocean.ship_at.get(cell)
        if ship is None:
            return "miss" if cell in fired else ""
        if ship.owner in state.departed:
            return f"{state.name(ship.owner)} (left)"
        damage = " (sunk)" if game.is_sunk(ship) else " (hit)" if cell in game.damage else ""
        return state.name(ship.owner) + damage

    lines = range(game.ocean.size)
    yield ["", *(column + 1 for column in lines)]
    for row in lines:
        yield [ROW_LETTERS[row], *(describe(Coordinate(row, column)) for column in lines)]


def _players(state: Position) -> Iterator[Row]:
    game = state.game
    yield [
        *("Number", "Player", "Status", "Sunk in round", "Ships", "Ships afloat", "Shots fired"),
        *("Hits", "Missed deadlines", "Orders for this round"),
    ]
    for player in game.ocean.players:
        fired = [shot for result in game.rounds for shot in result.fired_by(player)]
        yield [
            player,
            state.name(player),
            state.status(player),
            state.eliminated_in(player),
            "; ".join(list_cells(ship.cells) for ship in game.ocean.ships_of(player)),
            0 if player in state.departed else game.ships_afloat(player),
            len(fired),
            sum(shot.struck is not None for shot in fired),
            sum(each.volleys[player].random for each in game.rounds if player in each.volleys),
            list_cells(state.orders[player].cells) if player in state.orders else "",
        ]


def _rounds(state: Position) -> Iterator[Row]:
    def local(moment: datetime) -> str:
        return f"{moment.astimezone(state.session.zone):%Y-%m-%d %H:%M %Z}"

    yield [
        "Round",
        "Shots each",
        "Deadline",
        "Published",
        "By",
        "Attempt",
        "New hits",
        "Eliminated",
    ]
    for publication, result in zip(state.publications, state.game.rounds, strict=True):
        yield [
            result.number,
            result.allowed,
            local(publication.round.deadline),
            local(publication.created_at),
            str(publication.by or "the clock"),
            publication.attempt,
            len(result.new_hits),
            ", ".join(state.named(result.eliminated)),
        ]
