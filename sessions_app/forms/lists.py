"""The forms that bring a pasted or uploaded list to its preview, and carry it from there."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Self

from django import forms
from django.core import signing
from django.core.paginator import Page, Paginator
from django.http import QueryDict
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from common import refusals
from common.errors import Refused
from common.text import clean_line
from common.words import number
from sessions_app.domain.names import name_refusal
from sessions_app.rules.name_lists.columns import Column, Rank, columns_in
from sessions_app.rules.name_lists.lines import (
    NAMES_LIMIT,
    Doubt,
    Line,
    Problem,
    Row,
    Sheet,
    UnreadableList,
)
from sessions_app.rules.name_lists.names import names_in
from sessions_app.rules.name_lists.sources import read_file, read_text
from sessions_app.rules.names import fault_in, fold_name

# Each line may send a tick box and two corrections, and a request may have 1,000 fields.
LINES_A_PAGE = 300
# The sheets travel in a form of their own, which must stay within the limit of 2 MB.
_MOST_PACKED = 1_900_000

# For each line in turn, why it cannot be saved after those before it, or nothing if it can.
Objections = Callable[[list[Line]], Iterator[str]]
# Takes a posted preview, a line, its place, and whether it was shown ticked. Gives the line as the
# host has corrected it, or None if they have not.
Correction = Callable[[QueryDict, Line, int, bool], Line | None]


@dataclass(frozen=True)
class Choice:
    """The columns that a host may pick from. `chosen` is None if the best is only a guess."""

    field: str
    title: str
    columns: Sequence[Column]
    chosen: int | None

    @property
    def column(self) -> Column:
        return self.columns[self.chosen or 0]


class ListForm(forms.Form):
    """Takes a paste, a file, or the sheets of an earlier preview with the column that was picked.

    A valid one has `sheets`, `choices` and `lines`. A subclass adds the field `paste_field`.
    """

    paste_field: str
    file = forms.FileField(
        label=gettext_lazy("Spreadsheet, CSV, ADIF or text file"),
        help_text=gettext_lazy("Up to 2 MB. Only what you tick in the preview is kept."),
        required=False,
        error_messages={"empty": gettext_lazy("That file is empty.")},
    )

    def clean(self) -> None:
        if self.errors:
            return
        is_paste = self.paste_field in self.data and not self.cleaned_data["file"]
        with refusals.shown_on(self, self.paste_field if is_paste else "file"):
            try:
                self.sheets = self._read_sheets()
                if not (columns := columns_in(self.sheets)):
                    raise UnreadableList(Problem.NO_NAMES)
                self.choices, self.lines = self.read(columns)
            except UnreadableList as error:
                raise Refused(_(error.problem.value) % {"limit": number(NAMES_LIMIT)}) from error

    def _read_sheets(self) -> list[Sheet]:
        if "sheets" in self.data:
            return [
                Sheet([Row(*row) for row in rows], [Row(*row) for row in lines], *rest)
                for rows, lines, *rest in _unpack(self.data["sheets"], "sheets")
            ]
        if upload := self.cleaned_data["file"]:
            return read_file(upload.read())
        if text := self.cleaned_data[self.paste_field]:
            return [read_text(text)]
        raise Refused(_("Choose a file, or paste a list."))

    def read(self, columns: list[Column]) -> tuple[list[Choice], list[Line]]:
        names = self.choose_names(columns)
        return [names], names_in(names.column)

    def choose_names(self, columns: list[Column]) -> Choice:
        is_sure = columns[0].rank >= Rank.WORDS
        return self.choose("column", _("Where the names are taken from"), columns, is_sure)

    def choose(self, name: str, title: str, columns: list[Column], is_first_sure: bool) -> Choice:
        picks = {str(place): place for place in range(len(columns))}
        default = 0 if is_first_sure and not columns[0].sheet.is_hidden else None
        return Choice(name, title, columns, picks.get(self.data.get(name, ""), default))

    def pack_sheets(self) -> str:
        """Nothing if they are too large to be sent back."""
        packed = signing.dumps(self.sheets, salt="sheets", compress=True)
        return packed if len(packed) <= _MOST_PACKED else ""


@dataclass
class Checklist:
    """The lines of a preview, the places of those that are ticked, and why they are being added.

    All of it travels in the field `list`, since a field for each name would pass Django's limit.
    The tick boxes of the page that was on show are laid over that.
    """

    lines: list[Line]
    ticked: set[int]
    reason: str

    @classmethod
    def from_post(cls, data: QueryDict, corrected: Correction) -> Self:
        rows, ticked, reason = _unpack(data.get("list", ""), "list")
        lines = [Line(n, text, doubt and Doubt(doubt), *rest) for n, text, doubt, *rest in rows]
        checklist = cls(lines, set(ticked), data.get("reason", reason))
        if "shown" in data:
            shown, sent = checklist.page(data.get("shown")), set(data.getlist("tick"))
            checklist.ticked -= set(shown)
            checklist.ticked |= {place for place in shown if str(place) in sent}
        shown_ticked = set(ticked)
        for place, line in enumerate(lines):
            if new := corrected(data, line, place, place in shown_ticked):
                lines[place] = new
                if new.doubt is None:  # Whoever corrects a line wants it saved.
                    checklist.ticked.add(place)
                elif new.doubt is Doubt.LEFT_OUT:
                    checklist.ticked.discard(place)
        return checklist

    def pack(self) -> str:
        content = [self.lines, sorted(self.ticked), self.reason]
        return signing.dumps(content, salt="list", compress=True)

    def page(self, number: str | int | None) -> Page[int]:
        """The places of the lines on one page of the preview."""
        return Paginator(range(len(self.lines)), LINES_A_PAGE).get_page(number)

    @property
    def ticked_lines(self) -> list[Line]:
        return [self.lines[place] for place in sorted(self.ticked)]

    @property
    def undoubted(self) -> set[int]:
        return {place for place, line in enumerate(self.lines) if not line.doubt}

    def obstacles(self, objections: Objections) -> dict[int, str]:
        """Why lines cannot be saved as they stand, by place. Ticked lines have the first claim."""
        places = [*sorted(self.ticked), *sorted(self.undoubted - self.ticked)]
        reasons = objections([self.lines[place] for place in places])
        return {place: reason for place, reason in zip(places, reasons, strict=True) if reason}


def name_objections(further: Callable[[Line, int], str], lines: list[Line]) -> Iterator[str]:
    """For lists of new names. `further` also gets the number of lines accepted so far."""
    accepted: dict[str, Line] = {}
    for line in lines:
        if fault := fault_in(line.text):
            yield name_refusal(fault, line.text)
        elif first := accepted.get(fold_name(line.text)):
            sentence = _("This counts as the same name as %(name)s, in row %(row)s.")
            yield sentence % {"name": first.text, "row": number(first.row)}
        else:
            if not (reason := further(line, len(accepted))):
                accepted[fold_name(line.text)] = line
            yield reason


def typed_correction(data: QueryDict, line: Line, place: int, was_ticked: bool) -> Line | None:
    """From the boxes for a name and its points. An emptied name leaves the line out."""
    text = clean_line(data.get(f"name-{place}", line.text))
    points = clean_line(data.get(f"points-{place}", line.value))
    if (text, points) == (clean_line(line.text), clean_line(line.value)):
        return None
    return Line(line.row, text, None, points) if text else line._replace(doubt=Doubt.LEFT_OUT)


def _unpack(packed: str, salt: str) -> Any:
    try:
        return signing.loads(packed, salt=salt)
    except signing.BadSignature as error:
        raise Refused(_("The list did not arrive whole. Paste or upload it again.")) from error
