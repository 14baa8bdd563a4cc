"""The moderator's spreadsheet (S9). All of it is secret until the close."""

from collections.abc import Iterable, Iterator
from datetime import datetime

from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from common.times import zone_name
from common.web.spreadsheets import Row
from fleets.coordinates import ROW_LETTERS, Coordinate
from salvo.models import Orders
from salvo.queries.orders import orders_ahead
from salvo.queries.position import Position
from salvo.queries.shots import shots_of, sinkings_in
from salvo.rules import list_cells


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
