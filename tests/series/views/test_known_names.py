"""Somebody who gives a name that the series knows is asked whether it is theirs (R22)."""

import pytest
from django.utils import timezone

from common.times import format_time
from series.domain import scoring
from sessions_app.domain import lifecycle, roster
from tests.series.season import new_series, open_game, play_night, table_of
from tests.support.games import phone_of
from tests.support.visits import assert_refused, hidden_fields, send, unchanged, words_of

pytestmark = pytest.mark.django_db


@pytest.fixture
def series(host):
    return new_series(host)


@pytest.fixture
def last_week(series):
    return play_night(series, "K0AB", "Ben")


def names_on(session):
    return list(session.entries.values_list("name", flat=True))


def test_a_new_device_is_asked_and_then_gets_a_new_seat(client, series, last_week):
    tonight = open_game(series)
    with unchanged(tonight):
        question = send(client, tonight, "join", name="kOab")
    assert "Are you <bdi>K0AB</bdi>?" in question.text
    assert format_time(last_week.locked_at, tonight.zone) in words_of(question)
    assert send(client, tonight, "join", **hidden_fields(question)).url == tonight.board_url
    assert tonight.entries.get().seat != last_week.entries.get(name="K0AB").seat


def test_its_own_device_and_a_new_name_are_not_asked(client, series, last_week):
    tonight = open_game(series)
    assert send(phone_of("K0AB"), tonight, "join", name="k0ab").url == tonight.board_url
    assert send(client, tonight, "join", name="Cy").url == tonight.board_url


def test_a_device_with_two_seats_of_one_name_brings_the_later(client, host, series, last_week):
    second = open_game(series)
    send(client, second, "join", name="Ben", same_person="true")
    send(client, second, "rejoin", rejoin_code=last_week.entries.get(name="Ben").seat.rejoin_code)
    lifecycle.cancel(second, host, "Storm.")
    third = open_game(series)
    assert send(client, third, "join", name="Ben").url == third.board_url
    assert third.entries.get().seat == second.entries.get().seat


def test_another_players_device_is_asked(series, last_week):
    assert "Are you" in send(phone_of("Ben"), open_game(series), "join", name="K0AB").text


def test_a_name_on_tonights_roster_is_still_taken(client, series, last_week):
    tonight = open_game(series, ["K0AB"])
    for fields in ({}, {"same_person": "true"}):
        assert_refused(
            send(client, tonight, "join", name="K0AB", **fields), "already on the roster"
        )


def test_renaming_is_no_way_round_the_question(series, last_week):
    tonight, phone = open_game(series, ["Cy"]), phone_of("Cy")
    with unchanged(tonight):
        question = send(phone, tonight, "rename", name="Ben")
    send(phone, tonight, "rename", **hidden_fields(question))
    assert names_on(tonight) == ["Ben"]


def test_a_name_is_known_from_points_or_a_game_under_way_but_not_a_cancelled_one(
    client, host, series
):
    scoring.adjust_points(series, host, [("Ada", 12)], "The club's table.")
    running = open_game(series, ["Ben"])
    roster.lock(running, host)
    tonight = open_game(series, extra=True, starts_at=timezone.now())
    assert "is already known" in send(client, tonight, "join", name="ada").text
    assert "last played" in send(client, tonight, "join", name="Ben").text
    lifecycle.cancel(running, host, "Storm.")
    assert send(client, tonight, "join", name="Ben").url == tonight.board_url


def test_joining_never_changes_the_tables_spelling(host, series):
    scoring.adjust_points(series, host, [("Zoë", 1)], "The club's table.")
    play_night(series, "K0AB", "ZOE")
    play_night(series, "kOab", "zoe")
    assert table_of(series) == [("K0AB", 22, 2, 2), ("Zoë", 15, 2, 0)]
