"""A date is the same in every list, calendar and post, whatever becomes of it."""

import re
from datetime import UTC, date, datetime, timedelta

import pytest
from icalendar import Calendar

from series.domain import schedule
from series.domain.dates import what_is_on_in
from series.domain.reading_out import table_to_paste
from sessions_app.domain import lifecycle, roster
from sessions_app.domain.due import do_due_work
from sessions_app.domain.settings import change_settings
from tests.series.season import FRIDAYS, new_series, open_game
from tests.support.games import delete_session, fresh
from tests.support.salvo import words

pytestmark = [pytest.mark.django_db, pytest.mark.usefixtures("clock")]

SCHEDULE = "/series/FRIDAY/schedule/"
FRIDAY = datetime(2027, 3, 6, 1, tzinfo=UTC)
DAY, WEEK = timedelta(days=1), timedelta(weeks=1)
MONDAY, TUESDAY, THURSDAY, SATURDAY = 0, 1, 3, 5


@pytest.fixture
def series(host):
    return new_series(host, schedule=FRIDAYS)


@pytest.fixture
def dates(host_client):
    """The next four, like 'Sat 06 Mar' or 'Fri 12 Mar off', once every place agrees on them."""

    def listed(path):
        rows = re.findall(
            r'<li>\s*<span>(<s [^>]*>)?<time datetime="(.*?)"', host_client.get(path).text
        )
        return [(datetime.fromisoformat(start), bool(struck)) for struck, start in rows]

    def read():
        shown = listed("/s/FRIDAY/")
        events = Calendar.from_ical(host_client.get("/s/FRIDAY/calendar.ics").content).events
        assert [(each.start, each["status"] == "CANCELLED") for each in events][:4] == shown
        assert listed(SCHEDULE)[:4] == shown
        series = host_client.get(SCHEDULE).context["series"]
        local = [(start.astimezone(series.zone), is_off) for start, is_off in shown]
        first = next(start for start, is_off in local if not is_off)
        assert f"Next game: {first:%a} {first.day} {first:%b %Y, %H:%M}" in table_to_paste(
            series, ""
        )
        return [f"{start:%a %d %b}{' off' * is_off}" for start, is_off in local]

    return read


@pytest.fixture
def save(host_client):
    """Sends the form as it is shown, but for these fields, and gives the words of the answer."""

    def send(**changes):
        shown = {
            each.name: each.value() or [] for each in host_client.get(SCHEDULE).context["form"]
        }
        response = host_client.post(SCHEDULE, shown | changes, follow=True)
        assert response.redirect_chain
        return words(response)

    return send


def test_an_open_game_that_is_moved_cancelled_and_deleted(series, host, client, dates):
    game = open_game(series)
    later = ["Fri 12 Mar", "Fri 19 Mar", "Fri 26 Mar"]
    change_settings(game, host, {"starts_at": FRIDAY + DAY})
    assert dates() == ["Sat 06 Mar", *later]
    assert "Sat 6 Mar 2027, 19:00 CST Moved" in words(client.get("/s/FRIDAY/"))
    lifecycle.cancel(game, host, "Snow.")
    assert dates() == ["Sat 06 Mar off", *later]
    delete_session(game)
    assert dates() == ["Fri 05 Mar off", *later]


def test_a_game_that_is_put_off_stays_listed_after_its_day(series, host, clock, dates):
    change_settings(open_game(series), host, {"starts_at": FRIDAY + 9 * DAY})
    clock.shift(5 * DAY)
    assert dates() == ["Fri 12 Mar", "Sun 14 Mar", "Fri 19 Mar", "Fri 26 Mar"]


def test_an_extra_game_is_a_date_too(series, dates):
    open_game(series, extra=True, starts_at=FRIDAY - DAY)
    assert dates() == ["Thu 04 Mar", "Fri 05 Mar", "Fri 12 Mar", "Fri 19 Mar"]


def test_a_game_that_was_open_before_the_schedule_takes_its_date_along(host, dates):
    series = new_series(host)
    game = open_game(series, starts_at=FRIDAY)
    schedule.set_schedule(series, host, FRIDAYS)
    assert "The next date is Fri 5 Mar" in series.log.last().text
    change_settings(game, host, {"starts_at": FRIDAY + DAY})
    assert dates()[:2] == ["Sat 06 Mar", "Fri 12 Mar"]


@pytest.mark.parametrize(
    ("weekday", "expected"),
    [
        (SATURDAY, ["Sat 03 Apr", "Sat 10 Apr off", "Sun 18 Apr", "Sat 24 Apr"]),
        (TUESDAY, ["Tue 30 Mar", "Tue 06 Apr off", "Sun 18 Apr", "Tue 20 Apr"]),
    ],
)
def test_a_new_weekday_keeps_the_first_week_the_skips_and_the_moves(
    series, host, save, dates, weekday, expected
):
    save(first_day="2027-04-02")
    schedule.skip_date(series, host, date(2027, 4, 9))
    schedule.move_date(series, host, date(2027, 4, 16), datetime(2027, 4, 18, 20, tzinfo=UTC))
    before = dates()
    said = save(weekdays=weekday)
    assert dates() == expected
    assert f"There is no game on {expected[1][:3]}" in said
    assert "has moved to Sun 18 Apr" in said
    save(weekdays=4)
    assert dates() == before


@pytest.mark.parametrize(
    ("schedule", "weekday", "expected"),
    [
        ({"weekdays": [MONDAY]}, THURSDAY, ["Thu 04 Mar", "Thu 11 Mar"]),
        ({"every_weeks": 2}, THURSDAY, ["Thu 11 Mar", "Thu 25 Mar"]),
        ({"every_weeks": 2, "first_day": date(2027, 1, 8)}, MONDAY, ["Mon 15 Mar", "Mon 29 Mar"]),
        (
            {"weeks_of_month": [1], "first_day": date(2027, 6, 4)},
            TUESDAY,
            ["Tue 01 Jun", "Tue 06 Jul"],
        ),
    ],
)
def test_a_new_weekday_keeps_the_rhythm(host, save, dates, schedule, weekday, expected):
    new_series(host, schedule=FRIDAYS | schedule)
    save(weekdays=weekday)
    assert dates()[:2] == expected


def test_a_monthly_skip_stays_with_its_month(host, save, dates):
    series = new_series(host, schedule=FRIDAYS | {"weeks_of_month": [1]})
    schedule.skip_date(series, host, date(2027, 4, 2))
    save(weekdays=MONDAY)
    assert dates()[:2] == ["Mon 05 Apr off", "Mon 03 May"]


def test_changes_that_no_new_day_can_take_are_kept(host, host_client, save, dates):
    series = new_series(host, schedule=FRIDAYS | {"weekdays": [TUESDAY, 4]})
    schedule.move_date(series, host, date(2027, 3, 5), FRIDAY + DAY)
    schedule.skip_date(series, host, date(2027, 3, 12))
    before = dates()
    said = save(weekdays=TUESDAY)
    assert dates() == ["Sat 06 Mar", "Tue 09 Mar", "Tue 16 Mar", "Tue 23 Mar"]
    assert "There is no game on Fri 12 Mar" in said
    assert "as first planned" not in words(host_client.get(f"{SCHEDULE}2027-03-05/"))
    save(repeats="never")
    assert what_is_on_in(fresh(series)).next_date is None
    save(repeats="1", weekdays=[TUESDAY, 4], start_time="19:00")
    assert dates() == before
    assert open_game(series).starts_at == FRIDAY + DAY


def test_a_date_moved_to_a_time_of_the_new_schedule_is_not_doubled(series, host, save, dates):
    schedule.move_date(series, host, date(2027, 3, 5), FRIDAY + 3 * DAY)
    save(weekdays=MONDAY)
    assert dates()[:2] == ["Mon 08 Mar", "Mon 15 Mar"]


def test_a_clock_that_jumps_a_week_ahead_and_back_loses_no_opening(host, client, clock, dates):
    series = new_series(host, schedule=FRIDAYS | {"opening_minutes": 60})
    clock.move_to(FRIDAY + WEEK - timedelta(minutes=30))
    assert len(do_due_work()) == 1
    clock.move_to(FRIDAY - DAY)
    assert (do_due_work(), dates()[:2]) == ([], ["Fri 05 Mar", "Fri 12 Mar"])
    assert "Next game Fri 5 Mar" in words(client.get("/s/FRIDAY/"))
    for start, opened in [(FRIDAY, 1), (FRIDAY + WEEK, 0), (FRIDAY + 2 * WEEK - DAY / 24, 1)]:
        clock.move_to(start - timedelta(minutes=30))
        assert (len(do_due_work()), what_is_on_in(series).game.starts_at) == (opened, start)


def test_the_code_leads_to_a_game_that_was_locked_under_a_wrong_clock(series, host, clock):
    tonight = open_game(series, ["Ada"])
    open_game(series, extra=True, starts_at=FRIDAY + DAY)
    clock.move_to(FRIDAY + WEEK)
    roster.lock(tonight, host)
    clock.move_to(FRIDAY)
    assert what_is_on_in(series).game == tonight
