"""The forms that bring a list of names to the preview, and carry it from there to the roster."""

import json
from collections.abc import Iterable, Mapping
from typing import Any

from django import forms

from common.text import clean_line
from sessions_app import roster_files
from sessions_app.roster_files import Cell, NameList, RosterFileError


class OneNameForm(forms.Form):
    name = forms.CharField(
        label="Radio name or nickname",
        error_messages={"required": "Give a radio name or nickname."},
        widget=forms.TextInput(attrs={"autocomplete": "off", "dir": "auto"}),
    )


class PastedListForm(forms.Form):
    names = forms.CharField(
        label="Names",
        help_text="One on each line, or cells copied from a spreadsheet.",
        strip=False,  # Blank lines at the top count towards the row numbers.
        error_messages={"required": "Type or paste the names."},
        widget=forms.Textarea(attrs={"rows": 6, "spellcheck": "false"}),
    )

    def clean_names(self) -> NameList:
        try:
            return roster_files.read_text(self.cleaned_data["names"])
        except RosterFileError as error:
            raise forms.ValidationError(str(error)) from error


class ListFileForm(forms.Form):
    file = forms.FileField(
        label="CSV, xlsx or text file",
        help_text="Up to 2 MB. Only the names are kept.",
        error_messages={"required": "Choose a file.", "empty": "That file is empty."},
    )

    def clean_file(self) -> NameList:
        content = self.cleaned_data["file"].read(roster_files.SIZE_LIMIT + 1)
        try:
            return roster_files.read_file(content)
        except RosterFileError as error:
            raise forms.ValidationError(str(error)) from error


class EditedListForm(forms.Form):
    """The previewed names as text. Each line is taken as it stands, commas and all."""

    lines = forms.CharField(
        label="Names, one on each line",
        strip=False,
        error_messages={"required": "Give at least one name."},
        widget=forms.Textarea(attrs={"rows": 14, "spellcheck": "false"}),
    )

    def clean_lines(self) -> list[Cell]:
        lines = enumerate(self.cleaned_data["lines"].splitlines(), 1)
        filled = [(row, line) for row, line in lines if line.strip()]
        if len(filled) > roster_files.NAMES_LIMIT:
            raise forms.ValidationError(str(roster_files.too_many_names()))
        return [Cell(row, clean_line(line)) for row, line in filled]


def pack(names: Iterable[Cell]) -> str:
    """A whole list as one field's value: a field for each name would pass Django's limit."""
    rows = [[name.row, name.text, name.doubt] for name in names]
    return json.dumps(rows, ensure_ascii=False, separators=(",", ":"))


def unpack(packed: str, corrections: Mapping[str, Any], *, settle_doubts: bool) -> list[Cell]:
    """The list that `pack` was given, with the host's corrections, which are keyed by place.

    A name that comes back blank is left out. With `settle_doubts`, one that comes back unchanged
    has been looked at and found right.
    """
    names = []
    for place, name in enumerate(_unpacked(packed)):
        correction = corrections.get(f"name-{place}")
        if correction is None or (correction == name.text and not settle_doubts):
            names.append(name)
        elif text := clean_line(correction):
            names.append(Cell(name.row, text))
    return names


def _unpacked(packed: str) -> list[Cell]:
    damaged = RosterFileError("The list did not arrive whole. Paste or upload it again.")
    try:
        rows = json.loads(packed)
    except (ValueError, RecursionError) as error:
        raise damaged from error
    if not isinstance(rows, list) or len(rows) > roster_files.NAMES_LIMIT:
        raise damaged
    if not all(isinstance(row, list) and list(map(type, row)) == [int, str, str] for row in rows):
        raise damaged
    return [Cell(row, clean_line(text), clean_line(doubt)) for row, text, doubt in rows]
