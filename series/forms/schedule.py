"""A schedule as people say it, one date's change, and the next game."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import date, time
from typing import Any

from django import forms
from django.utils import timezone
from django.utils.dateformat import format as format_date
from django.utils.dates import WEEKDAYS
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from series.domain.schedule import WEEKS_OF_MONTH
from series.models import Series
from series.rules.schedule import Schedule, period_start
from sessions_app.forms.fields import MomentField, ZoneSelect
from sessions_app.forms.settings import InZoneForm, zone_choices

_HOUR, _DAY = 60, 24 * 60
_NO_SCHEDULE: dict[str, Any] = {
    "start_time": None,
    "first_day": None,
    "weekdays": [],
    "every_weeks": 1,
    "weeks_of_month": [],
    "opening_minutes": None,
}


class DayField(forms.DateField):
    widget = forms.DateInput({"type": "date"}, format="%Y-%m-%d")

    def validate(self, value: Any) -> None:
        super().validate(value)
        if value and not 2000 <= value.year <= 2200:
            raise forms.ValidationError(_("Give a year between 2000 and 2200."))


class ScheduleForm(forms.Form):
    repeats = forms.ChoiceField(
        label=gettext_lazy("How often"),
        required=False,
        choices=[
            ("1", gettext_lazy("Every week")),
            ("2", gettext_lazy("Every second week")),
            ("3", gettext_lazy("Every third week")),
            ("4", gettext_lazy("Every fourth week")),
            ("monthly", gettext_lazy("In certain weeks of the month")),
            ("never", gettext_lazy("No fixed dates")),
        ],
    )
    weeks_of_month = forms.TypedMultipleChoiceField(
        label=gettext_lazy("Which in the month"),
        required=False,
        choices=WEEKS_OF_MONTH.items(),
        coerce=int,
        widget=forms.CheckboxSelectMultiple,
        help_text=gettext_lazy("Only for certain weeks of the month, as in “the first Monday”."),
    )
    weekdays = forms.TypedMultipleChoiceField(
        label=gettext_lazy("On which days"),
        required=False,
        choices=WEEKDAYS.items(),
        coerce=int,
        widget=forms.CheckboxSelectMultiple,
    )
    start_time = forms.TimeField(
        label=gettext_lazy("Time of day"),
        required=False,
        widget=forms.TimeInput({"type": "time"}, format="%H:%M"),
        error_messages={"invalid": gettext_lazy("Give the time of day, such as 19:00.")},
    )
    time_zone = forms.ChoiceField(
        label=gettext_lazy("Time zone"),
        required=False,
        choices=zone_choices,
        widget=ZoneSelect,
        help_text=gettext_lazy("The time of day stays the same there when the clocks change."),
    )
    first_day = DayField(
        label=gettext_lazy("First date"),
        required=False,
        help_text=gettext_lazy("Left empty, it is the next such day. Weeks are counted from it."),
    )
    opening_minutes = forms.TypedChoiceField(
        label=gettext_lazy("Open each game"),
        required=False,
        coerce=int,
        empty_value=None,
        choices=[
            ("", gettext_lazy("When a host opens it")),
            (15, gettext_lazy("By itself, 15 minutes before the start")),
            (30, gettext_lazy("By itself, 30 minutes before the start")),
            (_HOUR, gettext_lazy("By itself, an hour before the start")),
            (3 * _HOUR, gettext_lazy("By itself, three hours before the start")),
            (12 * _HOUR, gettext_lazy("By itself, twelve hours before the start")),
            (_DAY, gettext_lazy("By itself, a day before the start")),
            (3 * _DAY, gettext_lazy("By itself, three days before the start")),
            (6 * _DAY, gettext_lazy("By itself, six days before the start")),
        ],
        help_text=gettext_lazy(
            "Players can join from then on. A host starts it, unless Settings has it run by itself."
        ),
    )

    def __init__(self, data: Mapping[str, Any] | None, series: Series) -> None:
        initial = {name: getattr(series, name) for name in (*_NO_SCHEDULE, "time_zone")}
        initial["repeats"] = "monthly" if series.weeks_of_month else str(series.every_weeks)
        if schedule := series.schedule:
            # The next date counts weeks just as the very first did, and means more to the host.
            initial["first_day"] = next(schedule.days_from(timezone.localdate(None, series.zone)))
        super().__init__(data, initial=initial)
        self.series = series

    def clean(self) -> dict[str, Any]:
        """Gives the schedule's fields of `Series`."""
        typed = self.cleaned_data
        zone = {"time_zone": typed.get("time_zone") or self.series.time_zone}
        if typed.get("repeats") == "never":
            return _NO_SCHEDULE | zone
        is_monthly = typed.get("repeats") == "monthly"
        if typed.get("weekdays") == []:
            self.add_error("weekdays", _("Choose at least one day."))
        if "start_time" in typed and typed["start_time"] is None:
            self.add_error("start_time", _("Give the time of day, such as 19:00."))
        if is_monthly and typed.get("weeks_of_month") == []:
            self.add_error("weeks_of_month", _("Choose which in the month, such as the first."))
        if self.errors:
            return typed
        values = zone | {
            "start_time": time(typed["start_time"].hour, typed["start_time"].minute),
            "weekdays": sorted(set(typed["weekdays"])),
            "every_weeks": 1 if is_monthly else int(typed["repeats"] or 1),
            "weeks_of_month": [
                week for week in WEEKS_OF_MONTH if is_monthly and week in typed["weeks_of_month"]
            ],
            "opening_minutes": typed["opening_minutes"],
        }
        self._check_opening(typed["opening_minutes"])
        return values | {"first_day": self._first_day(typed["first_day"], values)}

    def _check_opening(self, opening: int | None) -> None:
        deadline = self.series.deadline_minutes
        if opening is not None and deadline is not None and opening <= deadline:
            words = _("Registration closes before that. Open earlier, or change the settings.")
            self.add_error("opening_minutes", words)

    def _first_day(self, typed: date | None, values: dict[str, Any]) -> date | None:
        draft = Series(**values, first_day=date.min)
        today = timezone.localdate(None, draft.zone)
        assert draft.schedule
        every_week = replace(draft.schedule, first_day=typed or today, every_weeks=1)
        is_unchanged = typed == self.initial["first_day"]
        if typed and is_unchanged and self._keeps_days(draft.schedule):
            return self.series.first_day
        if typed and every_week.includes(typed):
            return typed
        if typed and not is_unchanged:
            words = _("%(date)s is not one of the days that you chose. Change one or the other.")
            # Translators: a day, in the letters of Django's `date` filter.
            self.add_error("first_day", words % {"date": format_date(typed, _("l j F Y"))})
            return None
        new, old = replace(every_week, first_day=today), self.series.schedule
        if typed and old and (old.every_weeks > 1 or not _is_next_such_day(typed, old, today)):
            # The days changed and the date did not. Its week is still the first, and still the one
            # that weeks are counted from.
            week = period_start(typed, old, new)
            first = next(replace(new, first_day=week).days_from(week))
            new = replace(draft.schedule, first_day=first)
        return next(day for day in new.days_from(today) if new.start_on(day) > timezone.now())

    def _keeps_days(self, new: Schedule) -> bool:
        old = self.series.schedule
        return old is not None and (old.weekdays, old.every_weeks, old.weeks_of_month) == (
            new.weekdays,
            new.every_weeks,
            new.weeks_of_month,
        )


def _is_next_such_day(day: date, schedule: Schedule, today: date) -> bool:
    return day == next(replace(schedule, first_day=today).days_from(today))


class DateForm(InZoneForm):
    change = forms.ChoiceField(choices=[(each, each) for each in ("move", "skip", "restore")])
    starts_at = MomentField(label=gettext_lazy("New start"), required=False)

    def clean(self) -> dict[str, Any]:
        values = self.cleaned_data
        if values.get("change") == "move" and "starts_at" in values and not values["starts_at"]:
            self.add_error("starts_at", _("Give the new date and time."))
        return values


class NextGameForm(InZoneForm):
    """Every field is optional. The page's own markup has `day` and `extra`."""

    day = DayField(required=False)
    extra = forms.BooleanField(required=False)
    starts_at = MomentField(label=gettext_lazy("A start of its own (optional)"), required=False)
    friendly = forms.BooleanField(label=gettext_lazy("A friendly, for no points"), required=False)

    def clean_starts_at(self) -> Any:
        start = self.cleaned_data["starts_at"]
        if start and start < timezone.now().replace(second=0, microsecond=0):
            raise forms.ValidationError(_("That time has passed. Choose one that is still ahead."))
        return start
