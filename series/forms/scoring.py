"""Points, merged names, the end of a season, and prizes."""

import re
from collections.abc import Mapping
from datetime import date
from typing import Any

from django import forms
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from common.errors import Refused
from common.web.fields import LineField
from common.words import number
from series.forms.schedule import DayField
from series.models import Series
from sessions_app.forms.fields import SENTENCE_LIMIT, ParagraphsField
from sessions_app.refusals import clean_name
from sessions_app.rules.names import NAME_LIMIT, fold_name

MOST_POINTS = 100_000
# A name, then whatever a spreadsheet or a person puts between two columns, then a whole number.
_NAME_AND_POINTS = re.compile(r"(?P<name>.*?)[ ,;:]+(?P<points>[-+−]?[0-9]{1,9})")
_LONGEST_LINE = 100


def _known_name(label: Any) -> LineField:
    widget = forms.TextInput({"list": "known-names", "autocomplete": "off"})
    return LineField(label=label, max_length=NAME_LIMIT, widget=widget)


class _WithReason(forms.Form):
    reason = LineField(
        label=gettext_lazy("Reason"),
        max_length=SENTENCE_LIMIT,
        help_text=gettext_lazy("Everybody can read it."),
    )


class PointsForm(_WithReason):
    name = _known_name(gettext_lazy("Player"))
    points = forms.IntegerField(
        label=gettext_lazy("Points"),
        min_value=-MOST_POINTS,
        max_value=MOST_POINTS,
        help_text=gettext_lazy("To take points away, put a minus sign first."),
    )
    field_order = ["name", "points"]

    def clean_name(self) -> str:
        try:
            return clean_name(self.cleaned_data["name"])
        except Refused as refusal:
            raise forms.ValidationError(str(refusal)) from None

    def clean_points(self) -> int:
        points: int = self.cleaned_data["points"]
        if points == 0:
            raise forms.ValidationError(_("Give a number other than 0."))
        return points

    def changes(self) -> list[tuple[str, int]]:
        return [(self.cleaned_data["name"], self.cleaned_data["points"])]


class PastedTableForm(_WithReason):
    table = ParagraphsField(
        label=gettext_lazy("Names and points"),
        rows=6,
        help_text=gettext_lazy(
            "One player on each line, the name and then the points. "
            "You can paste two columns from a spreadsheet."
        ),
    )
    field_order = ["table"]

    def clean_table(self) -> list[tuple[str, int]]:
        changes: dict[str, tuple[str, int]] = {}
        for position, line in enumerate(self.cleaned_data["table"].splitlines(), 1):
            try:
                if line:
                    name, points = _read_line(line)
                    if fold_name(name) in changes:
                        raise Refused(_("%(name)s is on an earlier line too.") % {"name": name})
                    changes[fold_name(name)] = (name, points)
            except Refused as refusal:
                values = {"number": position, "line": line[:_LONGEST_LINE], "fault": refusal}
                words = _("Line %(number)s, “%(line)s”: %(fault)s") % values
                raise forms.ValidationError(words) from None
        return list(changes.values())

    def changes(self) -> list[tuple[str, int]]:
        return list(self.cleaned_data["table"])


def _read_line(line: str) -> tuple[str, int]:
    match = _NAME_AND_POINTS.fullmatch(line) if len(line) <= _LONGEST_LINE else None
    if match is None:
        raise Refused(_("A line needs a name and then a whole number, as in “Ada 12”."))
    points = int(match["points"].replace("−", "-"))
    if abs(points) > MOST_POINTS:
        raise Refused(
            _("The most that can be added or taken is %(most)s.") % {"most": number(MOST_POINTS)}
        )
    return clean_name(match["name"]), points


class MergeForm(forms.Form):
    name = _known_name(gettext_lazy("This name"))
    into = _known_name(gettext_lazy("Counts as this player"))


class EndSeasonForm(forms.Form):
    # The season and the table that the page showed.
    number = forms.IntegerField(required=False, min_value=1, widget=forms.HiddenInput)
    digest = forms.CharField(required=False, widget=forms.HiddenInput)
    name = LineField(
        label=gettext_lazy("Name of the season"),
        required=False,
        max_length=60,
        help_text=gettext_lazy("Such as “Winter 2027”. Left empty, it keeps its number."),
    )
    prize = LineField(
        label=gettext_lazy("Prize for the season's champion"),
        required=False,
        max_length=SENTENCE_LIMIT,
    )

    def clean_prize(self) -> str | None:
        """None if the POST left it out, which means the prize that the series has announced."""
        return self.cleaned_data["prize"] if "prize" in self.data else None


class HandoverForm(forms.Form):
    prize = forms.CharField(max_length=500)
    day = DayField(label=gettext_lazy("Handed over on"), required=False)

    def __init__(self, data: Mapping[str, Any] | None, series: Series) -> None:
        super().__init__(data)
        self.today = timezone.localdate(None, series.zone)

    def clean_day(self) -> date | None:
        day: date | None = self.cleaned_data["day"]
        if day and day > self.today:
            raise forms.ValidationError(_("That day has not come yet."))
        return day
