"""A new series, and its settings."""

from collections.abc import Mapping
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from common.fields import LineField
from series.models import Series
from sessions_app.forms.creation import NewSessionForm
from sessions_app.forms.fields import SENTENCE_LIMIT
from sessions_app.forms.settings import SettingsForm
from sessions_app.models import Session

_MINUTES_IN_A_MONTH = 31 * 24 * 60


class NewSeriesForm(NewSessionForm):
    """The first few fields of a new session. A series that is made from one copies the rest."""

    code = LineField(
        label=_("Permanent code"),
        required=False,
        help_text=_(
            "4 to 12 letters and digits, such as FRIDAY. It can never be changed. "
            "Left empty, one is made up."
        ),
    )

    def __init__(self, data: Mapping[str, Any] | None, source: Session | None) -> None:
        if source:
            code = source.code if source.is_closed else ""
            super().__init__(data, {"title": source.title, "code": code})
            wanted = {"title", "code"}
        else:
            super().__init__(data, {})
            wanted = {"title", "code", "mode", "time_zone", "language", "listed"}
        self.fields = {name: field for name, field in self.fields.items() if name in wanted}


class SeriesSettingsForm(SettingsForm):
    deadline_minutes = forms.IntegerField(
        label=_("Registration closes this many minutes before the start"),
        required=False,
        min_value=0,
        max_value=_MINUTES_IN_A_MONTH,
        help_text=_("Left empty, it stays open until you lock the roster."),
    )
    season_prize = LineField(
        label=_("Prize for the season's champion"), required=False, max_length=SENTENCE_LIMIT
    )

    def __init__(self, data: Mapping[str, Any] | None, series: Series) -> None:
        own = {"deadline_minutes": series.deadline_minutes, "season_prize": series.season_prize}
        initial = series.game_settings() | own
        if series.sealed == bool(series.prize or series.season_prize):
            initial["sealed"] = None
        super().__init__(data, initial)
        self.fields["prize"].label = _("Prize for each game")
        for name in ("starts_at", "registration_deadline", *series.game.unused_settings):
            del self.fields[name]

    def clean(self) -> dict[str, Any]:
        self.has_season_prize = bool(self.cleaned_data.get("season_prize"))
        return super().clean()
