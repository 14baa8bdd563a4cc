"""Time 40-player rounds of Salvo, and their pictures, against the target of 200 ms.

It also shows how the costs of Results and of the workbook grow with the rounds. The workbook's
target is to take under 100 MB at 160 rounds, beyond what an idle process has.
"""

import argparse
import gc
import os
import sys
import tempfile
from contextlib import ExitStack
from statistics import median

import django
from django.core.management import call_command
from django.db import connection

from benchmarks.rig.postgres import Cluster
from benchmarks.salvo.workbook import workbook_cost

_TARGET_SECONDS = 0.2
# Shots each, and rounds. Both go on after a real game's ocean would have been shot to pieces.
_GAMES = ((3, 30), (20, 10))

_RESULTS_AT = (1, 10, 30, 90)
_WORKBOOK_AT = (40, 80, 160)
_TARGET_MEGABYTES = 100


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.salvo", description=__doc__)
    parser.add_argument("--games", type=int, default=3, help="how many of each kind to play")
    parser.add_argument("--postgresql", action="store_true", help="use a throwaway cluster")
    options = parser.parse_args()
    if options.games < 1:
        parser.error("--games must be 1 or more")
    with ExitStack() as stack:
        cluster = stack.enter_context(Cluster(durable=True)) if options.postgresql else None
        folder = stack.enter_context(tempfile.TemporaryDirectory())
        _start_site(folder, cluster.new_database() if cluster else None)
        stack.callback(connection.close)
        slowest = _report(options.games)
        _report_results()
        added = _report_workbook()
    met = slowest < _TARGET_SECONDS and added < _TARGET_MEGABYTES
    print(
        f"\nThe slowest took {slowest / _TARGET_SECONDS:.0%} of the target, on {connection.vendor}."
    )
    return 0 if met else 1


def _start_site(folder: str, database_url: str | None) -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "battleship_site.settings"
    os.environ["BATTLESHIP_DATA_DIR"] = folder
    # Never the database of a real site that this shell happens to name.
    os.environ.pop("DATABASE_URL", None)
    if database_url:
        os.environ["DATABASE_URL"] = database_url
    django.setup()
    call_command("migrate", verbosity=0)


def _report(games: int) -> float:
    from benchmarks.salvo.games import timed_game

    # As the server does: the collector need not keep walking through Django's own objects.
    gc.freeze()
    print("| step | shots each | rounds | timed | median | slowest | slowest CPU |")
    print("| --- " * 7 + "|")
    slowest = 0.0
    for shots, rounds in _GAMES:
        played = [each for seed in range(games) for each in timed_game(seed, shots, rounds)]
        for step in played[0]:
            wall = [timings[step].wall for timings in played]
            cpu = max(timings[step].cpu for timings in played)
            figures = (f"{seconds * 1000:.0f} ms" for seconds in (median(wall), max(wall), cpu))
            print(f"| {step} | {shots} | {rounds} | {len(wall)} | {' | '.join(figures)} |")
            slowest = max(slowest, *wall)
    return slowest


def _report_results() -> None:
    from benchmarks.salvo.games import results_costs

    costs = list(results_costs(_RESULTS_AT))
    print("\n| Results, built afresh at round | CPU | times round 1's |")
    print("| --- " * 3 + "|")
    for number, cost in zip(_RESULTS_AT, costs, strict=True):
        print(f"| {number} | {cost * 1000:.0f} ms | {cost / costs[0]:.1f} |")


def _report_workbook() -> float:
    from benchmarks.salvo.games import long_game

    costs = [workbook_cost(code) for code in long_game(_WORKBOOK_AT)]
    added = [cost.megabytes_at_peak - cost.megabytes_before for cost in costs]
    print("\n| workbook at round | CPU | times the first | process | added | times the first |")
    print("| --- " * 6 + "|")
    for number, cost, grown in zip(_WORKBOOK_AT, costs, added, strict=True):
        print(
            f"| {number} | {cost.cpu:.1f} s | {cost.cpu / costs[0].cpu:.1f} "
            f"| {cost.megabytes_at_peak:.0f} MB | {grown:.0f} MB | {grown / added[0]:.1f} |"
        )
    return added[-1]


if __name__ == "__main__":
    sys.exit(main())
