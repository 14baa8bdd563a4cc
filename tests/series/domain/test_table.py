"""The table follows from the records (R22)."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from calls.domain.calling import undo_call
from calls.domain.playoffs import start_playoff
from salvo.domain import rounds
from series.domain import games, scoring
from series.domain.table import counts_for_table, current_table
from sessions_app.domain import joining, lifecycle, roster
from sessions_app.domain.change import changing
from sessions_app.domain.deletion import mark_for_deletion
from sessions_app.domain.substitutes import substitute
from sessions_app.models import Entry
from tests.series.season import (
    deal_for,
    finish,
    new_series,
    open_game,
    play_night,
    table_of,
)
from tests.support import salvo
from tests.support.games import delete_session, device_of, fresh, phone_of
from tests.support.radio import disqualify, reinstate
from tests.support.salvo import submit

pytestmark = pytest.mark.django_db


@pytest.fixture
def series(host):
    return new_series(host)


@pytest.mark.both_databases
def test_nights_add_up_under_the_folded_name_in_its_first_spelling(series):
    play_night(series, "W0XYZ", "Bo", "Cy")
    play_night(series, "Cy", "Di", "wøxyz")
    assert table_of(series) == [
        ("Cy", 16, 2, 1),
        ("W0XYZ", 16, 2, 1),
        ("Bo", 7, 1, 0),
        ("Di", 7, 1, 0),
    ]
    rows = current_table(fresh(series)).rows
    assert [(row.place, row.moved, row.is_new) for row in rows] == [
        (1, 2, False),
        (1, 0, False),
        (3, -1, False),
        (3, 0, True),
    ]


def test_a_night_counts_from_its_outcome_and_an_undo_takes_it_back(series, host):
    game = play_night(series, "Ada", "Bo", close=False)
    assert table_of(series) == [("Ada", 11, 1, 1), ("Bo", 7, 1, 0)]
    assert counts_for_table(game)
    undo_call(game, host)
    assert table_of(series) == []
    assert not counts_for_table(game)


def test_a_disqualified_winner_has_no_night_and_nobody_gets_the_win(series):
    game = play_night(series, "Ada", "Bo", "Cy", close=False)
    disqualify(game, "Ada")
    assert table_of(series) == [("Bo", 7, 1, 0), ("Cy", 7, 1, 0)]
    reinstate(game, "Ada")
    assert table_of(series) == [("Ada", 11, 1, 1), ("Bo", 7, 1, 0), ("Cy", 5, 1, 0)]


@pytest.mark.both_databases
def test_a_late_playoff_orders_its_players_only_once_it_has_an_outcome(series, host):
    game = play_night(series, ("Ada", "Bo"), "Cy")
    shared = [("Ada", 7, 1, 0), ("Bo", 7, 1, 0), ("Cy", 5, 1, 0)]
    assert table_of(series) == shared
    playoff = start_playoff(game, host)
    assert table_of(series) == shared
    finish(playoff, ("Bo",), ("Ada",))
    assert table_of(series) == [("Bo", 11, 1, 1), ("Ada", 7, 1, 0), ("Cy", 5, 1, 0)]
    lifecycle.cancel(playoff, host, "A fault.")
    assert table_of(series) == shared


def test_a_restarted_playoff_starts_again_from_shared_places(series, host):
    game = play_night(series, ("Ada", "Bo"), "Cy")
    playoff = finish(start_playoff(game, host), ("Bo",), ("Ada",))
    restart = lifecycle.restart(playoff, host, "A fault.")
    assert table_of(series) == [("Ada", 7, 1, 0), ("Bo", 7, 1, 0), ("Cy", 5, 1, 0)]
    if not fresh(restart).is_locked:
        roster.lock(restart, host)
    finish(restart, ("Ada",), ("Bo",))
    assert table_of(series) == [("Ada", 11, 1, 1), ("Bo", 7, 1, 0), ("Cy", 5, 1, 0)]


@pytest.mark.both_databases
def test_a_cancelled_game_and_a_friendly_do_not_count(series, host):
    lifecycle.cancel(play_night(series, "Ada", "Bo", close=False), host, "A fault.")
    play_night(series, "Ada", "Bo", friendly=True)
    assert table_of(series) == []


def test_a_solo_game_gives_one_point(series):
    play_night(series, "Ada")
    assert table_of(series) == [("Ada", 1, 1, 0)]


@pytest.mark.both_databases
def test_a_restart_is_the_same_night_and_a_rematch_is_another(series, host):
    first = play_night(series, "Ada", "Bo", close=False)
    restart = lifecycle.restart(first, host, "A fault.", reopen=True)
    assert table_of(series) == []
    deal_for(restart, [("Bo",), ("Ada",)])
    roster.lock(restart, host)
    finish(restart, ("Bo",), ("Ada",))
    rematch = lifecycle.rematch(fresh(restart), host)
    joining.join(rematch, device_of("Ada"), "Ada")
    roster.lock(rematch, host)
    finish(rematch, ("Ada",))
    assert table_of(series) == [("Bo", 11, 1, 1), ("Ada", 8, 2, 0)]


@pytest.mark.both_databases
def test_a_deleted_session_is_gone_from_the_table_as_soon_as_it_is_marked(series):
    first = play_night(series, "Ada", "Bo")
    play_night(series, "Bo", "Cy")
    assert len(table_of(series)) == 3
    mark_for_deletion(first)
    assert table_of(series) == [("Bo", 11, 1, 1), ("Cy", 7, 1, 0)]
    delete_session(first)
    assert table_of(series) == [("Bo", 11, 1, 1), ("Cy", 7, 1, 0)]


@pytest.mark.parametrize(
    ("deleted", "expected"),
    [(0, []), (1, [("Ada", 7, 1, 0), ("Bo", 7, 1, 0)])],
    ids=["the game", "its playoff"],
)
@pytest.mark.both_databases
def test_deleting_one_session_of_a_night(series, host, deleted, expected):
    game = play_night(series, ("Ada", "Bo"))
    playoff = finish(start_playoff(game, host), ("Bo",), ("Ada",))
    lifecycle.close(playoff, host)
    assert table_of(series)[0] == ("Bo", 11, 1, 1)
    delete_session([game, playoff][deleted])
    assert table_of(series) == expected


@pytest.mark.both_databases
def test_stored_names_that_now_fold_alike_both_stand(series, host):
    game = open_game(series, ["K0AAA", "Other"])
    Entry.objects.filter(name="Other").update(name="KOAAA", folded_name="koaaa", twin=1)
    deal_for(game, [("KOAAA",), ("K0AAA",)])
    roster.lock(game, host)
    finish(game, ("KOAAA",), ("K0AAA",))
    assert table_of(series) == [("KOAAA", 11, 1, 1), ("K0AAA", 7, 1, 0)]
    play_night(series, "KOAAA", "Bo")
    play_night(series, "KØAAA")
    assert table_of(series) == [("KOAAA", 22, 2, 2), ("K0AAA", 8, 2, 0), ("Bo", 7, 1, 0)]


@pytest.mark.both_databases
def test_level_players_are_listed_with_a_zero_among_the_digits(series, host):
    scoring.adjust_points(series, host, [("WA1B", 1), ("W9B", 1), ("W0B", 1)], "Our old table.")
    assert [row[0] for row in table_of(series)] == ["W0B", "W9B", "WA1B"]


@pytest.mark.both_databases
def test_salvo_scores_alike_and_a_substitute_gets_the_points(host):
    series = new_series(host, "salvo", options={"substitutes": True})
    game = open_game(series, salvo.NAMES[:5])
    roster.lock(game, host)
    with changing(game) as held:
        substitute(held, held.entries.get(name="Ada"), "Zoe", host)
    for player in (5, 4, 3, 2):
        salvo.sink(game, player)
    assert [row[:2] for row in table_of(series)] == [
        ("Zoe", 11),
        ("Bo", 7),
        ("Cy", 5),
        ("Di", 4),
        ("Ed", 3),
    ]
    seat = game.substitutions.get().seat
    seat.holds.create(device=device_of("Zoe"))
    following = games.open_next_game(series, host).session
    assert joining.join(following, device_of("Zoe"), "Zoe").seat == seat


def test_a_salvo_draw_has_no_champion_and_a_player_who_resigned_still_played(host):
    series = new_series(host, "salvo")
    game = open_game(series, salvo.NAMES[:5])
    roster.lock(game, host)
    submit(phone_of("Ed"), f"/g/{game.code}/resign/")
    for player in (4, 3):
        salvo.sink(game, player)
    for _ in range(5):
        salvo.play_round(game)
    rounds.declare_draw(game, host)
    assert table_of(series) == [
        ("Ada", 7, 1, 0),
        ("Bo", 7, 1, 0),
        ("Cy", 5, 1, 0),
        ("Di", 4, 1, 0),
        ("Ed", 3, 1, 0),
    ]


def test_many_nights_take_the_queries_of_two(host, client):
    def queries(code, nights):
        series = new_series(host, code=code)
        for _ in range(nights):
            play_night(series, "Ada")
        counts = []
        for _ in ("first time", "again"):
            with CaptureQueriesContext(connection) as made:
                assert "Ada" in client.get(f"/s/{code}/").text
            counts.append(len(made))
        return counts

    assert queries("FIVE", 5) == queries("PAIR", 2)
