"""The part of the settings that only Salvo has."""

from datetime import time
from typing import Any

from django import forms
from django.utils.dates import WEEKDAYS
from django.utils.translation import gettext_lazy as _

from salvo.rules.options import LONGEST_ROUND, Resolves, default_options, round_length
from sessions_app.forms.fields import SwitchField


class OptionsForm(forms.Form):
    template_name = "salvo/parts/options.html"

    resolves = forms.ChoiceField(
        label=_("How rounds are resolved"),
        choices=[
            (Resolves.MODERATOR.value, _("I publish each round")),
            (Resolves.DEADLINE.value, _("Automatically, at the deadline")),
            (Resolves.ALL_IN.value, _("Automatically, once all orders are in or at the deadline")),
        ],
        widget=forms.RadioSelect,
        help_text=_("If players send orders by private message, publish the rounds yourself."),
    )
    deadline = forms.ChoiceField(
        label=_("When orders are due"),
        choices=[
            ("duration", _("A set time after the round opens")),
            ("fixed", _("At a time of day")),
        ],
        widget=forms.RadioSelect,
    )
    length = forms.IntegerField(label=_("Length of a round"), min_value=1, max_value=9999)
    unit = forms.ChoiceField(
        label=_("Counted in"),
        choices=[("minutes", _("minutes")), ("hours", _("hours")), ("days", _("days"))],
    )
    time = forms.TimeField(
        label=_("Time of day"),
        widget=forms.TimeInput({"type": "time"}, format="%H:%M"),
        help_text=_("In the session's time zone. A round then lasts twelve hours at least."),
    )
    weekdays = forms.TypedMultipleChoiceField(
        label=_("On these days"),
        choices=list(WEEKDAYS.items()),
        coerce=int,
        widget=forms.CheckboxSelectMultiple,
    )
    orders_ahead = SwitchField(
        label=_("Orders ahead"),
        help_text=_("Players may leave orders for up to three later rounds."),
    )
    substitutes = SwitchField(
        label=_("Substitutes"),
        help_text=_("You may give a player’s place to somebody new."),
    )
    announced_sinkings = SwitchField(
        label=_("Announced sinkings"),
        help_text=_("Results say where each sunk ship lay, but not whose it was."),
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial = {**default_options(), **self.initial}
        for name, field in self.fields.items():
            field.required, field.initial = False, self.initial[name]

    def clean(self) -> dict[str, Any]:
        values = self.cleaned_data
        if values.get("deadline") == "fixed" and values.get("weekdays") == []:
            self.add_error("weekdays", _("Choose at least one day."))
        # What a POST leaves out stays as it was.
        for name in self.fields:
            if values.get(name) in (None, "", []):
                values[name] = self.initial[name]
        if isinstance(values["time"], time):
            values["time"] = values["time"].isoformat("minutes")
        if round_length(values) > LONGEST_ROUND:
            words = _("A round lasts %(days)s days at most.") % {"days": LONGEST_ROUND.days}
            self.add_error("length", words)
        return values
