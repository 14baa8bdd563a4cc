"""Reads a paste or a file as the preview does, with no column picked."""

from pathlib import Path

import pytest
from hypothesis import settings

from sessions_app.rules.name_lists.columns import Rank, columns_in
from sessions_app.rules.name_lists.lines import Problem, UnreadableList
from sessions_app.rules.name_lists.names import names_in
from sessions_app.rules.name_lists.sources import read_file, read_text

DATA = Path(__file__).parents[3] / "data"
NAMES = ["K1ABC", "Zoë", "Night Owl"]
TABLE = "Email,Name,Town\na@example.org,K1ABC,Leeds\nz@example.org,Zoë,Köln\n,Night Owl,\n"
SEEDED = settings(derandomize=True, max_examples=300, deadline=None)


def columns_of(source):
    return columns_in([read_text(source)] if isinstance(source, str) else read_file(source))


def lines_of(source):
    if not (columns := columns_of(source)):
        raise UnreadableList(Problem.NO_NAMES)
    return names_in(columns[0])


def undoubted(lines):
    return list(dict.fromkeys(line.text for line in lines if not line.doubt))


def ticked(source):
    assert columns_of(source)[0].rank >= Rank.WORDS, "The host would have to choose."
    return undoubted(lines_of(source))


def problem_with(source):
    with pytest.raises(UnreadableList) as refusal:
        lines_of(source)
    return refusal.value.problem.name.lower()
