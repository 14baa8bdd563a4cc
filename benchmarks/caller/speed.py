"""Whole games through the public `recommend`, timing each recommendation."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from calls.caller import FleetReport, recommend
from fleets.coordinates import Coordinate
from fleets.placement import place_fleet
from fleets.seeds import SEEDS
from fleets.ships import Fleet


@dataclass(frozen=True)
class TimedCall:
    coordinate: Coordinate
    cpu_seconds: float  # Of all the process's threads.
    wall_seconds: float


def timed_game(game_key: bytes, fleets: int) -> Iterator[TimedCall]:
    """Follow the caller until the game has an outcome, with the game's key as the tiebreak."""
    roster = [place_fleet(game_key, seed) for seed in SEEDS[:fleets]]
    called: list[Coordinate] = []
    while True:
        reports = report_on(roster, called)
        afloat = sum(len(report.sunk) < len(roster[0].ships) for report in reports)
        if afloat < min(fleets, 2):
            return
        cpu, wall = time.process_time(), time.perf_counter()
        coordinate = recommend(called, reports, tiebreak=game_key).coordinate
        yield TimedCall(coordinate, time.process_time() - cpu, time.perf_counter() - wall)
        called.append(coordinate)


def report_on(roster: Sequence[Fleet], called: Sequence[Coordinate]) -> list[FleetReport]:
    """Each fleet's results after these calls (R9)."""
    heard = frozenset(called)
    numbers = {cell: number for number, cell in enumerate(called)}
    return [
        FleetReport(
            hits=fleet.cells & heard,
            sunk={
                ship.name: max(ship.cells, key=numbers.__getitem__)
                for ship in fleet.ships
                if heard.issuperset(ship.cells)
            },
        )
        for fleet in roster
    ]
