"""A new session, a copy for next week, a practice and a try-out."""

from collections.abc import Mapping
from datetime import timedelta
from typing import Any

from django import forms
from django.utils import timezone
from django.utils.html import format_html
from django.utils.safestring import SafeString
from django.utils.translation import get_language, gettext_lazy, pgettext_lazy

from common import refusals
from common.fields import LineField
from sessions_app import codes
from sessions_app.domain.settings import options_of
from sessions_app.forms.fields import LanguageField
from sessions_app.forms.settings import SettingsForm, initial_settings, size_refusal
from sessions_app.models import Session, games

_WEEK = timedelta(weeks=1)


class PresetField(forms.ChoiceField):
    """A card, which gives its game's mode. `GameFields` gives the card's options."""

    widget = forms.RadioSelect

    def __init__(self, **kwargs: Any) -> None:
        label = pgettext_lazy("radio or Salvo", "Game")
        super().__init__(label=label, choices=lambda: list(games.presets().items()), **kwargs)

    def clean(self, value: Any) -> str:
        return games.presets()[super().clean(value)].mode


class _TickedUnlessCleared(forms.CheckboxInput):
    """A browser leaves out a cleared box, so a hidden field tells that from one never shown."""

    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        box = super().render(name, value, attrs, renderer)
        return format_html('<input type="hidden" name="{}" value="false">{}', name, box)

    def value_from_datadict(self, data: Mapping[str, Any], files: Any, name: str) -> Any:
        return name not in data or super().value_from_datadict(data, files, name)


class NewSessionForm(SettingsForm):
    """A title and a mode are enough. That makes a listed session, in English and in UTC."""

    mode = PresetField()
    code = LineField(
        label=gettext_lazy("Game code"),
        required=False,
        help_text=gettext_lazy(
            "4 to 12 letters and digits, to announce ahead. Left empty, one is made up."
        ),
    )
    field_order = ["title", "mode", "code"]

    def __init__(self, data: Mapping[str, Any] | None, initial: Mapping[str, Any]) -> None:
        language = get_language() if data is None else "en"
        super().__init__(data, {"mode": _first_mode(), "language": language, **initial})
        self.fields["time_zone"].required = self.fields["language"].required = False
        self.fields["listed"].widget = _TickedUnlessCleared()
        if data is None and "time_zone" not in initial:
            self.fields["time_zone"].widget.attrs["data-guess-zone"] = True

    def clean_time_zone(self) -> str:
        return str(self.zone)

    def clean_language(self) -> str:
        return str(self.cleaned_data["language"] or self.initial["language"])

    def clean_code(self) -> str:
        typed = self.cleaned_data["code"]
        with refusals.as_invalid():
            return codes.clean_chosen_code(typed) if typed else ""


class PracticeForm(forms.Form):
    mode = PresetField(
        error_messages=dict.fromkeys(
            ["required", "invalid_choice"], gettext_lazy("Choose which game to practise.")
        ),
    )
    players = forms.IntegerField(
        label=gettext_lazy("Computer players"),
        required=False,
        min_value=1,
        help_text=gettext_lazy("Left empty, there are a handful."),
    )
    language = LanguageField()

    def __init__(self, data: Mapping[str, Any] | None) -> None:
        super().__init__(data, initial={"mode": _first_mode(), "language": get_language()})

    def clean(self) -> dict[str, Any]:
        values = self.cleaned_data
        game = games.get(values["mode"]) if "mode" in values else None
        if game and (values.get("players") or 0) > game.max_players:
            self.add_error("players", size_refusal(game))
        return values


class TryoutForm(forms.Form):
    mode = forms.ChoiceField(
        choices=lambda: [(game.mode, game.label) for game in games.registered()],
        error_messages=dict.fromkeys(
            ["required", "invalid_choice"], gettext_lazy("Choose a game.")
        ),
    )


def for_next_week(source: Session) -> dict[str, Any]:
    """Its settings, with its times moved on by whole weeks at the same time of day."""
    initial = {**initial_settings(source), "mode": nearest_preset(source).name}
    anchor = source.starts_at or source.registration_deadline or timezone.now()
    weeks = max(1, (timezone.now() - anchor) // _WEEK + 1)
    for name in ("starts_at", "registration_deadline"):
        if initial[name]:
            initial[name] = initial[name].astimezone(source.zone) + weeks * _WEEK
    return initial


def nearest_preset(session: Session) -> games.Preset:
    """The card with most of the session's options, and of two such the later."""
    options = options_of(session)
    return max(
        reversed(session.game.presets()),
        key=lambda preset: sum(options[name] == value for name, value in preset.options.items()),
    )


def _first_mode() -> str:
    return games.registered()[0].mode
