"""How big a game is (S2)."""

from dataclasses import dataclass

MIN_PLAYERS = 5
MAX_PLAYERS = 40
SHIP_LENGTH = 3


@dataclass(frozen=True)
class Setup:
    """The side of the square grid, the ships laid on it, and the ships dealt to each player."""

    size: int
    ships_laid: int
    ships_each: int


_SETUP_UP_TO = {
    5: Setup(size=15, ships_laid=30, ships_each=5),
    7: Setup(size=15, ships_laid=30, ships_each=4),
    10: Setup(size=15, ships_laid=30, ships_each=3),
    15: Setup(size=15, ships_laid=30, ships_each=2),
    25: Setup(size=20, ships_laid=50, ships_each=2),
    MAX_PLAYERS: Setup(size=25, ships_laid=80, ships_each=2),
}


def setup_for(players: int) -> Setup:
    """The row of the size table for this many players. Raises ValueError outside the table."""
    if not MIN_PLAYERS <= players <= MAX_PLAYERS:
        raise ValueError(f"Salvo takes {MIN_PLAYERS} to {MAX_PLAYERS} players, not {players}.")
    return next(setup for most, setup in _SETUP_UP_TO.items() if players <= most)
