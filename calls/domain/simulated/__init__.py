"""The tables of simulated games. The benchmarks that write them use this without Django."""

import csv
from bisect import bisect_left
from collections.abc import Mapping
from dataclasses import astuple, dataclass, fields
from functools import cache
from math import log
from pathlib import Path
from typing import Any, TypeVar

from fleets.seeds import SEEDS

# A dataclass of figures, each named like a column.
Figures = TypeVar("Figures", bound=Any)
DRAWN_TABLE = Path(__file__).parent / "drawn.csv"
OFFICIAL_TABLE = Path(__file__).parent / "official.csv"


@dataclass(frozen=True, slots=True)
class Simulated:
    winner_chance: float
    calls: float
    calls_95th: float
    # How many fleets a game with no winner typically sends to its playoff.
    playoff_fleets: float
    playoff_fleets_with_caller: float  # Only the official game has the logical caller.


@dataclass(frozen=True, slots=True)
class Outlook:
    """The prospects under one way of calling. Chances run from 0 to 1; the rest are means.

    Playoffs are played among the fleets that the final call sank, until one of them wins.
    """

    winner_chance: float  # In this game alone.
    calls: float  # In this game alone.
    calls_with_playoffs: float
    games_with_playoffs: float


@cache
def _table(path: Path, kind: Any, column: str, value: str) -> dict[int, Any]:
    """The rows that have this value in this column, by roster size."""
    lines = path.read_text(encoding="utf-8").splitlines()
    return {
        int(row["fleets"]): kind(*(float(row[field.name]) for field in fields(kind)))
        for row in csv.DictReader(line for line in lines if not line.startswith("#"))
        if row[column] == value
    }


def interpolate(table: Mapping[int, Figures], fleets: int) -> Figures:
    """The figures for a roster size within the range of those given."""
    if fleets in table:
        return table[fleets]
    sizes = sorted(table)
    above = bisect_left(sizes, fleets)
    smaller, larger = sizes[above - 1], sizes[above]
    # Each call or playoff keeps a share of the fleets, so a game grows with their logarithm.
    share = log(fleets / smaller) / log(larger / smaller)
    pairs = zip(astuple(table[smaller]), astuple(table[larger]), strict=True)
    between: Figures = type(table[smaller])(*(low + share * (high - low) for low, high in pairs))
    return between


def simulated(lives: int, fleets: int) -> Simulated:
    figures: Simulated = interpolate(_table(DRAWN_TABLE, Simulated, "lives", str(lives)), fleets)
    return figures


def forecast(fleets: int, *, with_caller: bool) -> Outlook:
    """An official game's prospects if every call is the logical caller's, or else is drawn."""
    if not 1 <= fleets <= len(SEEDS):
        raise ValueError(f"A roster has from 1 to {len(SEEDS):,} fleets, not {fleets:,}.")
    calling = "caller" if with_caller else "random"
    figures: Outlook = interpolate(_table(OFFICIAL_TABLE, Outlook, "calling", calling), fleets)
    return figures
