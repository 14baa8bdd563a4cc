"""A session's choice of deadlines, and of who resolves its rounds (S10)."""

from datetime import time, timedelta
from typing import Any

from django import forms
from django.db import models

from common.english import count_of, list_words
from salvo.rules.deadlines import Cadence, Duration, FixedTime
from sessions_app.models import Session

_WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
_LONGEST_ROUND = timedelta(days=60)


class Resolves(models.TextChoices):
    MODERATOR = "moderator", "I publish each round"
    DEADLINE = "deadline", "Automatically, at the deadline"
    ALL_IN = "all_in", "Automatically, once all orders are in or at the deadline"


class OptionsForm(forms.Form):
    template_name = "salvo/parts/options.html"

    resolves = forms.ChoiceField(
        label="How rounds are resolved",
        choices=Resolves.choices,
        initial=Resolves.MODERATOR.value,
        widget=forms.RadioSelect,
        help_text="If players send orders by private message, publish the rounds yourself.",
    )
    deadline = forms.ChoiceField(
        label="When orders are due",
        choices=[("duration", "A set time after the round opens"), ("fixed", "At a time of day")],
        initial="duration",
        widget=forms.RadioSelect,
    )
    length = forms.IntegerField(label="Length of a round", min_value=1, max_value=9999, initial=2)
    unit = forms.ChoiceField(
        label="Counted in",
        choices=[(unit, unit) for unit in ("minutes", "hours", "days")],
        initial="days",
    )
    time = forms.TimeField(
        label="Time of day",
        initial="19:00",
        widget=forms.TimeInput({"type": "time"}, format="%H:%M"),
        help_text="In the session's time zone. A round then lasts twelve hours at least.",
    )
    weekdays = forms.TypedMultipleChoiceField(
        label="On these days",
        choices=list(enumerate(_WEEKDAYS)),
        coerce=int,
        initial=list(range(7)),
        widget=forms.CheckboxSelectMultiple,
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for field in self.fields.values():
            field.required = False

    def clean(self) -> dict[str, Any]:
        values = self.cleaned_data
        if values.get("deadline") == "fixed" and values.get("weekdays") == []:
            self.add_error("weekdays", "Choose at least one day.")
        # What a POST leaves out stays as it was.
        for name, field in self.fields.items():
            if not values.get(name):
                values[name] = self.initial.get(name, field.initial)
        if isinstance(values["time"], time):
            values["time"] = values["time"].isoformat("minutes")
        if _length(values) > _LONGEST_ROUND:
            self.add_error("length", f"A round lasts {_LONGEST_ROUND.days} days at most.")
        return values


def resolves(session: Session) -> Resolves:
    return Resolves(session.options["resolves"])


def cadence(session: Session) -> Cadence:
    options = session.options
    if options["deadline"] == "duration":
        return Duration(_length(options))
    return FixedTime(
        time.fromisoformat(options["time"]), session.zone, frozenset(options["weekdays"])
    )


def describe(session: Session) -> list[tuple[str, str]]:
    return [("Deadlines", _describe_deadline(session)), ("Rounds", _HOW[resolves(session)])]


_HOW = {
    Resolves.MODERATOR: "The moderator publishes each round, and can take orders by message.",
    Resolves.DEADLINE: "Each round resolves by itself at its deadline.",
    Resolves.ALL_IN: "Each round resolves by itself once all orders are in, or at its deadline.",
}


def _describe_deadline(session: Session) -> str:
    options = session.options
    if options["deadline"] == "duration":
        length = count_of(options["length"], options["unit"].removesuffix("s"))
        return f"Orders are due {length} after each round opens."
    days = [_WEEKDAYS[day] for day in sorted(set(options["weekdays"]))]
    which = "day" if len(days) == len(_WEEKDAYS) else list_words(days)
    zone = session.time_zone.replace("_", " ")
    return f"Orders are due every {which} at {options['time']}, {zone} time."


def _length(options: dict[str, Any]) -> timedelta:
    return timedelta(**{options["unit"]: options["length"]})
