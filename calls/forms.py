"""The radio game's forms."""

from collections.abc import Mapping
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from calls.domain.forecasts import USUAL_PACE, USUAL_PLAYERS
from calls.domain.formats import check_format, name_of
from calls.rules.formats import LIVES, OFFICIAL, SUDDEN_DEATH, Format
from common import refusals
from common.errors import Refused
from common.fields import LineField
from fleets.seeds import SEEDS
from sessions_app.forms.fields import AS_TYPED

SLOWEST_PACE = 600
_LIVES_HELP = _(
    "A fleet is out after that many hits. With fewer than 17, calls are drawn or fired, "
    "and everybody’s lives are public. It is fixed at the lock."
)


class LivesField(forms.TypedChoiceField):
    """A POST that leaves it out gives None."""

    def __init__(self, blank: object = None, **kwargs: Any) -> None:
        first = [("", blank)] if blank is not None else []
        super().__init__(
            choices=lambda: [*first, *((lives, name_of(lives)) for lives in LIVES)],
            coerce=int,
            empty_value=None,
            required=False,
            error_messages={"invalid_choice": _("A fleet has 17, 9, 5 or 1 lives.")},
            **kwargs,
        )


class SecondsField(forms.IntegerField):
    def __init__(self, min_value: int, **kwargs: Any) -> None:
        refusal = _("Give a whole number of seconds a call, from 1 to 600.")
        super().__init__(
            label=_("Seconds a call"),
            min_value=min_value,
            max_value=SLOWEST_PACE,
            error_messages=dict.fromkeys(
                ["required", "invalid", "min_value", "max_value"], refusal
            ),
            **kwargs,
        )


class AutopilotForm(forms.Form):
    seconds = SecondsField(min_value=0)  # 0 pauses it.
    draws = forms.NullBooleanField()


class FireField(forms.TypedChoiceField):
    """1 or 0. Unlike a checkbox, it gives None when a POST leaves it out."""

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(
            choices=[("0", _("No")), ("1", _("Yes"))],
            coerce=lambda value: value == "1",
            empty_value=None,
            required=False,
            error_messages={"invalid_choice": _("Say whether the players fire: 1 or 0.")},
            **kwargs,
        )

    def prepare_value(self, value: object) -> object:
        return str(int(value)) if isinstance(value, bool) else value


class FormatForm(forms.Form):
    """What a host chooses of a radio game, as it is made and until the lock."""

    lives = LivesField(label=_("Lives"), initial=OFFICIAL, help_text=_LIVES_HELP)
    playoff_lives = LivesField(
        label=_("Lives in a playoff"),
        initial=SUDDEN_DEATH,
        help_text=_("A playoff follows if the final call puts out all who remain."),
    )
    fire = FireField(
        label=_("Players fire"),
        initial=False,
        help_text=_(
            "Everybody aims, and a lot picks whose shot is next. For a short game of up to 500 "
            "players, with no paper seat."
        ),
    )

    by_itself = forms.BooleanField(
        required=False,
        label=_("Runs by itself"),
        help_text=_(
            "For a short game with no paper seat. At the start the site locks the roster, and it "
            "makes every call, starts any playoff and closes the game. No host need be there."
        ),
    )
    seconds = SecondsField(
        min_value=1,
        required=False,
        initial=USUAL_PACE,
        help_text=_("In a game that runs by itself."),
    )

    def clean_fire(self) -> bool | None:
        fire: bool | None = self.cleaned_data["fire"]
        if self.has_error("lives"):
            return fire
        lives = self.cleaned_data["lives"] or self.initial.get("lives", OFFICIAL)
        with refusals.as_invalid():
            check_format(
                Format(lives, fire=self.initial.get("fire", False) if fire is None else fire)
            )
        return fire

    def clean_by_itself(self) -> bool:
        """Only the playoff of a short game can already be official and run by itself."""
        by_itself: bool = self.cleaned_data["by_itself"]
        stored = self.initial.get("lives", OFFICIAL)
        is_playoff = stored == OFFICIAL and self.initial.get("by_itself")
        if by_itself and (self.cleaned_data.get("lives") or stored) == OFFICIAL and not is_playoff:
            raise forms.ValidationError(
                _("Only a short game can run by itself. Choose fewer than 17 lives.")
            )
        return by_itself


class NewGameForm(FormatForm):
    """The radio game's part of the form for a new session. A card gives `lives` and `fire`."""

    lives = LivesField(label=_("Lives"), blank=_("As on the card"), help_text=_LIVES_HELP)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["seconds"].label = _("Seconds between its calls")


class OptionsForm(FormatForm):
    """The radio game's part of the settings page."""

    playoff = forms.BooleanField(
        required=False,
        label=_("Hold a playoff if nobody wins"),
        help_text=_("The fleets that the final call sank play again, with new fleets."),
    )
    field_order = ["lives", "fire", "playoff", "playoff_lives"]

    def clean(self) -> dict[str, Any]:
        """After the lock the lives are greyed out, so a browser does not send them."""
        given = {name: value for name, value in self.cleaned_data.items() if value is not None}
        return {name: self.initial[name] for name in FormatForm.base_fields} | given


class LengthsForm(forms.Form):
    """What the forecast of each format's length assumes. None of it is stored."""

    crowd = forms.IntegerField(
        label=_("Players expected"), required=False, min_value=1, max_value=len(SEEDS)
    )
    pace = forms.IntegerField(
        label=_("Seconds a call"), required=False, min_value=1, max_value=SLOWEST_PACE
    )
    lives = LivesField(label=_("Lives"))
    playoff_lives = LivesField(label=_("Lives in a playoff"))
    playoff = forms.BooleanField(required=False)

    def __init__(self, asked: Mapping[str, Any], **known: object) -> None:
        """What was not asked for is taken from `known`, or else is the usual."""
        usual = {"crowd": USUAL_PLAYERS, "pace": USUAL_PACE, "playoff_lives": SUDDEN_DEATH}
        typed = {name: asked[name] for name in self.base_fields if asked.get(name)}
        super().__init__({"playoff": True, **usual, **known, **typed})


class AimForm(forms.Form):
    cell = LineField(required=False)
    # The board's script numbers its requests, up to the largest number that it can count exactly.
    order = forms.IntegerField(required=False, min_value=1, max_value=2**53)
    own_ship = forms.BooleanField(required=False)

    def asked(self) -> dict[str, Any]:
        """The arguments of `set_aim`. Raises `Refused` if a field is unfit."""
        for name, errors in self.errors.items():
            raise Refused(f"{name}: {errors[0]}")
        return {"text": self.cleaned_data.pop("cell"), **self.cleaned_data}


class VerifyForm(forms.Form):
    """The dashboard shows only `seed`, which takes a name as well."""

    seed = LineField(
        label=_("Fleet Seed, name or both"), required=False, widget=forms.TextInput(AS_TYPED)
    )
    name = LineField(label=_("Name"), required=False, widget=forms.TextInput(AS_TYPED))


class CardsForm(forms.Form):
    seed = forms.IntegerField(required=False, min_value=SEEDS[0], max_value=SEEDS[-1])
    batch = forms.IntegerField(required=False, min_value=1, max_value=len(SEEDS))
