"""The forms that bring a list of names to the preview, and carry it from there to the roster."""

import json
from collections.abc import Sequence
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
from sessions_app.refusals import list_refusal
from sessions_app.rules.name_lists.columns import read_file, read_text
from sessions_app.rules.name_lists.lines import (
    LINES_LIMIT,
    NAMES_LIMIT,
    Column,
    Doubt,
    Line,
    Problem,
    Take,
    UnreadableList,
)
from sessions_app.rules.name_lists.names import names_in

# Each line may send a tick box and a correction, and a request may have 1,000 fields.
LINES_A_PAGE = 400
# The columns travel in a form of their own, which must stay within the limit of 2 MB.
_MOST_COLUMN_BYTES = 1_000_000
_SALT = "sessions_app.columns"


@dataclass(frozen=True)
class Reading:
    """The ways to read a list, and the lines that the chosen one gives."""

    columns: Sequence[Column]
    chosen: int
    lines: list[Line]
    encoding_is_guess: bool = False


class OneNameForm(forms.Form):
    name = forms.CharField(
        label=gettext_lazy("Radio name or nickname"),
        error_messages={"required": gettext_lazy("Give a radio name or nickname.")},
        widget=forms.TextInput(attrs={"autocomplete": "off", "dir": "auto"}),
    )


class PastedListForm(forms.Form):
    names = forms.CharField(
        label=gettext_lazy("Names"),
        help_text=gettext_lazy("A sign-up list as it stands, or cells copied from a spreadsheet."),
        strip=False,  # Blank lines at the top count towards the row numbers.
        error_messages={"required": gettext_lazy("Type or paste the names.")},
        widget=forms.Textarea(attrs={"rows": 6, "spellcheck": "false"}),
    )

    def clean_names(self) -> Reading:
        try:
            columns = read_text(self.cleaned_data["names"])
            return Reading(columns, 0, names_in(columns[0]))
        except UnreadableList as error:
            raise forms.ValidationError(list_refusal(error.problem)) from error


class ListFileForm(forms.Form):
    file = forms.FileField(
        label=gettext_lazy("CSV, xlsx, ADIF or text file"),
        help_text=gettext_lazy(
            "Up to 2 MB. A meeting's attendance report works too. Only the names are kept."
        ),
        error_messages={
            "required": gettext_lazy("Choose a file."),
            "empty": gettext_lazy("That file is empty."),
        },
    )

    def clean_file(self) -> Reading:
        try:
            columns, encoding_is_guess = read_file(self.cleaned_data["file"].read())
            return Reading(columns, 0, names_in(columns[0]), encoding_is_guess)
        except UnreadableList as error:
            raise forms.ValidationError(list_refusal(error.problem)) from error


class EditedListForm(forms.Form):
    """The ticked names as text. Each line is taken as it stands, commas and all."""

    lines = forms.CharField(
        label=gettext_lazy("Names, one on each line"),
        strip=False,
        error_messages={"required": gettext_lazy("Give at least one name.")},
        widget=forms.Textarea(attrs={"rows": 14, "spellcheck": "false"}),
    )

    def clean_lines(self) -> Reading:
        lines = enumerate(self.cleaned_data["lines"].splitlines(), 1)
        filled = [(row, line) for row, line in lines if line.strip()]
        if len(filled) > NAMES_LIMIT:
            raise forms.ValidationError(list_refusal(Problem.TOO_MANY_NAMES))
        if not filled:
            raise forms.ValidationError(self.fields["lines"].error_messages["required"])
        return Reading([], 0, [Line(row, clean_line(line)) for row, line in filled])


def pack_columns(columns: Sequence[Column]) -> tuple[str, int]:
    """As many of the columns as fit in one field's value, and how many that is."""
    kept: list[Any] = []
    size = 0
    for column in columns:
        size += sum(len(line.text.encode(errors="replace")) + 5 for line in column.lines)
        if size > _MOST_COLUMN_BYTES:
            break
        kept.append(list(vars(column).values()))
    return signing.dumps(kept, salt=_SALT, compress=True), len(kept)


def choose_column(data: QueryDict) -> Reading:
    """The reading that the host picked among those that `pack_columns` was given."""
    try:
        columns = [
            Column(Take(take), [_line(*line) for line in lines], *rest)
            for take, lines, *rest in signing.loads(data.get("columns", ""), salt=_SALT)
        ]
        chosen = range(len(columns)).index(int(data.get("column", "")))
        return Reading(columns, chosen, names_in(columns[chosen]))
    except (signing.BadSignature, ValueError) as error:
        raise _damaged() from error
    except UnreadableList as error:
        raise Refused(list_refusal(error.problem)) from error


@dataclass
class Checklist:
    """The lines of a preview, and the places of those that are ticked.

    All of it travels in the field `list`, since a field for each name would pass Django's limit.
    The tick boxes of the page that was on show are laid over that.
    """

    lines: list[Line]
    ticked: set[int]

    @classmethod
    def from_post(cls, data: QueryDict) -> Self:
        checklist = cls._unpack(data.get("list", ""))
        if "shown" in data:
            shown, sent = checklist.page(data.get("shown")), set(data.getlist("tick"))
            checklist.ticked -= set(shown)
            checklist.ticked |= {place for place in shown if str(place) in sent}
        for place, line in enumerate(checklist.lines):
            text = data.get(f"name-{place}")
            if text is not None and (text := clean_line(text)) != line.text:
                # Whoever corrects a name wants it added, and an emptied box leaves it out.
                checklist.lines[place] = Line(line.row, text) if text else line
                (checklist.ticked.add if text else checklist.ticked.discard)(place)
        return checklist

    @classmethod
    def _unpack(cls, packed: str) -> Self:
        try:
            rows = json.loads(packed)
        except (ValueError, RecursionError) as error:
            raise _damaged() from error
        if not isinstance(rows, list) or not 0 < len(rows) <= 2 * LINES_LIMIT:
            raise _damaged()
        if not all(isinstance(r, list) and list(map(type, r[:3])) == [int, str, str] for r in rows):
            raise _damaged()
        lines = [_line(row[0], clean_line(row[1]), row[2]) for row in rows]
        return cls(lines, {place for place, row in enumerate(rows) if row[3:] != [0]})

    def pack(self) -> str:
        """Each line as its row, text and doubt, and then a 0 if it is not ticked."""
        rows = [
            [line.row, line.text, line.doubt or "", *([] if place in self.ticked else [0])]
            for place, line in enumerate(self.lines)
        ]
        return json.dumps(rows, ensure_ascii=False, separators=(",", ":"))

    def page(self, number: str | int | None) -> Page[int]:
        """The places of the lines on one page of the preview."""
        return Paginator(range(len(self.lines)), LINES_A_PAGE).get_page(number)

    @property
    def names(self) -> list[str]:
        return [self.lines[place].text for place in sorted(self.ticked)]


def _line(row: int, text: str, doubt: str | None) -> Line:
    return Line(row, text, Doubt(doubt) if doubt and doubt in list(Doubt) else None)


def _damaged() -> Refused:
    return Refused(_("The list did not arrive whole. Paste or upload it again."))
