from datetime import UTC, datetime, time, timedelta
from zoneinfo import ZoneInfo

import pytest

from salvo.rules.deadlines import ClockStep, Duration, FixedTime, clock_step

NEW_YORK = ZoneInfo("America/New_York")
EVENINGS = FixedTime(time(19), NEW_YORK)
HOUR = timedelta(hours=1)


def local(text):
    return datetime.fromisoformat(text).replace(tzinfo=NEW_YORK).astimezone(UTC)


@pytest.mark.parametrize(("start", "hours"), [("2026-10-30", 25), ("2027-03-12", 23)])
def test_a_fixed_time_stays_put_when_the_clocks_change(start, hours):
    deadlines = [local(f"{start} 19:00")]
    for _ in range(3):
        deadlines.append(EVENINGS.deadline_after(deadlines[-1] + timedelta(seconds=3)))
    assert {each.astimezone(NEW_YORK).time() for each in deadlines} == {time(19)}
    assert deadlines[2] - deadlines[1] == hours * HOUR


def test_a_duration_is_real_time_across_a_change_of_clocks():
    opened = local("2026-10-31 19:00").astimezone(NEW_YORK)
    assert Duration(24 * HOUR).deadline_after(opened) == local("2026-11-01 18:00")


@pytest.mark.parametrize(
    ("opened", "due"), [("2026-06-01 07:00", "2026-06-01"), ("2026-06-01 07:01", "2026-06-02")]
)
def test_a_round_with_a_fixed_time_lasts_twelve_hours_at_least(opened, due):
    assert EVENINGS.deadline_after(local(opened)) == local(f"{due} 19:00")


def test_only_the_chosen_weekdays_have_deadlines():
    sundays = FixedTime(time(19), NEW_YORK, frozenset({6}))
    assert sundays.deadline_after(local("2026-06-08 09:00")) == local("2026-06-14 19:00")
    with pytest.raises(ValueError, match="at least one day"):
        FixedTime(time(19), NEW_YORK, frozenset())


def test_a_time_that_the_clocks_skip_falls_an_hour_later():
    nights = FixedTime(time(2, 30), NEW_YORK)
    assert nights.deadline_after(local("2027-03-13 03:00")) == local("2027-03-14 03:30")


def test_resuming():
    due, paused = local("2026-06-01 19:00"), local("2026-06-01 14:00")
    soon, late = local("2026-06-01 15:00"), local("2026-06-03 18:30")
    assert Duration(24 * HOUR).resumed(due, paused, late) == late + 5 * HOUR
    assert EVENINGS.resumed(due, paused, soon) == due
    assert EVENINGS.resumed(due, paused, late) == local("2026-06-04 19:00")


@pytest.mark.parametrize("cadence", [EVENINGS, Duration(24 * HOUR)])
def test_resuming_does_not_revive_a_deadline_that_had_passed(cadence):
    due = local("2026-06-01 19:00")
    assert cadence.resumed(due, due + HOUR, due + 9 * HOUR) == due


@pytest.mark.parametrize(
    ("seconds_late", "facts", "step"),
    [
        (-1, "", ClockStep.WAIT),
        (-1, "all_in", ClockStep.WAIT),
        (-1, "early", ClockStep.WAIT),
        (-1, "all_in early", ClockStep.RESOLVE),
        (0, "", ClockStep.RESOLVE),
        (600, "", ClockStep.RESOLVE),
        (601, "", ClockStep.GIVE_GRACE),
        (601, "all_in", ClockStep.RESOLVE),
        (601, "grace_given", ClockStep.RESOLVE),
    ],
)
def test_what_the_clock_does(seconds_late, facts, step):
    due = local("2026-06-01 19:00")
    flags = {name: name in facts for name in ("all_in", "early", "grace_given")}
    assert clock_step(due + timedelta(seconds=seconds_late), due, **flags) is step
