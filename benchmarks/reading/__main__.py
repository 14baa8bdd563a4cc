"""Times each reader on awkward text at a quarter of its limit and at the limit.

A ratio near 4 means that time grows in step with length; 16 would mean with its square.
Run it as `python -m benchmarks.reading`. It fails if a ratio passes 8.
"""

import io
import os
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial

import xlsxwriter

from fleets.coordinates import CoordinateError, parse_shots, suggest_shots
from sessions_app.rules.name_lists.columns import columns_in
from sessions_app.rules.name_lists.lines import UnreadableList
from sessions_app.rules.name_lists.names import names_in
from sessions_app.rules.name_lists.sources import read_file

MESSAGES = [
    *[
        "D4 ",
        "D4\n",
        "D4 or ",
        "not D4 wait ",
        "change D4 to ",
        "a 2 ",
        "fow-er ",
        "D4H",
        " ",
        "\n",
    ],
    *["[quote]", "~~D4", "> \n", "said: D4 ", "[b]", "(", "-", "1.", "@a", "\u0301", "on wrote"],
]
LISTS = [
    *["a", " ", "\n", ",", '"', "a,", "@a ", "[b]", "~~", "(", "1. ", "a - ", "a  ", "<call:1>"],
    *["Ada " * 60 + "\n", "a," * 120 + "\n", '"a' * 120 + "\n", "(in)" * 60 + "\n", '"\n', "a\n"],
]
WORST_RATIO = 8
TOO_QUICK_TO_TELL = 0.02


def processor_time() -> float:
    """A workbook is read by a child process, whose time counts too."""
    return time.process_time() + os.times().children_user + os.times().children_system


def seconds(action: Callable[[], object]) -> float:
    start = processor_time()
    with suppress(CoordinateError, UnreadableList):
        action()
    return processor_time() - start


def read_list(content: bytes) -> object:
    return [names_in(column) for column in columns_in(read_file(content))[:1]]


def growth(name: str, read: Callable[[str], object], pieces: list[str], limit: int) -> float:
    """Print the slowest text and the worst ratio, and return that ratio."""
    timings = []
    for piece in pieces:
        texts = (f"x{piece * (length // len(piece) - 1)}x" for length in (limit // 4, limit))
        short, full = (min(seconds(partial(read, text)) for _ in range(2)) for text in texts)
        timings.append((full, full / max(short, TOO_QUICK_TO_TELL / 4), piece[:12]))
    slowest, steepest = max(timings), max(timings, key=lambda timing: timing[1])
    print(
        f"{name}: slowest {slowest[0] * 1000:,.0f} ms ({slowest[2]!r}), "
        f"worst ratio {steepest[1]:.1f} ({steepest[2]!r})"
    )
    return steepest[1]


def workbook(rows: int, columns: int) -> bytes:
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        for row in range(rows):
            sheet.write_row(row, 0, [f"Op {row}-{column}" for column in range(columns)])
    return file.getvalue()


def main() -> int:
    ratios = [
        growth("suggest_shots", lambda text: suggest_shots(text, 25, 3), MESSAGES, 10_000),
        growth("parse_shots", lambda text: parse_shots(text, 25), MESSAGES, 10_000),
        growth("lists", lambda text: read_list(text.encode()), LISTS, 2 * 2**20),
    ]
    for rows, columns in [(9_000, 1), (9_000, 10), (9_000, 20)]:
        content = workbook(rows, columns)
        took = seconds(partial(read_list, content))
        print(f"workbook of {rows:,} by {columns} ({len(content):,} bytes): {took * 1000:,.0f} ms")
    return int(max(ratios) > WORST_RATIO)


if __name__ == "__main__":
    sys.exit(main())
