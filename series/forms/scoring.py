"""What hosts do to the table: points, merged names, the end of a season, and prizes."""

import re
from collections.abc import Mapping
from datetime import date
from typing import Any

from django import forms
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from common import refusals
from common.fields import LineField
from common.words import number
from series.forms.schedule import DayField
from series.models import Season, Series
from series.rules.point_lists import (
    MOST_POINTS,
    name_columns,
    points_columns,
    points_in,
    whole_points,
)
from series.rules.points import MOST_PLACES
from sessions_app.domain.change import require_hidden_fields
from sessions_app.domain.names import clean_name
from sessions_app.forms.fields import SENTENCE_LIMIT
from sessions_app.forms.lists import Choice, ListForm
from sessions_app.rules.name_lists.columns import Column, Take
from sessions_app.rules.name_lists.lines import Line
from sessions_app.rules.names import NAME_LIMIT


def known_name(label: Any) -> LineField:
    widget = forms.TextInput({"list": "known-names", "autocomplete": "off"})
    return LineField(label=label, max_length=NAME_LIMIT, widget=widget)


class MergeForm(forms.Form):
    name = known_name(gettext_lazy("This name"))
    into = known_name(gettext_lazy("Counts as this player"))


class ScaleForm(forms.Form):
    scale = LineField(
        label=gettext_lazy("Points for each place"),
        max_length=200,
        help_text=gettext_lazy("From first place down, for up to 20 places, such as 10 6 4 3 2 1."),
    )
    best_nights = forms.IntegerField(
        label=gettext_lazy("How many of each player's best nights give points"),
        required=False,
        min_value=1,
        max_value=999,
        help_text=gettext_lazy("Left empty, every night counts."),
    )

    def __init__(self, data: Mapping[str, Any] | None, season: Season) -> None:
        scale = " ".join(map(str, season.scale))
        super().__init__(data, initial={"scale": scale, "best_nights": season.best_nights})

    def clean_scale(self) -> list[int]:
        typed = re.split(r"[\s,;]+", self.cleaned_data["scale"].strip(",; "))
        if odd := [each for each in typed if not re.fullmatch(r"\d{1,3}", each)]:
            words = _("“%(text)s” is not a whole number from 0 to 999.")
            raise forms.ValidationError(words % {"text": odd[0]})
        if len(typed) > MOST_PLACES:
            words = _("At most %(most)s places can have points.")
            raise forms.ValidationError(words % {"most": MOST_PLACES})
        scale = [int(each) for each in typed]
        if scale != sorted(scale, reverse=True):
            raise forms.ValidationError(_("No place can have more points than the one above it."))
        return scale


class EndSeasonForm(forms.Form):
    # The season and the table that the page showed.
    number = forms.IntegerField(min_value=1, widget=forms.HiddenInput)
    digest = forms.CharField(widget=forms.HiddenInput)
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

    def clean(self) -> None:
        with refusals.as_invalid():
            require_hidden_fields(
                *(self.cleaned_data.get(name, "") for name in ("number", "digest"))
            )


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


class ReasonForm(forms.Form):
    reason = LineField(
        label=gettext_lazy("Reason"),
        max_length=SENTENCE_LIMIT,
        help_text=gettext_lazy("Everybody can read it."),
        error_messages={"required": gettext_lazy("Give a reason.")},
    )


class PointsForm(ReasonForm):
    name = known_name(gettext_lazy("Player"))
    points = forms.IntegerField(
        label=gettext_lazy("Points"),
        min_value=-MOST_POINTS,
        max_value=MOST_POINTS,
        help_text=gettext_lazy("To take points away, put a minus sign first."),
    )
    field_order = ["name", "points"]

    def clean_name(self) -> str:
        with refusals.as_invalid():
            return clean_name(self.cleaned_data["name"])

    def clean_points(self) -> int:
        points: int = self.cleaned_data["points"]
        if points == 0:
            raise forms.ValidationError(_("Give a number other than 0."))
        return points


class PointsTableForm(ListForm):
    paste_field = "table"
    table = forms.CharField(
        label=gettext_lazy("Names and points"),
        help_text=gettext_lazy("One player on each line, or cells copied from a spreadsheet."),
        required=False,
        strip=False,  # Blank lines at the top count towards the row numbers.
        widget=forms.Textarea(attrs={"rows": 6, "spellcheck": "false"}),
    )
    reason = LineField(required=False, widget=forms.HiddenInput)  # The preview asks for it.
    field_order = ["table", "file"]

    def read(self, columns: list[Column]) -> tuple[list[Choice], list[Line]]:
        candidates = name_columns(columns)
        if candidates[0].take is Take.WHOLE_LINE:
            return [], points_in(candidates[0], None)
        names = self.choose_names(candidates)
        figures, is_sure = points_columns(columns, names.column)
        if not figures:
            return [names], points_in(names.column, None)
        title = _("Where the points are taken from")
        points = self.choose("points_column", title, figures, is_sure)
        chosen = None if points.chosen is None else points.column
        return [names, points], points_in(names.column, chosen)


class WithdrawalForm(ReasonForm):
    with_others = forms.BooleanField(
        label=gettext_lazy("Also withdraw the rest of the table that it came with"), required=False
    )


def points_objection(line: Line, accepted: int) -> str:
    if not line.value:
        return _("No points were read for this name.")
    if whole_points(line.value) is None:
        sentence = _("Points are whole numbers, and at most %(most)s can be added or taken.")
        return sentence % {"most": number(MOST_POINTS)}
    return ""
