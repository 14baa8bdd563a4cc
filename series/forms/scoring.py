"""Merged names, the end of a season, and prizes."""

from collections.abc import Mapping
from datetime import date
from typing import Any

from django import forms
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from common.web import refusals
from common.web.fields import LineField
from series.forms.schedule import DayField
from series.models import Series
from sessions_app.domain.change import require_hidden_fields
from sessions_app.forms.fields import SENTENCE_LIMIT
from sessions_app.rules.names import NAME_LIMIT


def known_name(label: Any) -> LineField:
    widget = forms.TextInput({"list": "known-names", "autocomplete": "off"})
    return LineField(label=label, max_length=NAME_LIMIT, widget=widget)


class MergeForm(forms.Form):
    name = known_name(gettext_lazy("This name"))
    into = known_name(gettext_lazy("Counts as this player"))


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
