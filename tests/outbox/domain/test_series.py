"""A series' destination follows each of its games, and its table."""

import pytest

from outbox.models import Destination
from series.domain.founding import create_series, create_series_from, delete_series
from series.domain.games import mark_friendly, open_next_game
from series.domain.scoring import adjust_points
from sessions_app.domain import joining, lifecycle, roster
from tests.outbox.support import add, assert_in_order, deliver
from tests.support.games import delete_session, device_of, fresh
from tests.support.radio import radio, sink
from tests.support.salvo import words

pytestmark = pytest.mark.django_db


@pytest.fixture
def series(host, clock):
    return create_series(host, mode="radio", title="Friday net")


def play(series, loser, clock, *, friendly=False):
    host = series.organizer
    clock.shift(60)
    game = open_next_game(series, host).session
    if friendly:
        mark_friendly(game, host, is_friendly=True)
    for name in ("Ada", "Ben"):
        joining.join(game, device_of(name), name)
    roster.lock(game, host)
    lifecycle.close(sink(fresh(game), loser), host)
    return fresh(game)


def test_it_hears_each_later_game_in_order_with_one_table_after_it(series, discord, clock):
    past = play(series, "Ada", clock)
    add(series, discord)
    for loser, points in [("Ben", 18), ("Ben", 29)]:
        discord.forget()
        game = play(series, loser, clock)
        deliver()
        expected = [game.code, "locked", "Ada wins", "Closing fingerprint", f"Ada: {points} points"]
        assert_in_order(discord.texts, *expected)
        assert len(discord.texts) == len(expected)
        assert past.code not in "".join(discord.texts)
    assert f"/s/{series.code}/" in discord.texts[-1]


def test_a_backlog_of_several_games_keeps_its_order(series, discourse, clock):
    add(series, discourse, "lock", "outcome")
    games = [play(series, loser, clock) for loser in ("Ada", "Ben")]
    deliver()
    first, second = (game.fingerprint for game in games)
    assert_in_order(discourse.texts, first, "Ben wins", "was closed", second, "Ada wins")


def test_a_table_goes_only_when_it_has_changed(series, host, bot, clock):
    add(series, bot, "table")
    adjust_points(series, host, [("Cy", 5)], "Last year")
    deliver()
    play(series, "Ben", clock, friendly=True)
    deliver()
    assert bot.actions == ["series_points", "table"]
    row = {"place": 1, "name": "Cy", "points": 5, "played": 0, "wins": 0}
    assert bot.events[1]["data"] == {"season": 1, "players": 1, "standings": [row]}
    assert (bot.events[1]["session"], bot.events[1]["series"]["code"]) == (None, series.code)


def test_its_games_dashboard_shows_when_it_has_stopped(series, host, host_client, discord):
    game = open_next_game(series, host).session
    add(series, discord)
    shown, discord.is_deleted = fresh(game).dashboard_revision, True
    deliver()
    assert "has stopped" in words(host_client.get(f"{game.dashboard_url}live/?after={shown}"))
    assert "has stopped" in words(host_client.get(series.dashboard_url))
    refused = host_client.post(Destination.list_url(game), discord.fields)
    assert "a destination here already" in words(refused)


def test_a_game_that_founds_a_series_is_never_sent_twice(host, host_client, discord):
    game = radio(host, ("Ada", "Ben"))
    add(game, discord, "registration")
    series = create_series_from(game, host, title="Friday net")
    refused = host_client.post(Destination.list_url(series), discord.fields)
    assert f"Game {game.code} of this series has that destination" in words(refused)
    lifecycle.close(sink(game, "Ben"), host)
    add(series, discord, "registration")
    rematch = lifecycle.rematch(game, host)
    deliver()
    assert sum(f"/g/{rematch.code}/" in text for text in discord.texts) == 1


def test_a_restarts_announcement_says_why_it_was_needed(host, series, discord):
    add(series, discord, "registration")
    game = open_next_game(series, host).session
    joining.join(game, device_of("Ada"), "Ada")
    roster.lock(game, host)
    restart = lifecycle.restart(game, host, "The repeater failed")
    deliver()
    [announced] = [text for text in discord.texts if f"/g/{restart.code}/" in text]
    assert "The game was restarted. The repeater failed" in announced.replace("\\", "")


def test_deleting_a_game_or_the_series_sends_nothing_again(series, discord, clock):
    add(series, discord)
    game = play(series, "Ben", clock)
    deliver()
    delete_session(game)
    assert deliver() == 0
    delete_series(series)
    assert not Destination.objects.exists()
