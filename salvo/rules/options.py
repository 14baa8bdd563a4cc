"""How a game is set up: its size (S2), and the host's deadlines (S10) and house rules (S11)."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import time, timedelta
from enum import StrEnum
from typing import Any, Self
from zoneinfo import ZoneInfo

from salvo.rules.deadlines import Cadence, Duration, FixedTime

MIN_PLAYERS = 5
MAX_PLAYERS = 40
SHIP_LENGTH = 3
HOUSE_RULES = ("orders_ahead", "substitutes", "announced_sinkings")
ROUNDS_AHEAD = 3
LONGEST_ROUND = timedelta(days=60)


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


class Resolves(StrEnum):
    """What makes a round resolve."""

    MODERATOR = "moderator"
    DEADLINE = "deadline"
    ALL_IN = "all_in"


@dataclass(frozen=True)
class Options:
    resolves: Resolves
    cadence: Cadence
    orders_ahead: bool
    substitutes: bool
    announced_sinkings: bool

    @classmethod
    def read(cls, stored: Mapping[str, Any], zone: ZoneInfo) -> Self:
        """Sessions from release 1.0.0 store no house rules, and so have none."""
        cadence: Cadence = Duration(round_length(stored))
        if stored["deadline"] == "fixed":
            cadence = FixedTime(
                time.fromisoformat(stored["time"]), zone, frozenset(stored["weekdays"])
            )
        house_rules = {name: bool(stored.get(name)) for name in HOUSE_RULES}
        return cls(Resolves(stored["resolves"]), cadence, **house_rules)

    @property
    def house_rules(self) -> list[str]:
        """The names of those that are on."""
        return [name for name in HOUSE_RULES if getattr(self, name)]


def setup_for(players: int) -> Setup:
    """The row of the size table for this many players. Raises ValueError outside the table."""
    if not MIN_PLAYERS <= players <= MAX_PLAYERS:
        raise ValueError(f"Salvo takes {MIN_PLAYERS} to {MAX_PLAYERS} players, not {players}.")
    return next(setup for most, setup in _SETUP_UP_TO.items() if players <= most)


def default_options() -> dict[str, Any]:
    """As a session stores them."""
    return {
        "resolves": Resolves.MODERATOR.value,
        "deadline": "duration",
        "length": 2,
        "unit": "days",
        "time": "19:00",
        "weekdays": list(range(7)),
        **dict.fromkeys(HOUSE_RULES, False),
    }


def round_length(stored: Mapping[str, Any]) -> timedelta:
    return timedelta(**{stored["unit"]: stored["length"]})
