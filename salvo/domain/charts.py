"""The ocean as a grid for a page, holding only the ships that its viewer may see."""

from collections.abc import Collection, Iterable, Sequence

from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

from fleets.coordinates import Coordinate
from fleets.ships import Ship
from salvo.domain.position import Position
from salvo.rules import RoundResult
from sessions_app.domain.grid import Shot, render_grid


def public_chart(position: Position) -> SafeString:
    label, game = _("The ocean, with every published shot"), position.game
    return _chart(label, game.ocean.size, game.rounds, (), _announced_wrecks(position))


def player_chart(position: Position, player: int, *, interactive: bool) -> SafeString:
    game = position.game
    own = game.ocean.ships_of(player)
    ships = [
        Ship(_("Your ship %(number)s") % {"number": number}, ship.cells)
        for number, ship in enumerate(own, start=1)
    ]
    wrecks = {cell for ship in own if game.is_sunk(ship) for cell in ship.cells}
    label = _("The ocean, with your ships and every published shot")
    wrecks |= _announced_wrecks(position)
    return _chart(label, game.ocean.size, game.rounds, ships, wrecks, interactive)


def revealed_chart(position: Position, rounds: int, departed: Collection[int]) -> SafeString:
    """Every ship after that many rounds, each under its player's number."""
    ocean, played = position.game.ocean, position.game.rounds[:rounds]
    ships = [
        Ship(str(ship.owner), ship.cells) for ship in ocean.ships if ship.owner not in departed
    ]
    label = _("The whole ocean. The number after a cell is that of the player whose ship is there")
    return _chart(label, ocean.size, played, ships, _wrecks(played))


def _announced_wrecks(position: Position) -> set[Coordinate]:
    played = zip(position.publications, position.game.rounds, strict=True)
    return _wrecks(result for publication, result in played if publication.announces_sinkings)


def _wrecks(rounds: Iterable[RoundResult]) -> set[Coordinate]:
    return {cell for each in rounds for wave in each.waves for ship in wave.sunk for cell in ship}


def _chart(
    label: str,
    size: int,
    rounds: Sequence[RoundResult],
    ships: Iterable[Ship],
    wrecks: Collection[Coordinate],
    interactive: bool = False,
) -> SafeString:
    marks: dict[Coordinate, tuple[bool, bool]] = {}
    for latest in rounds[-1:]:
        # An earlier hit stands even if its ship has since left the game.
        marks = {cell: (cell in latest.damage_before, False) for cell in latest.fired_before}
        marks |= {shot.cell: (shot.struck is not None, True) for shot in latest.shots}
    sunk = _("sunk")
    shots = {
        str(cell): Shot("hit" if hit else "miss", is_latest, sunk if hit and cell in wrecks else "")
        for cell, (hit, is_latest) in marks.items()
    }
    return render_grid(label, size, ships=ships, shots=shots, interactive=interactive)
