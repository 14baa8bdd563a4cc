"""The player's page, without JavaScript."""

import re
from datetime import timedelta

import pytest

from salvo.models import Orders
from tests.support.games import phone_of
from tests.support.salvo import (
    enter,
    locked_salvo,
    open_salvo,
    play_round,
    ship_cells,
    ship_cells_on,
    sink,
    submit,
    water,
    words,
)

pytestmark = pytest.mark.django_db


@pytest.fixture
def game(host):
    return locked_salvo(host)


def order(game, name, shots, **fields):
    fields = {"shots": shots, "round": game.rounds.last().number, **fields}
    return phone_of(name).post(f"/g/{game.code}/orders/", fields, follow=True)


class TestBoard:
    def test_before_the_lock_there_is_no_ocean(self, host):
        response = phone_of("Ada").get(open_salvo(host).board_url)
        assert "when the moderator starts" in words(response)
        assert "data-cell" not in response.text

    def test_it_shows_own_ships_only_and_what_a_miss_would_cost(self, game):
        response = phone_of("Bo").get(game.board_url)
        assert ship_cells_on(response) == set(ship_cells(game, 2))
        assert response.text.count("data-cell=") == 225
        assert "your 3 shots are fired at random" in words(response)
        play_round(game, {2: None})
        assert "you get only one shot" in words(phone_of("Bo").get(game.board_url))

    def test_a_receipt_with_warnings(self, game):
        used, own = water(game)[0], ship_cells(game, 1)[0]
        page = words(order(play_round(game), "Ada", f"{own.lower()}, {used}"))
        assert f"Orders saved: {own}, {used}." in page
        assert (
            f"Only 2 of 3 shots used. Already fired on: {used}. Aimed at own ship: {own}." in page
        )

    def test_the_last_orders_of_a_round_still_get_a_receipt(self, host):
        game = locked_salvo(host, options={"resolves": "all_in"})
        enter(game, {player: ["A1"] for player in range(2, 6)})
        page = order(game, "Ada", "B2", warned=1)
        assert "Orders saved: B2. Round 1 is now resolved." in words(page)

    @pytest.mark.parametrize(
        ("shots", "fields", "cause"),
        [
            ("Z9", {}, "Z9"),
            ("A1", {"round": ""}, "name no round"),
            ("A1", {"round": 7}, "meant for round 7"),
            ("A1", {"round": "x"}, "whole number"),
            ("", {}, "at least one cell"),
            ("A1 " * 4000, {}, "10,000 characters"),
        ],
        ids=lambda value: str(value)[:20],
    )
    def test_a_refusal_names_the_cause_and_keeps_what_was_typed(self, game, shots, fields, cause):
        response = order(game, "Ada", shots, **fields)
        assert response.status_code == 422
        assert cause in re.search(r'role="alert">([^<]*)', response.text)[1]
        assert f'name="shots" value="{shots}"' in response.text
        assert not Orders.objects.exists()

    def test_after_the_deadline_there_is_no_form(self, game, time_machine):
        time_machine.move_to(game.locked_at + timedelta(days=3))
        response = order(game, "Ada", "A1")
        assert "has passed, so nothing was saved. You sent: A1" in words(response)
        assert 'name="shots"' not in response.text

    def test_past_orders_with_the_random_ones_marked(self, game):
        target = ship_cells(game, 2)[0]
        play_round(play_round(game, {1: [target]}), {1: None})
        page = words(phone_of("Ada").get(game.board_url))
        assert f"Random: deadline missed 1 {target} hit Entered by the moderator" in page

    def test_it_tells_of_new_damage_only(self, game):
        first, second, third = ship_cells(game, 2)[:3]
        play_round(game, {1: [first]})
        page = words(phone_of("Bo").get(play_round(game, {1: [first, second]}).board_url))
        assert f"You were hit at {second}. Round 2 : 2 hits in 6 shots." in page
        assert page.index("You were hit") < page.index("Round 3")
        assert f"{first} hit , {second} hit , {third} Hit twice" in page
        assert "No new damage" in words(phone_of("Ada").get(game.board_url))

    def test_an_eliminated_player_is_a_spectator(self, game):
        response = phone_of("Bo").get(sink(game, 2).board_url)
        assert "You can watch the rest" in words(response)
        assert "data-shot" in response.text
        assert 'name="shots"' not in response.text

    def test_going_out_gives_the_place_and_winning_is_said_first(self, game):
        assert "5th of 5 Sunk in round 1" in words(phone_of("Bo").get(sink(game, 2).board_url))
        page = words(phone_of("Ada").get(sink(game, 3, 4, 5).board_url))
        assert page.index("You win!") < page.index("Game over")

    def test_an_own_sunk_ship_has_a_mark_that_nobody_else_sees(self, game):
        ship = ship_cells(game, 2)[:3]
        page = phone_of("Bo").get(play_round(game, {1: ship}).board_url)
        assert re.findall(r'data-cell="(\w+)"[^>]*data-text="sunk"', page.text) == ship
        assert f"Your ship at {', '.join(ship)} was sunk." in words(page)
        assert "data-text" not in phone_of("Ada").get(game.board_url).text

    def test_the_chart_reasons_only_from_what_its_viewer_knows(self, game, client):
        first, second, third, fourth = ship_cells(game, 2)[:4]
        play_round(play_round(game, {1: [first, second, third]}), {1: [fourth]})
        pages = [phone_of(name).get(game.board_url).text for name in ("Ada", "Bo")]
        pages.append(client.get(game.get_absolute_url()).text)
        unfinished = [re.findall(r'data-cell="(\w+)"[^>]*data-unfinished', page) for page in pages]
        assert unfinished == [[fourth], [], [fourth]]
        assert f"{fourth}, hit, unfinished, latest" in pages[0]
        shaded = [re.search(r'id="shade"[^>]*data-cells="(.*?)"', p)[1].split() for p in pages]
        assert [first in cells for cells in shaded] == [False, True, False]
        assert f'value="2" data-cells="{" ".join(sorted([fourth, water(game)[0]]))}"' in pages[2]

    def test_a_player_who_has_left_still_sees_where_their_ships_were(self, game):
        page = submit(phone_of("Bo"), f"/g/{game.code}/resign/", follow=True)
        assert ship_cells_on(page) == set(ship_cells(game, 2))
        assert words(page).count("Open water now") == 5

    def test_the_page_says_when_the_order_of_shots_matters(self, game):
        assert "order matters" not in words(phone_of("Ada").get(sink(game, 5).board_url))
        assert "order matters" in words(phone_of("Ada").get(sink(game, 4).board_url))

    def test_a_stranger_and_a_get_save_nothing(self, game):
        order(game, "Nobody", "A1")
        phone_of("Ada").get(f"/g/{game.code}/orders/?shots=A1")
        assert not Orders.objects.exists()
