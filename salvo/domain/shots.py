"""Who fired and sank what, and the moderator's spreadsheet (S9). Secret until the close."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from itertools import zip_longest

from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from common.spreadsheets import Row
from common.times import zone_name
from fleets.coordinates import ROW_LETTERS, Coordinate
from salvo.domain.orders.allowed import orders_ahead
from salvo.domain.position import Position
from salvo.models import Orders
from salvo.rules.orders import list_cells
from salvo.rules.results import RoundResult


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


def sheets(position: Position) -> dict[str, Iterable[Row]]:
    return {
        _("Ocean"): _ocean(position),
        _("Players"): _players(position),
        _("Shots"): every_shot(position),
        _("Rounds"): _rounds(position),
    }


def every_shot(position: Position) -> Iterator[Row]:
    """A long game has over 100,000 rows, so the words in them are translated only once."""
    results = {"hit": _("hit"), "miss": _("miss"), "not-fired": _("not fired")}
    sources = {source.value: str(source.label) for source in Orders.Source}
    sources[""] = pgettext("shots", "random")
    yield [
        *(_("Round"), _("Wave"), _("Player"), _("Shot"), _("Cell"), _("Result")),
        *(_("Ship of"), _("Sank it"), _("Orders")),
    ]
    for result in position.game.rounds:
        labels = {player: position.label(player, result.number) for player in result.volleys}
        for shot in shots_of(position, result.number):
            yield [
                shot.round,
                shot.wave,
                labels[shot.player],
                shot.place,
                shot.cell,
                results[shot.result],
                shot.ship_of,
                _("yes") if shot.sank else "",
                sources[shot.source],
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


def _ocean(position: Position) -> Iterator[Row]:
    game = position.game

    def describe(cell: Coordinate) -> str:
        ship = game.ocean.ship_at.get(cell)
        if ship is None or ship.owner in position.departed:
            # A leaver's cells are open water, but a hit that was published there stands.
            return _("hit") if cell in game.damage else _("miss") if cell in game.fired else ""
        name = {"name": position.name(ship.owner)}
        if game.is_sunk(ship):
            return _("%(name)s (sunk)") % name
        return _("%(name)s (hit)") % name if cell in game.damage else name["name"]

    lines = range(game.ocean.size)
    yield ["", *(column + 1 for column in lines)]
    for row in lines:
        yield [ROW_LETTERS[row], *(describe(Coordinate(row, column)) for column in lines)]


def _players(position: Position) -> list[Row]:
    rows = [_player(position, player) for player in position.game.ocean.players]
    return [list(rows[0]), *(list(row.values()) for row in rows)]


def _player(position: Position, player: int) -> dict[str, str | int | None]:
    game = position.game
    fired = [shot for result in game.rounds for shot in result.fired_by(player)]
    volleys = [each.volleys[player] for each in game.rounds if player in each.volleys]
    ships = () if player in position.departed else game.ocean.ships_of(player)
    saved = position.orders.get(player)
    statuses = {
        "active": _("active"),
        "eliminated": _("eliminated"),
        "resigned": _("resigned"),
        "disqualified": _("disqualified"),
    }
    row: dict[str, str | int | None] = {
        _("Number"): player,
        _("Player"): position.name(player),
        _("Status"): statuses[position.status(player)],
        _("Sunk in round"): position.eliminated_in(player),
        _("Ships"): "; ".join(list_cells(ship.cells) for ship in ships),
        _("Ships afloat"): sum(not game.is_sunk(ship) for ship in ships),
        _("Shots fired"): len(fired),
        _("Hits"): sum(shot.struck is not None for shot in fired),
        _("Missed deadlines"): sum(volley.random for volley in volleys),
        _("Orders for this round"): list_cells(saved.cells) if saved else "",
    }
    if position.options.substitutes or position.substitutes:
        row[_("Played by")] = position.substitutes.get(player, "")
    if (position.options.orders_ahead or position.left_ahead) and position.round:
        for number, cells in orders_ahead(position, player).items():
            row[_("Left for round %(round)s") % {"round": number}] = list_cells(cells)
    return row


def _rounds(position: Position) -> Iterator[Row]:
    def local(moment: datetime) -> str:
        there = moment.astimezone(position.session.zone)
        return f"{there:%Y-%m-%d %H:%M} {zone_name(there)}"

    position.load_hosts()
    yield [
        *(_("Round"), _("Shots each"), _("Deadline"), _("Published"), _("By"), _("Attempt")),
        *(_("New hits"), _("Eliminated"), _("Ships sunk"), _("Sinkings announced")),
    ]
    for publication, result in zip(position.publications, position.game.rounds, strict=True):
        sunk = (
            _("%(cells)s of %(owner)s, by %(by)s") % {**vars(each), "by": ", ".join(each.by)}
            for each in sinkings_in(position, result)
        )
        yield [
            result.number,
            result.allowed,
            local(publication.round.deadline),
            local(publication.created_at),
            str(publication.by or _("the clock")),
            publication.attempt,
            len(result.new_hits),
            ", ".join(position.named(result.eliminated)),
            "; ".join(sunk),
            _("yes") if publication.announces_sinkings else "",
        ]
