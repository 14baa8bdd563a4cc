"""A session's announcement and settings."""

from collections.abc import Mapping
from functools import cache
from typing import Any
from zoneinfo import available_timezones

from django import forms
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from common.fields import TEXT_LIMIT, LineField
from common.words import number
from sessions_app.forms.fields import (
    SENTENCE_LIMIT,
    LanguageField,
    MomentField,
    ParagraphsField,
    ZoneSelect,
)
from sessions_app.models import Announcement, Hosted, Session, games

_PROSE = ("eligibility", "prize", "details")
_BEFORE_THE_LOCK = ("registration_deadline", "capacity", "sealed")


@cache
def zone_choices() -> list[tuple[str, str]]:
    names = available_timezones() - {"localtime", "Factory", "UTC"}
    return [(name, name.replace("_", " ")) for name in ["UTC", *sorted(names)]]


class _ZonedForm(forms.Form):
    """Reads and shows its times in the session's zone, or the one that is being chosen."""

    def __init__(self, data: Mapping[str, Any] | None, initial: Mapping[str, Any]) -> None:
        super().__init__(data, initial=dict(initial))
        self.zone = self.initial.get("time_zone", "UTC")
        with timezone.override(self.zone):
            for name, field in self.fields.items():
                if isinstance(field, MomentField) and self.initial.get(name):
                    self.initial[name] = timezone.make_naive(self.initial[name])
        if "time_zone" in self.fields and self.data.get("time_zone") in dict(zone_choices()):
            self.zone = self.data["time_zone"]

    def full_clean(self) -> None:
        with timezone.override(self.zone):
            super().full_clean()


class InZoneForm(_ZonedForm):
    """Asks for a time in the zone of a session or a series, and says which zone that is."""

    def __init__(self, data: Mapping[str, Any] | None, hosted: Hosted, **initial: Any) -> None:
        super().__init__(data, {**initial, "time_zone": hosted.time_zone})
        zone = hosted.time_zone.replace("_", " ")
        for field in self.fields.values():
            if isinstance(field, MomentField):
                field.help_text = _("In %(zone)s time.") % {"zone": zone}


class CauseForm(forms.Form):
    """Why the announcement changes after registration is over (R17)."""

    cause = forms.ChoiceField(
        label=gettext_lazy("Cause"),
        required=False,
        choices=[("", gettext_lazy("Choose a cause")), *Announcement.Cause.choices],
        help_text=gettext_lazy("Registration is over, so a change to the announcement needs one."),
    )
    note = LineField(
        label=gettext_lazy("Words for the players"), required=False, max_length=SENTENCE_LIMIT
    )


class SettingsForm(_ZonedForm):
    # A game that is played for a season's prize is sealed as if it had a prize of its own.
    has_season_prize = False

    title = LineField(label=gettext_lazy("Title"), max_length=100)
    starts_at = MomentField(label=gettext_lazy("Start"), required=False)
    time_zone = forms.ChoiceField(
        label=gettext_lazy("Time zone"), choices=zone_choices, widget=ZoneSelect
    )
    language = LanguageField()
    registration_deadline = MomentField(label=gettext_lazy("Registration deadline"), required=False)
    eligibility = ParagraphsField(label=gettext_lazy("Who may play"), required=False, rows=2)
    prize = ParagraphsField(
        label=gettext_lazy("Prize"),
        required=False,
        rows=2,
        help_text=gettext_lazy("Play is always free."),
    )
    details = ParagraphsField(
        label=gettext_lazy("Details"),
        required=False,
        help_text=gettext_lazy("The channel or forum thread, for a start."),
    )
    listed = forms.BooleanField(
        required=False,
        initial=True,
        label=gettext_lazy("List it on the home page"),
        help_text=gettext_lazy("Otherwise only people who have the code can find it."),
    )
    capacity = forms.IntegerField(label=gettext_lazy("Most players"), required=False, min_value=1)
    sealed = forms.NullBooleanField(
        label=gettext_lazy("Sealed fleets (radio)"),
        required=False,
        widget=forms.Select(
            choices=[
                ("", gettext_lazy("Sealed if there is a prize")),
                ("True", gettext_lazy("Sealed: shown at the lock")),
                ("False", gettext_lazy("Shown on joining")),
            ]
        ),
        help_text=gettext_lazy(
            "Sealing stops people from joining again and again for a better fleet."
        ),
    )
    shared_devices = forms.BooleanField(
        required=False, label=gettext_lazy("Allow a second player on one device")
    )

    def clean(self) -> dict[str, Any]:
        values = self.cleaned_data
        if "sealed" in values and values["sealed"] is None:
            values["sealed"] = bool(values.get("prize")) or self.has_season_prize
        if sum(len(values.get(name, "")) for name in _PROSE) > TEXT_LIMIT:
            sentence = _("An announcement has %(limit)s characters at most.")
            self.add_error("details", sentence % {"limit": number(TEXT_LIMIT)})
        return values

    def fits(self, game: games.Game, options: Mapping[str, Any]) -> bool:
        """Whether this valid form's capacity suits these options. If not, it gains an error."""
        capacity, most = self.cleaned_data.get("capacity"), game.most_players(options)
        if capacity and not game.min_players <= capacity <= game.max_players:
            self.add_error("capacity", size_refusal(game))
        elif capacity and capacity > most:
            sentence = _("A game of this format takes at most %(most)s players.")
            self.add_error("capacity", sentence % {"most": number(most)})
        return not self.errors


class ChangeSettingsForm(SettingsForm):
    def __init__(self, data: Mapping[str, Any] | None, session: Session) -> None:
        self.has_season_prize = bool(session.parent and session.parent.season_prize)
        super().__init__(data, initial_settings(session, self.has_season_prize))
        for name in {
            *session.game.unused_settings,
            *(_BEFORE_THE_LOCK if session.is_locked else ()),
        }:
            del self.fields[name]


class RescheduleForm(InZoneForm):
    starts_at = MomentField(label=gettext_lazy("New start"))
    cause = CauseForm.base_fields["cause"]
    note = LineField(label=gettext_lazy("Reason, for the players"), max_length=SENTENCE_LIMIT)

    def __init__(self, data: Mapping[str, Any] | None, session: Session, needs_cause: bool) -> None:
        super().__init__(data, session, starts_at=session.starts_at)
        if not needs_cause:
            del self.fields["cause"]


def size_refusal(game: games.Game) -> str:
    limits = {"game": game.label, "least": game.min_players, "most": number(game.max_players)}
    return _("%(game)s takes %(least)s to %(most)s players.") % limits


def initial_settings(session: Session, has_season_prize: bool = False) -> dict[str, Any]:
    initial = {name: getattr(session, name) for name in SettingsForm.base_fields}
    if session.sealed == (bool(session.prize) or has_season_prize):
        initial["sealed"] = None
    return initial
