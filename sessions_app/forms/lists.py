"""The forms that bring a pasted or uploaded list to its preview, and carry it from there."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Self

from django import forms
from django.core import signing
from django.core.paginator import Page, Paginator
from django.http import QueryDict
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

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

# Why a line cannot be added after so many others, or nothing if it can.
Objection = Callable[[Line, int], str]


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
        upload = self.cleaned_data.get("file")
        source = "file" if upload or self.paste_field not in self.data else self.paste_field
        try:
            if "sheets" in self.data:
                self.sheets = [
                    Sheet([Row(*row) for row in rows], [Row(*row) for row in lines], *rest)
                    for rows, lines, *rest in _unpack(self.data["sheets"], "sheets")
                ]
            elif upload:
                self.sheets = read_file(upload.read())
            elif text := self.cleaned_data.get(self.paste_field):
                self.sheets = [read_text(text)]
            else:
                raise Refused(_("Choose a file, or paste a list."))
            if not (columns := columns_in(self.sheets)):
                raise UnreadableList(Problem.NO_NAMES)
            self.choices, self.lines = self.read(columns)
        except UnreadableList as error:
            self.add_error(source, list_refusal(error.problem))
        except Refused as refusal:
            if not self.has_error("file"):
                self.add_error(source, str(refusal))

    def read(self, columns: list[Column]) -> tuple[list[Choice], list[Line]]:
        names = self.choose_names(columns)
        return [names], names_in(names.column)

    def choose_names(self, columns: list[Column]) -> Choice:
        is_sure = columns[0].rank >= Rank.WORDS
        return self.choose("column", _("Where the names are taken from"), columns, is_sure)

    def choose(self, name: str, title: str, columns: list[Column], is_first_sure: bool) -> Choice:
        picks = {str(place): place for place in range(len(columns))}
        chosen = picks.get(self.data.get(name, ""), 0 if is_first_sure else None)
        return Choice(name, title, columns, chosen)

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
    def from_post(cls, data: QueryDict) -> Self:
        rows, ticked, reason = _unpack(data.get("list", ""), "list")
        lines = [Line(row, text, doubt and Doubt(doubt), rest) for row, text, doubt, rest in rows]
        checklist = cls(lines, set(ticked), data.get("reason", reason))
        if "shown" in data:
            shown, sent = checklist.page(data.get("shown")), set(data.getlist("tick"))
            checklist.ticked -= set(shown)
            checklist.ticked |= {place for place in shown if str(place) in sent}
        for place, line in enumerate(lines):
            text = clean_line(data.get(f"name-{place}", line.text))
            points = clean_line(data.get(f"points-{place}", line.points))
            if (text, points) != (clean_line(line.text), clean_line(line.points)):
                # Whoever corrects a line wants it added, and an emptied name leaves it out.
                lines[place] = Line(line.row, text, None, points) if text else line
                (checklist.ticked.add if text else checklist.ticked.discard)(place)
        return checklist

    def pack(self) -> str:
        content = [self.lines, sorted(self.ticked), self.reason]
        return signing.dumps(content, salt="list", compress=True)

    def page(self, number: str | int | None) -> Page[int]:
        """The places of the lines on one page of the preview."""
        return Paginator(range(len(self.lines)), LINES_A_PAGE).get_page(number)

    @property
    def undoubted(self) -> set[int]:
        return {place for place, line in enumerate(self.lines) if not line.doubt}

    def obstacles(self, objection: Objection) -> dict[int, str]:
        """Why lines cannot be added as they stand, by place. Ticked lines have the first claim."""
        accepted: dict[str, Line] = {}
        found = {}
        for place in [*sorted(self.ticked), *sorted(self.undoubted - self.ticked)]:
            line = self.lines[place]
            if fault := fault_in(line.text):
                found[place] = name_refusal(fault, line.text)
            elif first := accepted.get(fold_name(line.text)):
                sentence = _("This counts as the same name as %(name)s, in row %(row)s.")
                found[place] = sentence % {"name": first.text, "row": number(first.row)}
            elif reason := objection(line, len(accepted)):
                found[place] = reason
            else:
                accepted[fold_name(line.text)] = line
        return found


def list_refusal(problem: Problem) -> str:
    match problem:
        case Problem.NO_NAMES:
            return _("No names were found in that list: give one name on each line.")
        case Problem.TOO_MANY_NAMES:
            sentence = _("That list is longer than the limit of %(limit)s names.")
            return sentence % {"limit": number(NAMES_LIMIT)}
        case Problem.NOT_A_LIST:
            return _(
                "That file is damaged, has a password, or is of a kind that cannot be read, such "
                "as a PDF or a picture. Save it as CSV or xlsx, or paste the names."
            )
        case Problem.LARGE_WORKBOOK:
            return _(
                "That workbook has more than 400,000 cells or 100 sheets, or a cell far from the "
                "others. Save it as CSV, copy the names into a new workbook, or paste them."
            )
        case Problem.CONTEST_LOG:
            return _("That is a contest log in Cabrillo format. Export the log as ADIF instead.")
        case Problem.VCARD:
            return _("Those are contacts in vCard format. Export them as CSV, or paste the names.")


def doubt_reason(doubt: Doubt) -> str:
    return {
        Doubt.HEADING: _("This looks like a heading."),
        Doubt.TITLE: _("This looks like a title, or part of one."),
        Doubt.REMARK: _("This looks like a total or a remark."),
        Doubt.EMPTY: _("This holds only numbering or markup."),
        Doubt.RESERVE: _("Listed as a reserve or a maybe."),
        Doubt.WITHDRAWN: _("Struck out, or listed as not playing."),
        Doubt.NO_NAME: _("This row has no name where the others have theirs."),
        Doubt.SEVERAL: _("This may be more than one player."),
        Doubt.SLIPPED: _("This row has more cells than there are headings."),
        Doubt.GARBLED: _("This may have been garbled when the list was saved."),
        Doubt.NUMBER_IN_NAME: _("The number at the end of this name may not belong to it."),
        Doubt.THOUSANDS: _("This was read as thousands, but may have been meant otherwise."),
    }[doubt]


def _unpack(packed: str, salt: str) -> Any:
    try:
        return signing.loads(packed, salt=salt)
    except signing.BadSignature as error:
        raise Refused(_("The list did not arrive whole. Paste or upload it again.")) from error
