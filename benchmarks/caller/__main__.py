"""Measure the logical caller against its targets, and generate the forecast's table."""

import argparse
import sys
from statistics import median

from benchmarks.caller import intervals
from benchmarks.caller.games import Calling, Results, at_random, deal, play, with_caller
from benchmarks.caller.speed import timed_game
from benchmarks.caller.table import as_csv
from calls.domain.simulated import OFFICIAL_TABLE

# Games to play, by roster size. Large rosters need few: each takes 100 calls and has no winner.
_GAMES = {
    1: 10_000,
    **dict.fromkeys((2, 3, 4, 5, 7, 10, 15, 20, 25, 30, 35, 40, 45, 50, 60, 70, 85), 500),
    100: 200,
    150: 60,
    300: 30,
    1000: 8,
    3000: 3,
    9000: 2,
}
_RANDOM_GAMES_FACTOR = 8  # They cost next to nothing.
_REPORTED_SIZES = (5, 10, 20, 30, 40, 50, 60)
_TIMED_GAMES = {1: 20, 5: 10, 40: 10, 9000: 1}

_SOLO_CALLS_TARGET = 44.8
_WINNER_TARGETS = {5: 0.98, 10: 0.98, 20: 0.98, 30: 0.89}
_SECONDS_TARGETS = {40: 0.1, 9000: 1.0}


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.caller", description=__doc__)
    parser.add_argument("--seed", default="benchmark", help="any text; it fixes every fleet")
    only = parser.add_mutually_exclusive_group()
    only.add_argument(
        "--write-table", action="store_true", help=f"also rewrite {OFFICIAL_TABLE.name}"
    )
    only.add_argument("--speed-only", action="store_true", help="only time recommendations")
    options = parser.parse_args()

    missed = _report_speed(options.seed)
    if not options.speed_only:
        sizes = tuple(_GAMES) if options.write_table else (1, *_REPORTED_SIZES)
        caller = _play_all(sizes, with_caller, 1, options.seed)
        random = _play_all(sizes, at_random, _RANDOM_GAMES_FACTOR, options.seed)
        missed += _report_solo(caller[1], random[1])
        missed += _report_winners(caller, random, options.seed)
        if options.write_table:
            OFFICIAL_TABLE.write_text(
                as_csv({"caller": caller, "random": random}), encoding="utf-8"
            )
    print(f"\nMissed: {'; '.join(missed)}." if missed else "\nEvery target measured was met.")
    return 1 if missed else 0


def _play_all(
    sizes: tuple[int, ...], calling: Calling, factor: int, seed: str
) -> dict[int, Results]:
    results = {}
    for fleets in sizes:
        games = _GAMES[fleets] * factor
        print(f"Playing {games:,} games of {fleets:,} ({calling.__name__})", file=sys.stderr)
        results[fleets] = play(deal(fleets, games, seed), calling)
    return results


def _report_speed(seed: str) -> list[str]:
    missed = []
    _heading("fleets", "recommendations", "median CPU", "slowest CPU", "slowest by the clock")
    for fleets, games in _TIMED_GAMES.items():
        calls = [call for key in deal(fleets, games, seed).keys for call in timed_game(key, fleets)]
        cpu = [call.cpu_seconds for call in calls]
        times = (median(cpu), max(cpu), max(call.wall_seconds for call in calls))
        _row(f"{fleets:,}", f"{len(calls):,}", *(f"{seconds * 1000:.1f} ms" for seconds in times))
        if fleets in _SECONDS_TARGETS and max(cpu) >= _SECONDS_TARGETS[fleets]:
            missed.append(f"speed with {fleets:,} fleets")
    return missed


def _report_solo(caller: Results, random: Results) -> list[str]:
    _heading("one fleet", "games", "mean calls")
    for name, results in (("caller", caller), ("random calls", random)):
        _row(name, f"{len(results.calls):,}", intervals.mean(results.calls))
    return ["mean calls against one fleet"] if caller.calls.mean() > _SOLO_CALLS_TARGET else []


def _report_winners(caller: dict[int, Results], random: dict[int, Results], seed: str) -> list[str]:
    missed = []
    _heading(
        "fleets", "winner: caller", "limit", "winner: random", "calls: caller", "calls: random"
    )
    for fleets in _REPORTED_SIZES:
        won = caller[fleets].finalists == 1
        _row(
            str(fleets),
            intervals.share(won),
            intervals.share(deal(fleets, len(won), seed).winnable()),
            intervals.share(random[fleets].finalists == 1),
            intervals.mean(caller[fleets].calls),
            intervals.mean(random[fleets].calls),
        )
        if won.mean() < _WINNER_TARGETS.get(fleets, 0):
            missed.append(f"winners with {fleets} fleets")
    return missed


def _heading(*columns: str) -> None:
    print()
    _row(*columns)
    _row(*["---"] * len(columns))


def _row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    sys.exit(main())
