"""The ocean as a grid for a page, holding only the ships that its viewer may see."""

from collections.abc import Iterable, Sequence

from django.utils.safestring import SafeString

from fleets.ships import Ship
from salvo.rules import Game, RoundResult
from sessions_app.reports.grid import Shot, render_grid


def public_chart(game: Game) -> SafeString:
    return _chart("The ocean, with every published shot", game, game.rounds, ())


def player_chart(game: Game, player: int, *, interactive: bool) -> SafeString:
    own = enumerate(game.ocean.ships_of(player), start=1)
    ships = [Ship(f"Your ship {place}", ship.cells) for place, ship in own]
    label = "The ocean, with your ships and every published shot"
    return _chart(label, game, game.rounds, ships, interactive)


def revealed_chart(game: Game, rounds: int, departed: Iterable[int]) -> SafeString:
    """Every ship after that many rounds, each under its player's number."""
    gone = set(departed)
    ships = [
        Ship(str(ship.owner), ship.cells) for ship in game.ocean.ships if ship.owner not in gone
    ]
    label = "The whole ocean. The number after a cell is that of the player whose ship is there"
    return _chart(label, game, game.rounds[:rounds], ships)


def _chart(
    label: str,
    game: Game,
    rounds: Sequence[RoundResult],
    ships: Iterable[Ship],
    interactive: bool = False,
) -> SafeString:
    earlier = [shot for result in rounds[:-1] for shot in result.shots]
    # A hit stands even if its ship has since left the game.
    shots = {str(shot.cell): Shot("miss") for shot in earlier}
    shots |= {str(shot.cell): Shot("hit") for shot in earlier if shot.struck}
    for shot in rounds[-1].shots if rounds else ():
        shots[str(shot.cell)] = Shot("hit" if shot.struck else "miss", latest=True)
    return render_grid(label, game.ocean.size, ships=ships, shots=shots, interactive=interactive)
