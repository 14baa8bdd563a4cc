"""A schedule as people say it, in the active language."""

from django.utils.dates import WEEKDAYS
from django.utils.translation import gettext as _
from django.utils.translation import ngettext, pgettext_lazy

from common.words import list_words
from series.models import Series
from series.rules.schedule import LAST_WEEK

# Translators: these stand before a weekday, as in "the first Monday of the month".
WEEKS_OF_MONTH = {
    1: pgettext_lazy("the … Monday of the month", "first"),
    2: pgettext_lazy("the … Monday of the month", "second"),
    3: pgettext_lazy("the … Monday of the month", "third"),
    4: pgettext_lazy("the … Monday of the month", "fourth"),
    LAST_WEEK: pgettext_lazy("the … Monday of the month", "last"),
}


def describe_schedule(series: Series) -> str:
    """Empty for a series without one."""
    schedule = series.schedule
    if schedule is None:
        return ""
    if schedule.weeks_of_month:
        words = _("The %(weeks)s %(days)s of the month at %(time)s, %(place)s time.")
    elif schedule.every_weeks == 1:
        words = _("Every %(days)s at %(time)s, %(place)s time.")
    else:
        words = ngettext(
            "Every %(count)s week on %(days)s at %(time)s, %(place)s time.",
            "Every %(count)s weeks on %(days)s at %(time)s, %(place)s time.",
            schedule.every_weeks,
        )
    return words % {
        "count": schedule.every_weeks,
        "weeks": list_words([str(WEEKS_OF_MONTH[week]) for week in schedule.weeks_of_month]),
        "days": list_words([str(WEEKDAYS[day]) for day in schedule.weekdays]),
        "time": f"{schedule.start_time:%H:%M}",
        "place": _place(series.time_zone),
    }


def _place(time_zone: str) -> str:
    """'Chicago' for America/Chicago. A zone such as Etc/GMT+5 is no place, and stays whole."""
    is_place = not time_zone.startswith("Etc/")
    return (time_zone.rpartition("/")[2] if is_place else time_zone).replace("_", " ")
