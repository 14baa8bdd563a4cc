"""Chooses the likeliest orders among the cells of a message.

Cells that stand together form a run. The words around each run give it a weight, corrections are
applied, and the weightiest runs fill the allowance.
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
_LONGEST_QUOTATION = 1_000
_BLANK_LINE = re.compile(r"\S *+\n *+\n")


class Weight(IntEnum):
    RULED_OUT = 0
    REMARK = 1  # Taken only if it is a full list and nothing is likelier.
    QUOTED = 2  # Under "Ada wrote:", which may as well be the heading of Ada's own message.
    PLAIN = 3
    ORDER = 4


@dataclass
class Run:
    cells: list[Found]
    before: str  # The text back to the previous run.
    after: str
    weight: Weight = Weight.PLAIN


def best_reading(message: PlainMessage, found: Sequence[Found], allowed: int) -> list[Found]:
    text = message.without_markup
    withdrawn = _covered(len(text), _not_the_writers(message.text, found))
    quoted = _covered(len(text), _quotations(message.text))
    own = [each for each in found if not withdrawn[each.start]]
    runs = _runs(text, _without_look_alikes(text, own, allowed))
    for run in runs:
        run.weight = _weigh(run)
        if quoted[run.cells[0].start]:
            run.weight = min(run.weight, Weight.QUOTED)
    _apply_corrections(runs)
    shots: dict[Coordinate, Found] = {}
    for each in _likeliest(runs, allowed):
        if each.on_board and len(shots) < allowed:
            shots.setdefault(each.cell, each)
    return list(shots.values())


def _covered(length: int, spans: Iterator[tuple[int, int]]) -> bytearray:
    covered = bytearray(length)
    for start, end in spans:
        covered[start:end] = b"\1" * (min(end, length) - start)
    return covered


def _not_the_writers(text: str, found: Sequence[Found]) -> Iterator[tuple[int, int]]:
    yield from withdrawn_spans(text)
    yield from (line.span() for line in cues.DEVICE.finditer(text))
    # Above all the cells, the same lines are only the heading of a forwarded message.
    if found and (trailer := cues.TRAILER.search(text, found[0].end)):
        yield trailer.start(), len(text)


def _quotations(text: str) -> Iterator[tuple[int, int]]:
    end = 0
    while attribution := cues.ATTRIBUTION.search(text, end):
        start = attribution.end()
        limit = start + _LONGEST_QUOTATION
        closing = cues.END_OF_QUOTATION.search(text, start, limit)
        closing = closing or _BLANK_LINE.search(text, start, limit)
        end = closing.end() if closing else limit
        yield start, end


def _without_look_alikes(text: str, found: Sequence[Found], allowed: int) -> list[Found]:
    """Leave out ordinary words, text speak, and "R3" at the head of round 3's orders."""
    has_capitals = any(text[each.start].isupper() for each in found)

    def is_text_speak(each: Found) -> bool:
        speak = cues.TEXT_SPEAK.match(text, each.start, each.end + _NEARBY)
        return speak is not None and (has_capitals or speak[0].startswith("b4"))

    cells = [each for each in found if not is_text_speak(each)]
    sure = [each for each in cells if not each.doubtful]
    if len(sure) < allowed:  # Then a doubtful cell may complete a list that it stands in.
        runs = [run for run in _runs(text, cells) if len(run.cells) > 1]
        listed = {each for run in runs for each in run.cells}
        sure = [each for each in cells if not each.doubtful or each in listed]
    if len(sure) > 1:
        first = sure[0]
        is_round = text[first.start] in "Rr" and (len(sure) > allowed or not first.on_board)
        if is_round or text.startswith(":", first.end):
            return sure[1:]
    return sure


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
    if cues.RESULT.match(gap) or cues.OR.match(gap) or gap.count("\n") > 1 or gap.endswith("\n*"):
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
    ruled_out, orders = cues.RULED_OUT.search(clause), cues.ORDERS.search(clause)
    # "My shots for next round" are orders, and "next round I'll try" is only a plan.
    if ruled_out and not (orders and ruled_out[0].lower().startswith("next")):
        # In mid-clause it is often an aside: "let's not overthink it".
        is_aside = clause[: ruled_out.start()].strip().lower() not in ("", "i", "do", "please")
        return Weight.REMARK if is_aside else Weight.RULED_OUT
    if cues.REMARK_BEFORE.search(clause):
        return Weight.REMARK
    return Weight.ORDER if orders or cues.CORRECTION.search(run.before) else Weight.PLAIN


def _apply_corrections(runs: Sequence[Run]) -> None:
    for at, (first, second) in enumerate(pairwise(runs)):
        link = second.before
        is_change = cues.CHANGE.search(first.before) and cues.CHANGED_TO.fullmatch(link)
        if is_change or cues.REPLACED_BY.fullmatch(link):
            old = first.cells[-len(second.cells) :]
            _replace(runs[max(at - 2, 0) : at + 1], old, second)
        elif cues.INSTEAD_OF.fullmatch(link):
            _replace(runs[max(at - 2, 0) : at], second.cells, first)
        elif cues.OR.fullmatch(link):
            del second.cells[: len(first.cells) if len(first.cells) == len(second.cells) else 1]
        elif cues.CORRECTION.search(link) and second.weight and first.weight >= Weight.PLAIN:
            is_aimed = cues.INSTEAD_OF.fullmatch(second.after) or cues.CHANGE.search(link)
            adds = link.endswith(" and ")
            if not is_aimed and not adds and not cues.REPLACED_BY.fullmatch(second.after):
                _replace([first], _corrected(first, second), second)


def _corrected(first: Run, second: Run) -> list[Found]:
    """What "no wait, H11" corrects: the only cell in the same row, or else the list's end."""
    if len(second.cells) == 1:
        same_row = [each for each in first.cells if each.cell.row == second.cells[0].cell.row]
        if len(same_row) == 1:
            return same_row
    return first.cells[-len(second.cells) :]


def _replace(earlier: Sequence[Run], old: Sequence[Found], new: Run) -> None:
    """Put the new cells where the old ones first stood, and take the old ones out everywhere."""
    gone = {each.cell for each in old}
    for run in earlier:
        places = [at for at, each in enumerate(run.cells) if each.cell in gone]
        run.cells = [each for each in run.cells if each.cell not in gone]
        if places and run.weight >= Weight.PLAIN:
            run.cells[places[0] : places[0]] = new.cells
            new.cells = []


def _likeliest(runs: Sequence[Run], allowed: int) -> list[Found]:
    likely = [run for run in runs if run.weight >= Weight.PLAIN and run.cells]
    likely = likely or [run for run in runs if run.weight == Weight.QUOTED and run.cells]
    full = [run for run in likely or runs if run.weight and len(run.cells) == allowed]
    if full:  # Of two that weigh the same, the later one is the second thought.
        return max(reversed(full), key=lambda run: run.weight).cells
    taken, count = [], 0
    for run in sorted(likely, key=lambda run: (-run.weight, -len(run.cells))):
        if count < allowed:
            taken.append(run)
            count += len(run.cells)
    taken.sort(key=lambda run: run.cells[0].start)
    return [each for run in taken for each in run.cells]
