"""The ocean as a grid for a page, holding only what its viewer may know."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

from fleets.coordinates import Coordinate
from fleets.ships import Ship
from salvo.domain.position import Position
from salvo.rules.results import RoundResult
from salvo.rules.sightings import Sightings
from sessions_app.domain.grid import Shot, render_grid


@dataclass(frozen=True)
class Chart:
    """The grid, and what its legend and tools need. A list of cells is one text: 'A1 D4'."""

    grid: SafeString
    shows_sunk: bool
    shows_own_sunk: bool = False
    no_room: str = ""
    fired_by_round: Sequence[str] = ()


def known_chart(position: Position, player: int | None = None, interactive: bool = False) -> Chart:
    """As everybody knows it, or as one player does."""
    label = _("The ocean, with every published shot")
    if player:
        label = _("The ocean, with your ships and every published shot")
    game = position.game
    seen = Sightings.of(game, [each.announces_sinkings for each in position.publications], player)
    own = game.ocean.ships_of(player) if player else ()
    ships = [
        Ship(_("Your ship %(number)s") % {"number": number}, ship.cells)
        for number, ship in enumerate(own, start=1)
    ]
    own_wrecks = {cell for ship in own if game.is_sunk(ship) for cell in ship.cells}
    shots = _shots(game.rounds, seen.wrecks | own_wrecks, seen.unfinished)
    return Chart(
        render_grid(label, seen.size, ships=ships, shots=shots, interactive=interactive),
        shows_sunk=bool(seen.wrecks),
        shows_own_sunk=bool(own_wrecks),
        no_room=_listed(seen.no_room),
        fired_by_round=[_listed(each.hits | each.misses) for each in seen.rounds],
    )


def revealed_chart(position: Position, rounds: int, departed: Collection[int]) -> Chart:
    """Every ship after that many rounds, each under its player's number."""
    ocean, played = position.game.ocean, position.game.rounds[:rounds]
    ships = [
        Ship(str(ship.owner), ship.cells) for ship in ocean.ships if ship.owner not in departed
    ]
    wrecks = {cell for each in played for wave in each.waves for ship in wave.sunk for cell in ship}
    label = _("The whole ocean. The number after a cell is that of the player whose ship is there")
    grid = render_grid(label, ocean.size, ships=ships, shots=_shots(played, wrecks))
    return Chart(grid, shows_sunk=True)


def _shots(
    rounds: Sequence[RoundResult],
    wrecks: Collection[Coordinate],
    unfinished: Collection[Coordinate] = (),
) -> dict[str, Shot]:
    marks: dict[Coordinate, tuple[bool, bool]] = {}
    for latest in rounds[-1:]:
        # An earlier hit stands even if its ship has since left the game.
        marks = {cell: (cell in latest.damage_before, False) for cell in latest.fired_before}
        marks |= {shot.cell: (shot.struck is not None, True) for shot in latest.shots}
    sunk = _("sunk")
    return {
        str(cell): Shot(
            "hit" if hit else "miss",
            is_latest,
            sunk if hit and cell in wrecks else "",
            unfinished=cell in unfinished,
        )
        for cell, (hit, is_latest) in marks.items()
    }


def _listed(cells: Iterable[Coordinate]) -> str:
    """Sorted, so that the order says nothing about who fired."""
    return " ".join(sorted(map(str, cells)))
