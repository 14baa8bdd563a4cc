"""Reading the tables of simulated games that the benchmarks write."""

import csv
from bisect import bisect_left
from collections.abc import Mapping
from dataclasses import astuple, fields
from math import log
from pathlib import Path
from typing import Any, TypeVar

# A dataclass of figures, each named like a column.
Figures = TypeVar("Figures", bound=Any)


def read_table(path: Path, kind: type[Figures], column: str, value: str) -> dict[int, Figures]:
    """The rows that have this value in this column, by roster size."""
    lines = path.read_text(encoding="utf-8").splitlines()
    return {
        int(row["fleets"]): kind(*(float(row[field.name]) for field in fields(kind)))
        for row in csv.DictReader(line for line in lines if not line.startswith("#"))
        if row[column] == value
    }


def interpolate(table: Mapping[int, Figures], fleets: int) -> Figures:
    """The figures for a roster size within the range of those given."""
    if fleets in table:
        return table[fleets]
    sizes = sorted(table)
    above = bisect_left(sizes, fleets)
    smaller, larger = sizes[above - 1], sizes[above]
    # Each call or playoff keeps a share of the fleets, so a game grows with their logarithm.
    share = log(fleets / smaller) / log(larger / smaller)
    pairs = zip(astuple(table[smaller]), astuple(table[larger]), strict=True)
    between: Figures = type(table[smaller])(*(low + share * (high - low) for low, high in pairs))
    return between
