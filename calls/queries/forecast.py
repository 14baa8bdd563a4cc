"""What to expect from a radio game with a given number of fleets, read from simulated games."""

import csv
from bisect import bisect_left
from dataclasses import astuple, dataclass, fields
from functools import cache
from math import log
from pathlib import Path

from fleets.seeds import SEEDS

TABLE = Path(__file__).with_name("forecast_table.csv")


@dataclass(frozen=True, slots=True)
class Outlook:
    """The prospects under one way of calling. Chances run from 0 to 1; the rest are means.

    Playoffs are played among the fleets that the final call sank, until one of them wins.
    """

    winner_chance: float  # In this game alone.
    calls: float  # In this game alone.
    calls_with_playoffs: float
    games_with_playoffs: float


@dataclass(frozen=True, slots=True)
class Forecast:
    """The prospects if every call is the logical caller's, and if every call is drawn at random."""

    with_caller: Outlook
    at_random: Outlook


def forecast(fleets: int) -> Forecast:
    """The prospects for a roster of this size."""
    if not 1 <= fleets <= len(SEEDS):
        raise ValueError(f"A roster has from 1 to {len(SEEDS):,} fleets, not {fleets:,}.")
    return Forecast(interpolate(_table("caller"), fleets), interpolate(_table("random"), fleets))


def interpolate(outlooks: dict[int, Outlook], fleets: int) -> Outlook:
    """The outlook for a roster size within the range of those given."""
    if fleets in outlooks:
        return outlooks[fleets]
    sizes = sorted(outlooks)
    above = bisect_left(sizes, fleets)
    smaller, larger = sizes[above - 1], sizes[above]
    # Each playoff keeps a share of the fleets, so a night grows with the logarithm of the roster.
    share = log(fleets / smaller) / log(larger / smaller)
    pairs = zip(astuple(outlooks[smaller]), astuple(outlooks[larger]), strict=True)
    return Outlook(*(low + share * (high - low) for low, high in pairs))


@cache
def _table(calling: str) -> dict[int, Outlook]:
    lines = TABLE.read_text(encoding="utf-8").splitlines()
    return {
        int(row["fleets"]): Outlook(*(float(row[field.name]) for field in fields(Outlook)))
        for row in csv.DictReader(line for line in lines if not line.startswith("#"))
        if row["calling"] == calling
    }
