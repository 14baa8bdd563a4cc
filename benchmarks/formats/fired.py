"""Simulate games in which the players fire, to see whether the forecast's lengths hold for them.

A third of the players never aim, and the rest aim as computer players do, hunting half the time.
"""

import argparse
from hashlib import sha256
from statistics import fmean

from calls.domain.simulated import simulated
from calls.rules.gunnery import Chance, draw_lot
from calls.rules.hunting import Hunt
from calls.rules.results import FleetIndex, Results
from fleets.coordinates import Coordinate
from fleets.seeds import SEEDS

_ROSTERS = (6, 12, 30, 81)


def play(players: int, lives: int, seed: str) -> int:
    """The number of calls to the outcome."""
    seeds, chance = SEEDS[:players], Chance(seed.encode(), "aims and lots")
    fleets = FleetIndex(sha256(seed.encode()).digest(), {each: each for each in seeds})
    own_cells = {player: fleets.cells_of(player) for player in seeds[players // 3 :]}
    called, gunners = list[Coordinate](), list[int]()
    while len(active := (results := Results(fleets, called, lives)).active(())) > 1:
        hunt = Hunt(called, {pk: [called[n - 1] for n in results.hits_on(pk)] for pk in active})
        aims = {player: hunt.aim(player, own, chance) for player, own in own_cells.items()}
        shot = draw_lot(aims, gunners, chance)
        called.append(shot.cell)
        gunners.append(shot.credited[0])
    return len(called)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.formats.fired", description=__doc__)
    parser.add_argument("--games", type=int, default=300, help="for each roster size")
    parser.add_argument("--lives", type=int, default=5, choices=(1, 5, 9))
    options = parser.parse_args()
    print("| players | calls, fired | the forecast |\n| --- | --- | --- |")
    for players in _ROSTERS:
        calls = fmean(play(players, options.lives, str(game)) for game in range(options.games))
        print(f"| {players} | {calls:.1f} | {simulated(options.lives, players).calls:.1f} |")


if __name__ == "__main__":
    main()
