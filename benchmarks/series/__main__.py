"""python -m benchmarks.series: a season's page against a session's results page.

Both are asked for in turn, through all of Django's middleware and with no network between.
"""

import argparse
import logging
import os
import statistics
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import django
from django.core.management import call_command
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

LONG, SHORT = "LONG", "PAIR"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--nights", type=int, default=52, help="in each season")
    parser.add_argument("--seasons", type=int, default=1)
    parser.add_argument("--players", type=int, default=300)
    parser.add_argument("--lives", type=int, default=1, choices=[1, 5, 9, 17])
    parser.add_argument("--repeats", type=int, default=60)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.environ.pop("DATABASE_URL", None)
        os.environ.pop("BATTLESHIP_PUBLIC_URL", None)
        os.environ["BATTLESHIP_DATA_DIR"] = folder
        os.environ["DJANGO_SETTINGS_MODULE"] = "battleship_site.settings"
        # The games are played in another process, so that this one starts with empty caches.
        with ProcessPoolExecutor(1, get_context("fork")) as other:
            other.submit(_prepare, options).result()
        _measure(options)


def _set_up() -> None:
    django.setup()
    logging.disable(logging.INFO)


def _prepare(options: argparse.Namespace) -> None:
    _set_up()
    from benchmarks.series.seasons import play_season

    call_command("migrate", verbosity=0)
    call_command("collectstatic", interactive=False, verbosity=0)
    play_season(LONG, options.nights, options.players, options.lives, options.seasons)
    play_season(SHORT, 2, options.players, options.lives)


def _measure(options: argparse.Namespace) -> None:
    _set_up()
    from benchmarks.series.seasons import last_game, play_out
    from calls.domain.calling import undo_call

    player, host = (Client(headers={"host": "localhost", "accept-encoding": "gzip"}) for _ in "ab")
    host.force_login(last_game(LONG).main_host)
    results = f"/g/{last_game(LONG).code}/results/"
    pages = [results, f"/s/{SHORT}/", f"/s/{LONG}/"]

    def replay_last_calls() -> None:
        for game in map(last_game, (SHORT, LONG)):
            undo_call(game, game.main_host)
            play_out(game)

    print(f"{options.players} players a night, {options.lives} lives. Processor ms (queries).\n")
    print(f"| | results | 2 nights | {options.nights * options.seasons} nights | against results |")
    print("| --- | --- | --- | --- | --- |")
    _get(player, "/rules/")
    _row("first after a start", player, pages, 1)
    _row("asked for again", player, pages, options.repeats)
    _row("signed in, so drawn each time", host, pages, options.repeats // 4 + 1)
    _row("first after a new outcome", player, pages, options.repeats // 10 + 1, replay_last_calls)


def _row(
    label: str,
    client: Client,
    pages: list[str],
    repeats: int,
    before: Callable[[], None] = lambda: None,
) -> None:
    samples: dict[str, list[tuple[float, int]]] = {page: [] for page in pages}
    for _ in range(repeats):
        before()
        for page in pages:
            samples[page].append(_get(client, page))
    times = [statistics.median(took for took, _ in samples[page]) for page in pages]
    queries = [statistics.median_low(count for _, count in samples[page]) for page in pages]
    cells = " | ".join(f"{took:.1f} ({count})" for took, count in zip(times, queries, strict=True))
    print(f"| {label} | {cells} | {times[-1] / times[0]:.2f} times |")


def _get(client: Client, page: str) -> tuple[float, int]:
    with CaptureQueriesContext(connection) as queries:
        started = time.process_time()
        status = client.get(page).status_code
        took = time.process_time() - started
    if status != 200:
        raise SystemExit(f"{page} answered {status}.")
    return took * 1000, len(queries)


if __name__ == "__main__":
    main()
