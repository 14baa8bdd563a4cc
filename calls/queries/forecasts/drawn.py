"""How simulated games went with each number of lives, when every call was drawn at random."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

from calls.queries.forecasts.tables import interpolate, read_table

TABLE = Path(__file__).with_suffix(".csv")


@dataclass(frozen=True, slots=True)
class Simulated:
    winner_chance: float
    calls: float
    calls_95th: float
    # How many fleets a game with no winner typically sends to its playoff.
    playoff_fleets: float
    playoff_fleets_with_caller: float  # Only the official game has the logical caller.


def simulated(lives: int, fleets: int) -> Simulated:
    return interpolate(_table(lives), fleets)


@cache
def _table(lives: int) -> dict[int, Simulated]:
    return read_table(TABLE, Simulated, "lives", str(lives))
