from datetime import date, time
from itertools import islice
from zoneinfo import ZoneInfo

import pytest

from series.rules.schedule import LAST_WEEK, Schedule

CHICAGO = ZoneInfo("America/Chicago")
MONDAY, TUESDAY, FRIDAY, SUNDAY = 0, 1, 4, 6


def days(schedule, since, count):
    return " ".join(f"{day:%m-%d}" for day in islice(schedule.days_from(since), count))


@pytest.mark.parametrize(
    ("weekdays", "every", "weeks", "expected"),
    [
        ((FRIDAY,), 1, (), "03-05 03-12 03-19 03-26"),
        ((FRIDAY,), 2, (), "03-12 03-26 04-09 04-23"),
        ((TUESDAY, FRIDAY), 1, (), "03-02 03-05 03-09 03-12"),
        ((MONDAY,), 1, (1,), "03-01 04-05 05-03 06-07"),
        ((MONDAY,), 1, (1, 3), "03-01 03-15 04-05 04-19"),
        ((FRIDAY,), 1, (LAST_WEEK,), "03-26 04-30 05-28 06-25"),
        ((FRIDAY,), 1, (5,), "04-30 07-30 10-29 12-31"),
        ((FRIDAY,), 1, (4, LAST_WEEK), "03-26 04-23 04-30 05-28"),
    ],
)
def test_the_days(weekdays, every, weeks, expected):
    schedule = Schedule(date(2027, 1, 1), time(19), CHICAGO, weekdays, every, weeks)
    assert days(schedule, date(2027, 3, 1), 4) == expected


def test_every_second_week_keeps_its_step_over_a_year_with_53_weeks():
    schedule = Schedule(date(2026, 12, 18), time(19), CHICAGO, (FRIDAY,), 2)
    assert days(schedule, date(2026, 1, 1), 3) == "12-18 01-01 01-15"


@pytest.mark.parametrize(
    ("day", "local", "utc"),
    [
        (date(2027, 3, 7), time(19), "03-08 01:00"),
        (date(2027, 3, 14), time(19), "03-15 00:00"),
        (date(2027, 3, 14), time(2, 30), "03-14 08:30"),  # Skipped by the clocks: 03:30.
        (date(2027, 11, 7), time(1, 30), "11-07 06:30"),  # Repeated: the first of the two.
    ],
)
def test_the_time_of_day_holds_when_the_clocks_change(day, local, utc):
    schedule = Schedule(date(2027, 1, 3), local, CHICAGO, (SUNDAY,))
    assert schedule.includes(day)
    assert f"{schedule.start_on(day):%m-%d %H:%M}" == utc
