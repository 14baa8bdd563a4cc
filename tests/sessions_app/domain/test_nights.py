import pytest

from calls.domain.playoffs import start_playoff
from sessions_app.domain import lifecycle, roster
from sessions_app.domain.nights import night_of, results_of_nights
from tests.support.games import fresh, result_of_night
from tests.support.radio import disqualify, overlapping_radio, sink, sink_together
from tests.support.records import seeded_radio
from tests.support.visits import count_queries

pytestmark = pytest.mark.django_db


def places(session):
    return [(player.place, player.name) for player in result_of_night(fresh(session)).players]


def champion(session):
    found = result_of_night(fresh(session)).champion
    return found and found.name


@pytest.fixture
def tied(host):
    """Ada and Ben go down together. Cy was disqualified."""
    session = disqualify(overlapping_radio(host), "Cy")
    return sink_together(session, "Ada", "Ben")


def test_a_place_is_one_more_than_the_number_who_lasted_longer(host):
    session = sink(disqualify(seeded_radio(host), "Dee"), "Bjørn")
    assert places(session) == [(1, "Ada"), (1, "Cy"), (3, "Bjørn"), (None, "Dee")]
    assert (champion(session), result_of_night(session).has_outcome) == (None, False)
    sink(session, "Cy")
    assert places(session) == [(1, "Ada"), (2, "Cy"), (3, "Bjørn"), (None, "Dee")]
    assert champion(session) == "Ada"


def test_a_playoff_orders_its_players_once_it_has_an_outcome(host, tied):
    playoff = start_playoff(tied, host)
    assert (places(tied), champion(tied)) == ([(1, "Ada"), (1, "Ben"), (None, "Cy")], None)
    sink(playoff, "Ada")
    for game in (tied, playoff):
        assert (places(game), champion(game)) == ([(1, "Ben"), (2, "Ada"), (None, "Cy")], "Ben")


def test_a_cancelled_playoff_decides_nothing(host, tied):
    lifecycle.cancel(sink(start_playoff(tied, host), "Ada"), host, "Wrong channel.")
    assert (places(tied), champion(tied)) == ([(1, "Ada"), (1, "Ben"), (None, "Cy")], None)
    assert result_of_night(fresh(tied)).has_outcome


def test_a_restart_takes_the_place_of_the_game_before(host):
    first = sink(seeded_radio(host, ("Ada", "Cy")), "Cy")
    second = lifecycle.restart(first, host, "Static.")
    assert (champion(first), result_of_night(fresh(first)).has_outcome) == (None, False)
    roster.lock(second, host)
    sink(fresh(second), "Ada")
    assert (places(first), champion(first)) == ([(1, "Cy"), (2, "Ada")], "Cy")


def test_a_rematch_is_another_night(host):
    first = sink(seeded_radio(host, ("Ada", "Cy")), "Cy")
    rematch = lifecycle.rematch(first, host)
    assert (night_of(fresh(first)), night_of(rematch)) == ([first], [rematch])


def test_many_nights_take_as_many_queries_as_one(host):
    nights = [[sink(seeded_radio(host, ("Ada", "Cy")), "Cy")] for _ in range(3)]
    one = count_queries(lambda: results_of_nights(nights[:1]))
    assert count_queries(lambda: results_of_nights(nights)) == one
