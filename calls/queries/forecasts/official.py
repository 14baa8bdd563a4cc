"""What to expect from the official game with so many fleets, read from simulated games."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

from calls.queries.forecasts.tables import interpolate, read_table
from fleets.seeds import SEEDS

TABLE = Path(__file__).with_suffix(".csv")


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


@cache
def _table(calling: str) -> dict[int, Outlook]:
    return read_table(TABLE, Outlook, "calling", calling)
