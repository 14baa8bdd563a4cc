"""The hosts' forms: what they take, and what they say when they refuse."""

import re
from datetime import UTC, date, datetime

import pytest

from series.domain.dates import what_is_on_in
from series.domain.schedule import describe_schedule
from series.models import Series
from sessions_app.domain import lifecycle
from tests.series.season import FRIDAYS, new_series, open_game, play_night, table_of
from tests.support.games import fresh
from tests.support.radio import radio
from tests.support.salvo import words
from tests.support.visits import save_settings

pytestmark = pytest.mark.django_db

WEEKLY = {"repeats": "1", "weekdays": "4", "start_time": "19:00", "time_zone": "America/Chicago"}


@pytest.mark.parametrize("mode", ["radio", "salvo"])
def test_the_public_routes_need_only_their_named_fields(host_client, client, mode):
    made = host_client.post("/series/new/", {"title": "Net", "code": "fri-day", "mode": mode})
    assert made.url == "/series/FRIDAY/"
    opened = host_client.post("/series/FRIDAY/next/")
    game = Series.objects.get().sessions().get()
    assert (opened.url, game.mode, game.title, game.listed) == (
        game.dashboard_url,
        mode,
        "Net",
        True,
    )
    assert host_client.post("/series/FRIDAY/next/").url == game.dashboard_url
    assert client.get("/s/FRIDAY/standings.json").json()["standings"] == []


def test_a_taken_code_is_named_and_what_was_typed_is_kept(host, host_client):
    radio(host, code="FRIDAY")
    page = host_client.post("/series/new/", {"title": "My net", "code": "FRIDAY", "mode": "salvo"})
    assert page.status_code == 422
    assert "FRIDAY has been used before" in words(page)
    assert 'value="My net"' in page.text
    assert not Series.objects.exists()


def test_only_a_sessions_hosts_can_make_a_series_of_it(host, cohost, client, host_client):
    game = radio(host, prize="A mug")
    client.force_login(cohost)
    assert client.post("/series/new/", {"title": "Net", "from": game.code}).status_code == 404
    host_client.post("/series/new/", {"title": "Net", "from": game.code})
    assert Series.objects.get().prize == "A mug"


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"weekdays": []}, "Choose at least one day."),
        ({"start_time": ""}, "Give the time of day"),
        ({"start_time": "25:00"}, "Give the time of day"),
        ({"repeats": "monthly"}, "Choose which in the month"),
        ({"first_day": "2027-03-04"}, "Thursday 4 March 2027 is not one of the days"),
        ({"first_day": "9999-12-31"}, "Give a year between"),
        ({"time_zone": "Mars/Olympus"}, "Mars/Olympus"),
        ({"opening_minutes": "15"}, "Registration closes before that."),
    ],
)
def test_a_bad_schedule_names_its_cause_and_keeps_the_rest(host, host_client, fields, cause):
    series = new_series(host, deadline_minutes=20)
    typed = WEEKLY | {"opening_minutes": "60"} | fields
    page = host_client.post("/series/FRIDAY/schedule/", typed)
    assert (page.status_code, fresh(series).schedule) == (422, None)
    assert cause in words(page)
    assert f'<option value="{typed["opening_minutes"]}" selected>' in page.text


def test_every_second_week_starts_at_the_next_such_day_and_keeps_its_step(clock, host, host_client):
    series = new_series(host)
    fortnightly = WEEKLY | {"repeats": "2", "weekdays": "0"}
    host_client.post("/series/FRIDAY/schedule/", fortnightly)
    assert what_is_on_in(fresh(series)).next_date.day == date(2027, 3, 8)
    clock.move_to(datetime(2027, 3, 10, tzinfo=UTC))
    shown = host_client.get("/series/FRIDAY/schedule/").context["form"]["first_day"].value()
    host_client.post("/series/FRIDAY/schedule/", fortnightly | {"first_day": shown})
    assert what_is_on_in(fresh(series)).next_date.day == date(2027, 3, 22)
    assert series.log.filter(action="series_schedule").count() == 1

    monthly = WEEKLY | {"repeats": "monthly", "weeks_of_month": "1", "first_day": shown}
    host_client.post("/series/FRIDAY/schedule/", monthly)
    assert describe_schedule(fresh(series)).startswith("The first Friday of the month")
    host_client.post("/series/FRIDAY/schedule/", {"repeats": "never"})
    assert fresh(series).schedule is None


def test_a_date_is_moved_in_the_series_zone_skipped_and_put_back(clock, host, host_client):
    series = new_series(host, schedule=FRIDAYS)

    def change(change, start=""):
        fields = {"change": change, "starts_at": start}
        return host_client.post("/series/FRIDAY/schedule/2027-03-05/", fields)

    def next_start():
        return f"{what_is_on_in(fresh(series)).next_start:%m-%d %H:%M}"

    change("move", "2027-03-06T10:00")
    assert next_start() == "03-06 16:00"
    assert "That time has passed" in words(change("move", "2027-03-01T10:00"))
    assert "already has a game at that time" in words(change("move", "2027-03-12T19:00"))
    change("skip")
    assert next_start() == "03-13 01:00"
    change("restore")
    assert next_start() == "03-06 01:00"
    for day in ("2027-03-04", "2027-02-31"):
        assert host_client.get(f"/series/FRIDAY/schedule/{day}/").status_code == 404


def test_the_settings_include_the_games_options_and_the_language(host, host_client):
    series = new_series(host, listed=False)
    fields = {"title": "Net", "language": "es", "prize": "A mug", "options-lives": "5"}
    assert save_settings(host_client, series, **fields).status_code == 302
    series = fresh(series)
    assert (series.language, series.options["lives"]) == ("es", 5)
    assert (series.sealed, series.listed) == (True, False)


def test_a_game_that_was_never_closed_is_named_with_an_offer_to_close_it(host, host_client):
    game = play_night(new_series(host), "Ada", close=False)
    said = f"Game {game.code} has an outcome, but was never closed."
    for path in ("/series/FRIDAY/", "/series/FRIDAY/next/"):
        assert said in words(host_client.get(path))
    dashboard = host_client.post("/series/FRIDAY/next/", follow=True)
    assert said in words(dashboard)
    assert not fresh(game).is_closed


def test_the_offer_closes_that_game_and_opens_the_next(host, host_client):
    series = new_series(host)
    game = play_night(series, "Ada", close=False)
    offer = re.search(r'name="close" value="([^"]*)"', host_client.get("/series/FRIDAY/").text)[1]
    opened = host_client.post("/series/FRIDAY/next/", {"close": offer})
    assert (fresh(game).ending, opened.url) == (
        "finished",
        what_is_on_in(series).game.dashboard_url,
    )


def test_an_adjustment_that_is_sent_twice_counts_once(host, host_client):
    series = new_series(host)
    token = host_client.get("/series/FRIDAY/points/").text.split('name="once" value="')[1][:32]
    fields = {"name": "Ada", "points": "3", "reason": "Ours.", "once": token}
    for _ in range(2):
        assert host_client.post("/series/FRIDAY/points/", fields).status_code == 302
    assert table_of(series) == [("Ada", 3, 0, 0)]


def test_the_admin_can_delete_a_series_and_its_games_stay(host, admin_client, client):
    series = new_series(host)
    game = play_night(series, "Ada")
    assert "/s/FRIDAY/" in client.get(f"/g/{game.code}/results/").text
    path = f"/admin/series/series/{series.pk}/delete/"
    assert "Its games and their records stay" in admin_client.get(path).text
    admin_client.post(path, {"post": "yes"})
    assert client.get("/s/FRIDAY/").status_code == 404
    results = client.get(f"/g/{game.code}/results/")
    assert (results.status_code, "/s/FRIDAY/" in results.text) == (200, False)


@pytest.mark.parametrize(("choice", "sealed"), [("", True), ("False", False)])
def test_a_seasons_prize_seals_every_game_that_is_played_for_it(host, host_client, choice, sealed):
    series = new_series(host)
    played, lobby = play_night(series, "Ada"), open_game(series)
    fields = {"title": "Friday net", "sealed": choice}
    save_settings(host_client, series, **fields, season_prize="The cup")
    games = [fresh(lobby), lifecycle.rematch(played, host), open_game(series, extra=True)]
    assert [fresh(game).sealed for game in games] == [sealed] * 3
    for page in ("/series/FRIDAY/settings/", f"/organize/{lobby.code}/settings/"):
        assert host_client.get(page).context["form"].initial["sealed"] is (
            None if sealed else False
        )
    assert save_settings(host_client, lobby, **fields).status_code == 302
    assert fresh(lobby).sealed == sealed
