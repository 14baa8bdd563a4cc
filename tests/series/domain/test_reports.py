"""Words, calendars and spreadsheets."""

import csv
import io
from datetime import UTC, date, datetime

import openpyxl
import pytest
from icalendar import Calendar

from series.domain import schedule, scoring, seasons
from series.domain.reading_out import table_on_air, table_to_paste
from series.domain.schedule import describe_schedule
from sessions_app.domain import lifecycle
from tests.series.season import FRIDAYS, new_series, open_game, play_night
from tests.support.games import fresh

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({}, "Every Friday at 19:00, Chicago time."),
        ({"every_weeks": 2}, "Every 2 weeks on Friday at 19:00, Chicago time."),
        (
            {"weekdays": [0], "weeks_of_month": [1, -1], "time_zone": "America/Sao_Paulo"},
            "The first and last Monday of the month at 19:00, Sao Paulo time.",
        ),
    ],
)
def test_a_schedule_in_words(host, changes, words):
    assert describe_schedule(new_series(host, schedule=FRIDAYS | changes)) == words


def test_the_words_give_the_top_who_moved_and_the_next_date(host, clock):
    series = new_series(host, schedule=FRIDAYS, code="NET1")
    scoring.adjust_points(series, host, [("Ada", 9), ("Bo", 2)], "Our old table.")
    play_night(series, "Bo", "@everyone")
    assert table_on_air(fresh(series)).startswith(
        "Bo leads the table with 13 points. In place 2, with 9 points: Ada. "
        "In place 3, with 7 points: @everyone. Bo climbs 1 place, to number 1. "
        "@everyone is new in the table. The next game is on Friday 12 March at 19:00. "
        "The code is always NET1: November"
    )
    pasted = table_to_paste(series, "https://club.test/s/NET1/")
    assert "(1) Bo: 13 points ▲1\n(2) Ada: 9 points ▼1\n(3) ＠everyone: 7 points\n" in pasted
    assert "Next game: Fri 12 Mar 2027, 19:00 CST" in pasted
    assert "@" not in pasted
    seasons.end_season(series, host)
    assert table_on_air(fresh(series)).startswith("Bo is the season's champion, with 13 points.")


def events(client):
    calendar = Calendar.from_ical(client.get("/s/FRIDAY/calendar.ics").content)
    return {str(event["uid"]): event for event in calendar.walk("VEVENT")}


def test_a_calendar_is_never_empty(host, client):
    new_series(host)
    assert len(events(client)) == 1


def test_the_calendar_follows_skips_moves_and_games(host, client, clock):
    series = new_series(host, schedule=FRIDAYS)
    before = events(client)
    first, second, third, fourth = sorted(before)[:4]
    assert before[third]["dtstart"].dt == datetime(2027, 3, 20, 0, tzinfo=UTC)
    lifecycle.cancel(open_game(series), host, "Snow.")
    schedule.skip_date(series, host, date(2027, 3, 12))
    moved = datetime(2027, 3, 21, 20, tzinfo=UTC)
    schedule.move_date(series, host, date(2027, 3, 19), moved)
    after = events(client)
    assert after.keys() == before.keys()
    statuses = [after[uid]["status"] for uid in (first, second, third, fourth)]
    assert statuses == ["CANCELLED", "CANCELLED", "CONFIRMED", "CONFIRMED"]
    assert after[third]["dtstart"].dt == moved
    assert all(after[uid]["sequence"] > before[uid]["sequence"] for uid in (first, second, third))


def test_calendars_take_up_the_cancelling_of_a_restart(host, client, clock):
    game = play_night(new_series(host, schedule=FRIDAYS), "Ada", "Bo", close=False)
    uid, before = min(events(client).items())
    lifecycle.cancel(lifecycle.restart(game, host, "A fault."), host, "Another.")
    after = events(client)[uid]
    assert after["status"] == "CANCELLED"
    assert after["sequence"] > before["sequence"]


def test_a_title_stays_text_in_the_calendar_and_on_the_poster(host, client):
    title = "<b>Net</b>; STATUS:CANCELLED, a\\b"
    new_series(host, title=title, schedule=FRIDAYS)
    assert {str(event["summary"]) for event in events(client).values()} == {title}
    for page in ("", "poster/", "log/"):
        assert "<b>Net" not in client.get(f"/s/FRIDAY/{page}").text


def test_exports_keep_names_as_text(host, host_client):
    series = new_series(host)
    play_night(series, "=1+1", "007")
    play_night(series, "007")

    def rows(file):
        content = host_client.get(f"/series/FRIDAY/seasons/1/{file}").content
        return list(csv.reader(io.StringIO(content.decode("utf-8-sig"))))[1:]

    assert rows("standings.csv") == [
        ["1", "'=1+1", "11", "1", "1", ""],
        ["2", "007", "8", "2", "0", ""],
    ]
    assert sorted(rows("attendance.csv")) == [["'=1+1", "1", "11", ""], ["007", "2", "7", "1"]]
    content = host_client.get("/series/FRIDAY/seasons/1/season.xlsx").content
    workbook = openpyxl.load_workbook(io.BytesIO(content))
    names = [(cell.value, cell.data_type) for cell in workbook["Standings"]["B"][1:]]
    assert names == [("=1+1", "s"), ("007", "s")]
    assert workbook["Attendance"].max_column == 4
