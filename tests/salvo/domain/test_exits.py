import pytest

from salvo.domain.summaries import exits_of
from sessions_app.domain.outcomes import Kind
from tests.support.games import fresh, result_of_night
from tests.support.salvo import (
    change_status,
    locked_salvo,
    play_round,
    publish_round,
    ship_cells,
    sink,
    undo_round,
    water,
)

pytestmark = pytest.mark.django_db


def places(game):
    return {each.name: each.place for each in result_of_night(fresh(game)).players}


def test_rounds_resignations_and_waves_order_the_places(host):
    game = play_round(locked_salvo(host, 8), next_shots=9)
    play_round(game, {1: ship_cells(game, 8), 2: ship_cells(game, 7)})
    change_status(game, 6, Kind.RESIGNED)
    change_status(game, 5, Kind.RESIGNED)
    change_status(game, 4, Kind.DISQUALIFIED)
    play_round(game, {1: ship_cells(game, 2)[:7], 2: ship_cells(game, 3)[:8]})
    play_round(game, {1: ship_cells(game, 2), 2: ship_cells(game, 3), 3: water(game)[:1]})
    assert list(places(game).values()) == [1, 2, 3, 4, 5, 6, 6, None]
    assert list(places(game))[:5] == ["Ada", "Bo", "Cy", "Ed", "Sailor 6"]


def test_resigning_while_a_round_is_undone_comes_after_that_round(host):
    game = sink(locked_salvo(host), 2)
    undo_round(game, "A mistake.")
    change_status(game, 3, Kind.RESIGNED)
    publish_round(game)
    assert (places(game)["Cy"], places(game)["Bo"]) == (4, 5)


def test_any_number_of_games_takes_three_queries(host, django_assert_num_queries):
    games = [sink(locked_salvo(host), 2) for _ in range(3)]
    for game in games:
        change_status(game, 3, Kind.RESIGNED)
    with django_assert_num_queries(3):
        assert len(exits_of(games)) == 6
