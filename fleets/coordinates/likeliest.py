"""Chooses the likeliest orders among the cells of a message.

Cells that stand together form a run. The words around each run give it a weight, corrections are
applied, and the last likely full list is taken, or else all the likely cells.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from itertools import pairwise

from fleets.coordinates import cues
from fleets.coordinates.cell import Coordinate
from fleets.coordinates.finding import Found
from fleets.coordinates.markup import PlainMessage, withdrawn_spans

_NEARBY = 120  # How many characters beside a run are looked at.


class Weight(IntEnum):
    RULED_OUT = 0
    REMARK = 1  # Taken only if it is a full list and nothing is likelier.
    PLAIN = 2


@dataclass
class Run:
    cells: list[Found]
    before: str  # The text back to the previous run.
    after: str
    weight: Weight = Weight.PLAIN


def best_reading(message: PlainMessage, found: Sequence[Found], allowed: int) -> list[Found]:
    text = message.without_markup
    withdrawn = {at for span in _not_the_writers(message.text, found) for at in range(*span)}
    own = [each for each in found if each.start not in withdrawn]
    runs = _runs(text, _without_look_alikes(text, own, allowed))
    for run in runs:
        run.weight = _weigh(run)
    for at in range(len(runs) - 2):
        _swap(*runs[at : at + 3])
    for first, second in pairwise([run for run in runs if run.cells]):
        _correct(first, second)
    shots: dict[Coordinate, Found] = {}
    for each in _likeliest(runs, allowed):
        if each.on_board and len(shots) < allowed:
            shots.setdefault(each.cell, each)
    return list(shots.values())


def _not_the_writers(text: str, found: Sequence[Found]) -> Iterator[tuple[int, int]]:
    yield from withdrawn_spans(text)
    yield from (aside.span() for aside in cues.DEVICE_OR_QUOTATION.finditer(text))
    # Above all the cells, the same lines are only the heading of a forwarded message.
    if found and (trailer := cues.TRAILER.search(text, found[0].end)):
        yield trailer.start(), len(text)


def _without_look_alikes(text: str, found: Sequence[Found], allowed: int) -> list[Found]:
    """Leave out ordinary words, text speak, and "R3" or "K9:" at the head of a message."""
    cells = [
        each for each in found if not (each.doubtful or cues.TEXT_SPEAK.match(text, each.start))
    ]
    is_round = len(cells) > allowed and text[cells[0].start] in "Rr"
    return cells[1:] if is_round or (cells[1:] and text.startswith(":", cells[0].end)) else cells


def _runs(text: str, cells: Sequence[Found]) -> list[Run]:
    gaps = [text[before.end : after.start] for before, after in pairwise(cells)]
    joined = [len(gap) < _NEARBY and _joins(gap) for gap in gaps]
    in_line = [joins and "\n" not in gap for joins, gap in zip(joined, gaps, strict=True)]
    runs: list[Run] = []
    for at, cell in enumerate(cells):
        # A line break continues a list only where each line has one cell.
        beside_a_line = any(in_line[max(at - 2, 0) : at + 1])
        if at and (in_line[at - 1] or (joined[at - 1] and not beside_a_line)):
            runs[-1].cells.append(cell)
        else:
            runs.append(Run([cell], (gaps[at - 1] if at else text[: cell.start])[-_NEARBY:], ""))
        following = gaps[at] if at < len(gaps) else text[cell.end :]
        runs[-1].after = following[:_NEARBY]
    return runs


def _joins(gap: str) -> bool:
    if cues.RESULT.match(gap) or gap.count("\n") > 1 or gap.endswith("\n*"):
        return False
    if gap.startswith(")") and "(" not in gap:  # The end of an aside: "D4 (next to C4), H12".
        return False
    return not re.search(r"[^\W_]|[>→?!]|^\.", cues.JOINER.sub("", gap))


def _weigh(run: Run) -> Weight:
    # A heading such as "Last round:" speaks for the line under it.
    heading = re.sub(r":\s+(?:[-*•]|1[.)])? ?\Z", ": ", run.before)
    clause = cues.CLAUSE_END.split(cues.SENTENCE_END.split(heading)[-1])[-1]
    if cues.RESULT.match(run.after):
        return Weight.RULED_OUT
    if ruled_out := cues.RULED_OUT.search(clause):
        # In mid-clause it is often an aside: "let's not overthink it".
        is_aside = clause[: ruled_out.start()].strip().lower() not in ("", "i", "do", "please")
        return Weight.REMARK if is_aside else Weight.RULED_OUT
    return Weight.REMARK if cues.REMARK_BEFORE.search(clause) else Weight.PLAIN


def _swap(listed: Run, first: Run, second: Run) -> None:
    """After a list, "change A1 to H12" and "H12 instead of A1" put H12 where A1 stood."""
    outline = f"{first.before}#{second.before}#"
    is_old_first = cues.OLD_THEN_NEW.search(outline)
    if not is_old_first and not cues.NEW_THEN_OLD.search(outline):
        return
    old, new = (first, second) if is_old_first else (second, first)
    swaps = {gone.cell: each for gone, each in zip(old.cells, new.cells, strict=False)}
    if listed.weight is Weight.PLAIN and any(each.cell in swaps for each in listed.cells):
        listed.cells = [swaps.get(each.cell, each) for each in listed.cells]
        first.cells, second.cells = [], []


def _correct(first: Run, second: Run) -> None:
    """In "no wait, H11" the new cell replaces the only one in its row, or else the list's end."""
    if cues.CORRECTION.search(second.before) and second.weight and first.weight is Weight.PLAIN:
        rows, row = [each.cell.row for each in first.cells], second.cells[0].cell.row
        if len(second.cells) == rows.count(row) == 1:
            first.cells[rows.index(row)] = second.cells.pop()
        elif not second.before.endswith(" and "):
            first.cells[-len(second.cells) :], second.cells = second.cells, []


def _likeliest(runs: Sequence[Run], allowed: int) -> list[Found]:
    likely = [run for run in runs if run.weight is Weight.PLAIN and run.cells]
    full = [run for run in likely or runs if run.weight and len(run.cells) == allowed]
    if full:  # The later one is the second thought.
        return full[-1].cells
    return [each for run in likely for each in run.cells]
