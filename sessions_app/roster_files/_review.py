"""Says which names on a list cannot go on the roster, and why."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from common.errors import Refused
from sessions_app.roster_files._model import Cell
from sessions_app.rules.names import clean_name, fold_name

_SPREADSHEET_ERROR = re.compile(r"#(?:N/A|(?:REF|VALUE|DIV/0|NUM|NULL|SPILL|ERROR)!|NAME\?)")


@dataclass(frozen=True, slots=True)
class Line:
    """A line of the preview. With no fault, its name can be added."""

    row: int
    name: str
    fault: str = ""


def review(names: Iterable[Cell], roster: Mapping[str, str], room: int) -> list[Line]:
    """Check a list against a roster, given as names by their folded form, with room for so many."""
    accepted: dict[str, Cell] = {}
    lines = []
    for name in names:
        folded = fold_name(name.text)
        fault = _fault_in(name.text)
        if not fault and folded in roster:
            fault = f"{roster[folded]} is already on the roster."
        if not fault and (first := accepted.get(folded)):
            fault = f"This counts as the same name as {first.text}, in row {first.row:,}."
        if not fault and len(accepted) >= room:
            fault = f"There is no room: the roster holds {len(roster) + room:,} at most."
        if not fault:
            accepted[folded] = name
        lines.append(Line(name.row, name.text, fault or name.doubt))
    return lines


def _fault_in(text: str) -> str:
    if not text:
        return "This row has no name."
    if _SPREADSHEET_ERROR.fullmatch(text):
        return "The spreadsheet holds an error, or a formula with no saved result, here."
    if "\N{REPLACEMENT CHARACTER}" in text:
        return "A letter of this name was lost when the file was saved."
    try:
        clean_name(text)
    except Refused as refusal:
        return str(refusal)
    return ""
