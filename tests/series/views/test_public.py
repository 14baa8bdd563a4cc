"""What players see of a series."""

from datetime import timedelta

import pytest

from calls.domain.calling import undo_call
from series.domain import scoring, seasons
from sessions_app.domain import roster
from tests.series.season import FRIDAYS, new_series, open_game, play_night
from tests.support.games import phone_of
from tests.support.radio import radio
from tests.support.salvo import words

pytestmark = pytest.mark.django_db


def lands_on(client, typed):
    return client.get("/", {"code": typed}, follow=True).redirect_chain[-1][0]


def test_the_code_and_link_lead_to_tonights_game_or_else_the_table(host, client):
    series = new_series(host, code="MONDAY")
    assert lands_on(client, "m0nday") == "/s/MONDAY/"
    game = open_game(series, ["Ada"])
    assert lands_on(client, "https://club.test/s/MONDAY/play/") == game.get_absolute_url()
    roster.lock(game, host)
    assert client.get("/s/MONDAY/play/").url == game.get_absolute_url()
    assert lands_on(phone_of("Ada"), "MONDAY") == game.board_url
    assert client.get("/s/MONDAY/").status_code == 200


def test_the_page_and_the_standings_follow_an_undo_at_once(host, client):
    game = play_night(new_series(host), "Ada", "Bo", close=False)
    page = client.get("/s/FRIDAY/")
    assert "Champion: Ada" in words(page)
    assert f"/g/{game.code}/results/" in page.text
    assert client.get("/s/FRIDAY/standings.json").json()["standings"] == [
        {"name": "Ada", "points": 11, "played": 1, "wins": 1},
        {"name": "Bo", "points": 7, "played": 1, "wins": 0},
    ]
    undo_call(game, host)
    assert "Ada" not in words(client.get("/s/FRIDAY/"))
    assert client.get("/s/FRIDAY/standings.json").json()["standings"] == []


def test_see_the_table_leads_past_the_next_date_to_the_table(host, client):
    game = play_night(new_series(host), "Ada", "Bo")
    for page in (game.board_url, f"/g/{game.code}/results/"):
        assert '"/s/FRIDAY/#season">See the table' in phone_of("Ada").get(page).text
    assert 'id="season"' in client.get("/s/FRIDAY/").text


def test_the_next_date_moves_on_with_the_clock(host, client, clock):
    new_series(host, schedule=FRIDAYS)
    page = client.get("/s/FRIDAY/")
    assert "Next game Fri 5 Mar 2027, 19:00 CST" in words(page)
    assert 'href="webcal://testserver/s/FRIDAY/calendar.ics"' in page.text
    clock.shift(timedelta(days=12))
    assert "Next game Fri 19 Mar 2027, 19:00 CDT" in words(client.get("/s/FRIDAY/"))


def test_a_players_page_has_their_nights_under_all_their_names(host, client):
    series = new_series(host)
    play_night(series, "Bo", "Åsa/P")
    play_night(series, "渚")
    scoring.merge_names(series, host, "渚", "asap")
    scoring.adjust_points(series, host, [("Åsa/P", 2)], "For the cake.")
    seasons.end_season(series, host, name="Winter")
    assert "Past seasons Winter Bo" in words(client.get("/s/FRIDAY/"))
    assert 'href="/s/FRIDAY/players/asap/"' in client.get("/s/FRIDAY/seasons/1/").text
    page = words(client.get("/s/FRIDAY/players/渚/"))
    for part in ("Åsa/P Also played as: 渚", "Points 10", "2nd of 2 7", "For the cake. +2"):
        assert part in page
    for path in ("players/nobody/", "seasons/3/"):
        assert client.get(f"/s/FRIDAY/{path}").status_code == 404


def test_a_long_table_has_pages_and_a_search(host, client):
    series = new_series(host)
    scoring.adjust_points(series, host, [(f"Sailor {n}", n) for n in range(11, 71)], "Ours.")
    assert "Sailor 11" not in words(client.get("/s/FRIDAY/"))
    assert "60 Sailor 11" in words(client.get("/s/FRIDAY/?page=2"))
    assert "60 Sailor 11" in words(client.get("/s/FRIDAY/?q=SAILOR-11"))


def test_an_unlisted_series_and_its_games_stay_off_the_home_page(host, client):
    new_series(host, title="Open net")
    open_game(new_series(host, title="Quiet net", code="QUIET", listed=False))
    home = client.get("/").text
    assert ("Open net" in home, "Quiet net" in home) == (True, False)
    assert client.get("/s/QUIET/").status_code == 200


@pytest.mark.parametrize("listed", [True, False])
def test_search_engines_are_asked_to_leave_out_all_of_an_unlisted_series(host, client, listed):
    scoring.adjust_points(new_series(host, listed=listed), host, [("Ada", 1)], "Ours.")
    for page in ("", "seasons/1/", "players/ada/", "log/", "poster/"):
        assert ("noindex" not in client.get(f"/s/FRIDAY/{page}").text) == listed


def test_the_home_page_lists_tonights_game_once(host, client):
    series = new_series(host, title="Open net")
    assert client.get("/").text.count(f'href="{series.link_url}"') == 1
    game = open_game(series)
    home = client.get("/").text
    assert (home.count("Open net"), home.count(game.get_absolute_url())) == (1, 1)


def test_a_night_shows_players_the_series_code_and_not_its_own(host, client):
    game = open_game(new_series(host), ["Ada"])
    for page in ("", "roster/", "results/", "display/"):
        shown = words(client.get(f"/g/{game.code}/{page}"))
        assert ("FRIDAY" in shown, game.code in shown) == (True, False)


def test_only_the_reader_is_told_which_row_is_theirs(host, client):
    play_night(new_series(host), "Ada", "Bo")
    own = phone_of("Bo").get("/s/FRIDAY/seasons/1/me/").text
    assert 'data-own-row="bo"' in own
    assert "You are 2nd of 2 in the table, with 7 points." in own
    assert 'data-player="bo"' in client.get("/s/FRIDAY/").text
    assert phone_of("Bo").get("/s/FRIDAY/").text == client.get("/s/FRIDAY/").text
    assert "data-own-row" not in client.get("/s/FRIDAY/seasons/1/me/").text
    assert "data-own-row" not in phone_of("Bo").get("/s/FRIDAY/seasons/9/me/").text


def test_a_board_shows_the_points_won_and_the_place(host):
    game = play_night(new_series(host), "Ada", "Bo")
    said = "You won 7 points. You are 2nd of 2 in the table, with 7 points."
    assert said in words(phone_of("Bo").get(f"{game.board_url}?stay"))
    outside = radio(host)
    assert "series-points" not in phone_of("Ada").get(outside.board_url).text


def test_last_weeks_board_gives_the_next_date_and_then_offers_its_game(host):
    series = new_series(host, schedule=FRIDAYS)
    board = f"{play_night(series, 'Ada', 'Bo').board_url}?stay"
    waiting = phone_of("Bo").get(board).text
    assert '<p class="next-game" data-live="events">Next game: <time' in waiting
    assert "Go to the next game" not in waiting
    open_game(series)
    assert f'href="{series.link_url}">Go to the next game' in phone_of("Bo").get(board).text


def test_the_big_screen_shows_the_table_after_the_game_and_in_the_next_lobby(host, client):
    series = new_series(host)
    for game in (play_night(series, "Ada", "Bo"), open_game(series)):
        assert "The table 1 Ada 11 2 Bo 7" in words(client.get(f"/g/{game.code}/display/"))


@pytest.mark.parametrize("page", ["/s/NET1/poster/", "/series/NET1/"])
def test_the_code_is_spelled_in_the_language_of_the_air(host, client, page):
    new_series(host, code="NET1", language="de")
    client.force_login(host)
    shown = words(client.get(page)).lower()
    assert ("tango eins" in shown, "tango one" in shown) == (True, False)


def test_the_page_lists_the_latest_nights_and_leads_to_all_of_the_season(host, client, monkeypatch):
    monkeypatch.setattr("series.views.public._NIGHTS_IN_VIEW", 1)
    series = new_series(host)
    first = play_night(series, "Ada", "Bo")
    assert "Earlier nights" not in client.get("/s/FRIDAY/").text
    links = [f"/g/{game.code}/results/" for game in (first, play_night(series, "Bo", "Ada"))]
    page, season = client.get("/s/FRIDAY/").text, series.seasons.get().get_absolute_url()
    assert [link in page for link in links] == [False, True]
    assert f'"{season}#nights">Earlier nights' in page
    assert all(link in client.get(season).text for link in links)
