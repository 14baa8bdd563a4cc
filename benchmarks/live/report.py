"""One game's figures as rows of a table, with their targets."""

from collections.abc import Iterator
from statistics import median

from benchmarks.crowd.sites import Row, ms, percentile
from benchmarks.live.figures import Figures

_CROWD = 1000


def rows(figures: Figures) -> list[Row]:
    parts = (*_delivery(figures), *_requests(figures), *_lock(figures), *_costs(figures))
    return [row._replace(measure=f"{figures.phones:,} phones: {row.measure}") for row in parts]


def _delivery(figures: Figures) -> Iterator[Row]:
    moves = figures.moves_of("call", "undo")
    delays = [delay for move in moves for delay in move.delays]
    ours, floor = percentile(delays, 99), percentile(figures.floor_delays, 99)
    yield Row("call to the first phone, median", ms(median(min(move.delays) for move in moves)))
    yield Row("call to phone, median and p99", f"{ms(median(delays))}, {ms(ours)}")
    yield Row("the floor, median and p99", f"{ms(median(figures.floor_delays))}, {ms(floor)}")
    if figures.phones >= _CROWD:
        most, ratio = (1.0 if figures.phones >= 9000 else 1.1), ours / floor
        yield Row("p99 over the floor's", f"{ratio:.2f}", f"at most {most}", ratio <= most)
    else:
        yield Row("call to phone, p99", ms(ours), "under 60 ms", ours < 0.06)
    errors = "; ".join(f"{count} times {what}" for what, count in figures.errors.items())
    yield Row("errors, and phones on a wrong history", errors or "0", "0", not errors)


def _requests(figures: Figures) -> Iterator[Row]:
    kinds = {
        "the host's call": [move.post for move in figures.moves_of("call")],
        "the host's undo": [move.post for move in figures.moves_of("undo")],
        "the dashboard": figures.pages["dashboard"],
        "a board": figures.pages["board"],
    }
    for name, requests in kinds.items():
        seconds = median(request.seconds for request in requests)
        queries = max(request.queries for request in requests)
        yield Row(f"{name}, median", f"{ms(seconds)}, at most {queries} queries")
    yield Row("a recommendation, median", ms(median(figures.advice_seconds)))
    fetches = sum(len(move.fetches) for move in figures.moves_of("call"))
    yield Row("private requests set off by all calls", str(fetches), "0", not fetches)


def _lock(figures: Figures) -> Iterator[Row]:
    [lock] = figures.moves_of("lock")
    seconds = max(fetch.started + fetch.seconds for fetch in lock.fetches) - lock.post.started
    if len(lock.fetches) == figures.phones <= _CROWD:
        yield Row("every sealed fleet is on its phone", f"{seconds:.1f} s", "5 s", seconds <= 5)


def _costs(figures: Figures) -> Iterator[Row]:
    update = figures.largest_update / 1000
    yield Row("the largest update", f"{update:.2f} kB", "under 2 kB", update < 2)
    if figures.memory:
        share, megabytes = figures.idle_share, figures.memory / 1e6
        yield Row("idle: share of one core", f"{share:.1%}", "under 20%", share < 0.2)
        yield Row("idle: memory", f"{megabytes:.0f} MB", "under 600 MB", megabytes < 600)
    for first in figures.moves_of("restart"):
        yield Row("restart: every phone is back after", f"{figures.return_seconds:.1f} s")
        yield Row("restart: the first call to phone, p99", ms(percentile(first.delays, 99)))
