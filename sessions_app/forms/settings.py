"""A session's announcement and settings."""

from collections.abc import Mapping
from functools import cache
from typing import Any
from zoneinfo import available_timezones

from django import forms
from django.utils import timezone

from common.errors import Refused
from common.web.fields import TEXT_LIMIT, LineField
from sessions_app import codes
from sessions_app.forms.fields import SENTENCE_LIMIT, MomentField, ParagraphsField, SwitchField
from sessions_app.models import Announcement, Session, games

_PROSE = ("eligibility", "prize", "details")
_BEFORE_THE_LOCK = ("registration_deadline", "capacity", "sealed")


@cache
def _zone_choices() -> list[tuple[str, str]]:
    names = available_timezones() - {"localtime", "Factory", "UTC"}
    return [(name, name.replace("_", " ")) for name in ["UTC", *sorted(names)]]


def _mode_choices() -> list[tuple[str, str]]:
    return [(game.mode, f"{game.label}: {game.summary}") for game in games.registered()]


class _ZonedForm(forms.Form):
    """Reads and shows its times in the session's zone, or the one that is being chosen."""

    def __init__(self, data: Mapping[str, Any] | None, initial: Mapping[str, Any]) -> None:
        super().__init__(data, initial=dict(initial))
        self.zone = self.initial.get("time_zone", "UTC")
        with timezone.override(self.zone):
            for name, field in self.fields.items():
                if isinstance(field, MomentField) and self.initial.get(name):
                    self.initial[name] = timezone.make_naive(self.initial[name])
        if "time_zone" in self.fields and self.data.get("time_zone") in dict(_zone_choices()):
            self.zone = self.data["time_zone"]

    def full_clean(self) -> None:
        with timezone.override(self.zone):
            super().full_clean()


class CauseForm(forms.Form):
    """Why the announcement changes after registration is over (R17)."""

    cause = forms.ChoiceField(
        required=False,
        choices=[
            ("", "Choose a cause"),
            *((c.value, c.label.capitalize()) for c in Announcement.Cause),
        ],
        help_text="Registration is over, so a change to the announcement needs one.",
    )
    note = LineField(label="Words for the players", required=False, max_length=SENTENCE_LIMIT)


class _SettingsForm(_ZonedForm):
    title = LineField(max_length=100)
    starts_at = MomentField(label="Start", required=False)
    time_zone = forms.ChoiceField(choices=_zone_choices, required=False)
    registration_deadline = MomentField(required=False)
    eligibility = ParagraphsField(label="Who may play", required=False, rows=2)
    prize = ParagraphsField(required=False, rows=2, help_text="Play is always free.")
    details = ParagraphsField(required=False, help_text="The channel or forum thread, for a start.")
    listed = SwitchField(
        initial=True,
        label="List it on the home page",
        help_text="Otherwise only people who have the code can find it.",
    )
    capacity = forms.IntegerField(label="Most players", required=False, min_value=1)
    sealed = forms.NullBooleanField(
        label="Sealed fleets (radio)",
        required=False,
        widget=forms.Select(
            choices=[
                ("", "Sealed if there is a prize"),
                ("True", "Sealed: shown at the lock"),
                ("False", "Shown on joining"),
            ]
        ),
        help_text="Sealing stops people from joining again and again for a better fleet.",
    )
    shared_devices = SwitchField(initial=False, label="Allow a second player on one device")

    def clean(self) -> dict[str, Any]:
        values = self.cleaned_data
        values["time_zone"] = self.zone
        if "sealed" in values and values["sealed"] is None:
            values["sealed"] = bool(values.get("prize"))
        if sum(len(values.get(name, "")) for name in _PROSE) > TEXT_LIMIT:
            self.add_error("details", f"An announcement has {TEXT_LIMIT:,} characters at most.")
        return values

    def _check_capacity(self, game: games.Game) -> None:
        capacity = self.cleaned_data.get("capacity")
        if capacity and not game.min_players <= capacity <= game.max_players:
            limits = f"{game.min_players} to {game.max_players:,}"
            self.add_error("capacity", f"{game.label} takes {limits} players.")


class NewSessionForm(_SettingsForm):
    mode = forms.ChoiceField(label="Game", choices=_mode_choices, widget=forms.RadioSelect)
    code = LineField(
        label="Game code",
        required=False,
        help_text="4 to 12 letters and digits, to announce ahead. Left empty, one is made up.",
    )
    field_order = ["title", "mode", "code"]

    def __init__(self, data: Mapping[str, Any] | None, initial: Mapping[str, Any]) -> None:
        super().__init__(data, {"mode": games.registered()[0].mode, **initial})
        if data is None and "time_zone" not in initial:
            self.fields["time_zone"].widget.attrs["data-guess-zone"] = True

    def clean_code(self) -> str:
        typed = self.cleaned_data["code"]
        try:
            return codes.clean_chosen_code(typed) if typed else ""
        except Refused as refusal:
            raise forms.ValidationError(str(refusal)) from None

    def clean(self) -> dict[str, Any]:
        if mode := self.cleaned_data.get("mode"):
            self._check_capacity(games.get(mode))
        return super().clean()


class ChangeSettingsForm(_SettingsForm):
    def __init__(self, data: Mapping[str, Any] | None, session: Session) -> None:
        super().__init__(data, initial_settings(session))
        self.game = session.game
        unused = set(_BEFORE_THE_LOCK) if session.is_locked else set()
        for name in unused | (set() if self.game.has_seeds else {"sealed"}):
            del self.fields[name]

    def clean(self) -> dict[str, Any]:
        self._check_capacity(self.game)
        return super().clean()


class RescheduleForm(_ZonedForm):
    starts_at = MomentField(label="New start")
    cause = CauseForm.base_fields["cause"]
    note = LineField(label="Reason, for the players", max_length=SENTENCE_LIMIT)

    def __init__(self, data: Mapping[str, Any] | None, session: Session, needs_cause: bool) -> None:
        super().__init__(data, {"starts_at": session.starts_at, "time_zone": session.time_zone})
        self.fields["starts_at"].help_text = f"In {session.time_zone.replace('_', ' ')} time."
        if not needs_cause:
            del self.fields["cause"]


def initial_settings(session: Session) -> dict[str, Any]:
    initial = {name: getattr(session, name) for name in _SettingsForm.base_fields}
    if session.sealed == bool(session.prize):
        initial["sealed"] = None
    return initial
