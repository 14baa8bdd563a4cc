"""A player's orders as our own page sends them, without JavaScript."""

import pytest

from salvo.models import Orders
from sessions_app.models import Hold
from tests.support.games import fresh, phone_of
from tests.support.salvo import enter, hidden, locked_salvo, play_round, state_of, ticks_on, words

pytestmark = pytest.mark.django_db


@pytest.fixture
def game(host):
    return locked_salvo(host)


def order(game, shots=None, **fields):
    fields = {"shots": shots, "round": 1, **fields}
    return phone_of("Ada").post(f"/g/{game.code}/orders/", fields, follow=True)


def test_a_bare_list_is_saved_at_once(game):
    assert "Orders saved: D4, H12, M9." in words(order(game, "My shots: d4, H12 and M9"))


@pytest.mark.parametrize(
    "message",
    [
        *("I'll send them b4 the deadline", "Is D4 a hit?", "A1 A2 A3 A4", "D4 Z9", "D4 D4"),
        "my cruiser sits on B2 B3 B4",
        "should I try D4 H12 M9?",
        "D4 H12, driving up the M6 tonight",
    ],
)
def test_nothing_uncertain_is_saved_without_a_look(game, message):
    page = order(game, message)
    assert (page.status_code, set(ticks_on(page).values())) == (200, {False})
    assert not Orders.objects.exists()


@pytest.mark.parametrize(("fields", "status"), [({"round": 1}, 302), ({}, 422)])
def test_a_retry_never_becomes_orders_for_the_next_round(game, fields, status):
    order(game, "A1")
    play_round(game, {1: None})
    retry = phone_of("Ada").post(f"/g/{game.code}/orders/", {"shots": "A1", **fields})
    assert (retry.status_code, state_of(game).orders) == (status, {})


def test_the_chooser_names_the_best_reading_and_saves_what_is_ticked(game):
    page = order(game, "Mod wrote:\nC3 was a hit\n\nD4, H12 <b>please</b>")
    assert ticks_on(page) == {"C3": False, "D4": False, "H12": False}
    assert "The likeliest are D4, H12." in words(page)
    assert "<b>please" not in page.text
    assert "Orders saved: H12, C3." in words(order(game, **hidden(page), ticked=["C3", "H12"]))


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        ({"ticked": []}, "at least one shot"),
        ({"ticked": ["A1", "A2", "A3", "A4"]}, "this round allows 3"),
        ({"ticked": ["A1"], "typed": "maybe A1"}, "Type only cells"),
    ],
)
def test_a_bad_answer_keeps_the_ticks(game, answer, cause):
    page = order(game, **hidden(order(game, "A1 A2 A3 A4")), **answer)
    assert (page.status_code, cause in words(page)) == (422, True)
    assert [cell for cell, ticked in ticks_on(page).items() if ticked] == answer["ticked"]
    assert not Orders.objects.exists()


def test_typed_shots_take_the_place_of_the_ticks(game):
    order(game, **hidden(order(game, "Is D4 a hit?")), ticked=["D4"], typed="e5 a1")
    assert state_of(game).orders[1].shots == "E5 A1"


@pytest.mark.parametrize(
    ("message", "cause"), [("hello", "names no cell"), ("Z9", "A1 to O15: Z9")]
)
def test_a_message_with_no_cell_is_refused_and_kept(game, message, cause):
    page = order(game, message)
    assert (page.status_code, cause in words(page)) == (422, True)
    assert f'name="shots" value="{message}"' in page.text


def test_the_last_orders_ask_first_and_a_second_click_shows_the_same_result(host):
    game = locked_salvo(host, options={"resolves": "all_in"})
    enter(game, {player: ["A1"] for player in range(2, 6)})
    page = order(game, "B2")
    assert "resolves round 1 at once" in words(page)
    assert state_of(game).round_number == 1
    fields = {**hidden(page), "ticked": ["B2"], "once": ""}
    for _ in range(2):
        assert "Orders saved: B2. Round 1 is now resolved." in words(order(game, **fields))
    assert (state_of(game).round_number, state_of(game).orders) == (2, {})


def test_saving_wakes_the_boards_only_for_a_player_with_another_device(game):
    revision = game.revision
    order(game, "A1")
    assert fresh(game).revision == revision
    Hold.objects.create(seat=game.entries.first().seat, device="tablet")
    order(game, "A2")
    assert fresh(game).revision == revision + 1
