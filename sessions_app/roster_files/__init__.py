"""Reads players' names from a pasted list, a CSV file or an xlsx workbook, without Django.

Reading only finds the names and their row numbers; `review` says which of them cannot be added.
"""

from collections.abc import Sequence
from dataclasses import replace

from sessions_app.roster_files._decoding import decode
from sessions_app.roster_files._model import (
    NAMES_LIMIT,
    SIZE_LIMIT,
    Cell,
    NameList,
    Reading,
    RosterFileError,
    too_many_names,
)
from sessions_app.roster_files._review import Line, review
from sessions_app.roster_files._text import read_lines
from sessions_app.roster_files._workbook import read_workbook

__all__ = [
    "NAMES_LIMIT",
    "SIZE_LIMIT",
    "Cell",
    "Line",
    "NameList",
    "Reading",
    "RosterFileError",
    "read_file",
    "read_text",
    "review",
    "too_many_names",
]

_MOST_READINGS = 12
_ZIP_SIGNATURE = b"PK\x03\x04"


def read_text(text: str) -> NameList:
    """Read a typed or pasted list. Raises `RosterFileError`."""
    _check_size(len(text.encode(errors="replace")))
    return _name_list(read_lines(text))


def read_file(content: bytes) -> NameList:
    """Read a file by what it holds, whatever it is called. Raises `RosterFileError`."""
    _check_size(len(content))
    if content.startswith(_ZIP_SIGNATURE):
        return _name_list(read_workbook(content))
    text, notes = decode(content)
    return _name_list([replace(r, notes=[*notes, *r.notes]) for r in read_lines(text)])


def _check_size(size: int) -> None:
    if size > SIZE_LIMIT:
        raise RosterFileError(f"That list is larger than the limit of {SIZE_LIMIT // 2**20} MB.")


def _name_list(readings: Sequence[Reading]) -> NameList:
    readings = [reading for reading in readings if any(name.text for name in reading.names)]
    if not readings:
        raise RosterFileError("No names were found in that list: give one name on each line.")
    fitting = [reading for reading in readings if len(reading.names) <= NAMES_LIMIT]
    if not fitting:
        raise too_many_names()
    fitting.sort(key=lambda reading: not reading.likely)
    return NameList(fitting[:_MOST_READINGS])
