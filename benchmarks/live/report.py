"""The figures as a Markdown table, a column for each size of crowd, and the targets they miss."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from statistics import median
from typing import NamedTuple

import numpy as np

from benchmarks.live.figures import Figures, Move
from benchmarks.live.game import RUSH
from benchmarks.live.organizer import Timed
from fleets.seeds import SEEDS

_SMALL_CROWD = 40


class Row(NamedTuple):
    measure: str
    value: str
    target: str = ""
    is_met: bool = True


def table(games: list[Figures]) -> tuple[str, bool]:
    """The text, and whether every target was met. Ratios compare each game with the first."""
    columns = [list(_rows(figures, games[0])) for figures in games]
    lines = [
        ["measure", *(f"{figures.phones:,} phones" for figures in games), "target"],
        ["---"] * (len(games) + 2),
    ]
    for rows in zip(*columns, strict=True):
        values = [row.value + ("" if row.is_met else " MISSED") for row in rows]
        lines.append([rows[0].measure, *values, rows[0].target])
    text = "\n".join(f"| {' | '.join(line)} |" for line in lines)
    for figures in games:
        text += "".join(f"\n{count} times: {what}" for what, count in figures.errors.items())
    return text, all(row.is_met for column in columns for row in column)


def _rows(figures: Figures, smallest: Figures) -> Iterator[Row]:
    yield from _delivery(figures)
    errors = figures.errors.total()
    yield Row("errors, and phones on a wrong history", str(errors), "0", not errors)
    yield from _scaling(figures, smallest)
    yield from _crowding(figures)
    yield from _costs(figures)


def _delivery(figures: Figures) -> Iterator[Row]:
    moves = figures.moves_of("call", "undo")
    delays = [delay for move in moves for delay in move.delays]
    ours, floor = _p99(delays), _p99(figures.floor_delays)
    is_small = figures.phones <= _SMALL_CROWD
    yield Row("calls and undos", str(len(moves)))
    yield Row("call to phone, median", _ms(median(delays)))
    yield Row("call to phone, p99", _ms(ours), "under 60 ms for 40", not is_small or ours < 0.06)
    yield Row("the floor, median", _ms(median(figures.floor_delays)))
    yield Row("the floor, p99", _ms(floor))
    is_met = figures.phones < RUSH or ours <= 1.5 * floor
    yield Row("p99 over the floor's", f"{ours / floor:.2f}", "at most 1.5 from 1,000 up", is_met)


def _scaling(figures: Figures, smallest: Figures) -> Iterator[Row]:
    kinds: dict[str, tuple[Callable[[Figures], list[Timed]], int]] = {
        "the organizer's call": (lambda game: [move.post for move in game.moves_of("call")], 3),
        "the organizer's undo": (lambda game: [move.post for move in game.moves_of("undo")], 3),
        "the dashboard": (lambda game: game.pages["dashboard"], 2),
        "a board": (lambda game: game.pages["board"], 2),
    }
    for name, (requests_of, limit) in kinds.items():
        seconds, fewest, most = _usual(requests_of(figures))
        base_seconds, base_fewest, base_most = _usual(requests_of(smallest))
        ratio = seconds / base_seconds
        yield Row(
            f"{name}, median",
            f"{_ms(seconds)} ({ratio:.1f}x), {fewest} to {most} queries",
            f"at most {limit}x for 9,000; no more queries",
            (ratio <= limit or figures.phones < len(SEEDS))
            and fewest <= base_fewest
            and most <= base_most,
        )
    yield Row("a recommendation, median", _ms(median(figures.advice_seconds)))


def _crowding(figures: Figures) -> Iterator[Row]:
    [lock], calls = figures.moves_of("lock"), figures.moves_of("call")
    busiest = max(Counter(int(fetch.started) for fetch in lock.fetches).values())
    yield Row("the lock: to phone, p99", _ms(_p99(lock.delays)))
    yield Row("the lock: private requests in the busiest second", str(busiest))
    yield Row("the lock: a private request, p99", _ms(_p99(f.seconds for f in lock.fetches)))
    deadliest = max(calls, key=lambda move: move.sunk)
    yield Row("the deadliest call: to phone, p99", f"{_moment(deadliest)}, {deadliest.sunk:,} sunk")
    yield Row("the outcome: to phone, p99", _moment(calls[-1]) if calls[-1].decided else "none")
    fetches = sum(len(move.fetches) for move in calls)
    yield Row("private requests set off by all calls", str(fetches), "0", not fetches)
    most = max((len(move.fetches) for move in figures.moves_of("verify")), default=0)
    yield Row("private requests set off by a verification", str(most), "1", most <= 1)
    [first] = figures.moves_of("restart")
    yield Row("restart: every phone is back after", f"{figures.return_seconds:.1f} s")
    yield Row("restart: the first call to phone, p99", _moment(first))


def _costs(figures: Figures) -> Iterator[Row]:
    seconds, share, megabytes = figures.rush_seconds, figures.idle_share, figures.memory / 1e6
    rush = f"{figures.rushed:,} in {seconds:.1f} s"
    yield Row("registration rush", rush, "1,000 within 20 s", seconds <= 20)
    yield Row("idle: share of one core", f"{share:.1%}", "under 20%", share < 0.2)
    yield Row("idle: memory", f"{megabytes:.0f} MB", "under 600 MB", megabytes < 600)
    update, load = figures.largest_update / 1000, figures.first_load / 1000
    yield Row("the largest update", f"{update:.2f} kB", "under 2 kB", update < 2)
    yield Row("a player's first load", f"{load:.0f} kB", "under 100 kB", load < 100)


def _usual(requests: list[Timed]) -> tuple[float, int, int]:
    """The median time, and the range of queries, which differ once a fleet has sunk."""
    # The last request deals with the outcome, which is not of the same kind in every game.
    queries = [request.queries for request in requests[:-1]]
    return median(request.seconds for request in requests), min(queries), max(queries)


def _moment(move: Move) -> str:
    return _ms(_p99(move.delays))


def _p99(seconds: Iterable[float]) -> float:
    return float(np.percentile(list(seconds), 99))


def _ms(seconds: float) -> str:
    return f"{seconds * 1000:,.{1 if seconds < 0.02 else 0}f} ms"
