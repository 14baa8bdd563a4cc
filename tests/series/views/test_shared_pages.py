"""What the shared pages do for a game that is in a series (R22)."""

import pytest
from django.test import Client

from accounts.models import User
from sessions_app.domain import hosts, lifecycle
from sessions_app.domain.links import links_for
from tests.series.season import new_series, open_game
from tests.support.games import phone_of
from tests.support.visits import assert_refused, send, visit, words_of

pytestmark = pytest.mark.django_db


@pytest.fixture(params=["radio", "salvo"])
def series(request, host):
    return new_series(host, mode=request.param)


@pytest.fixture
def last_week(host, series):
    game = open_game(series, ["Ada"])
    lifecycle.cancel(game, host, "Storm.")
    return game


def seat_in(game):
    return game.entries.get().seat


def test_a_series_code_in_a_games_address_leads_to_its_open_game(client, series):
    game = open_game(series)
    assert client.get(f"/g/{series.code}/", follow=True).context["session"] == game


def test_last_weeks_code_on_a_new_phone_brings_the_seat_to_tonights_game(client, series, last_week):
    tonight = open_game(series)
    url = send(client, tonight, "rejoin", rejoin_code=seat_in(last_week).rejoin_code).url
    assert url == tonight.get_absolute_url()
    assert 'value="Ada"' in client.get(url).text
    send(client, tonight, "join", name="Ada")
    assert seat_in(tonight) == seat_in(last_week)


def test_a_code_from_another_series_is_another_games(client, host, last_week):
    elsewhere = open_game(new_series(host, code="OTHER"))
    url = send(client, elsewhere, "rejoin", rejoin_code=seat_in(last_week).rejoin_code).url
    assert url == last_week.board_url
    assert "is for another game" in words_of(client.get(url))


@pytest.mark.both_databases
@pytest.mark.parametrize("series", ["salvo"], indirect=True)
class TestALastingLink:
    def test_goes_on_working_under_the_same_hosts(self, client, host, series, last_week):
        [token] = links_for(last_week, host).values()
        tonight = open_game(series, ["Ada"])
        assert send(client, last_week, f"seat/{token}").url == tonight.board_url

    def test_that_one_nights_cohost_saw_opens_no_later_night(self, host, series, last_week):
        guest, code = User.objects.create_user("guest"), seat_in(last_week).rejoin_code
        hosts.add_cohost(last_week, host, guest)
        [token] = links_for(last_week, guest).values()
        tonight = open_game(series, ["Ada"])
        assert_refused(send(Client(), tonight, f"seat/{token}"), "used or replaced")
        assert links_for(last_week, guest) == {}
        assert visit(phone_of("Ada"), tonight, "board").status_code == 200
        assert seat_in(tonight).rejoin_code == code

        [token] = links_for(tonight, host).values()
        lifecycle.cancel(tonight, host, "Storm.")
        assert list(links_for(open_game(series, ["Ada"]), host).values()) == [token]

    def test_that_a_cohost_saw_is_replaced_when_its_player_withdraws(self, host, series, last_week):
        tonight, guest = open_game(series, ["Ada"]), User.objects.create_user("guest")
        hosts.add_cohost(tonight, host, guest)
        [token] = links_for(tonight, guest).values()
        send(phone_of("Ada"), tonight, "withdraw")
        assert_refused(send(Client(), last_week, f"seat/{token}"), "used or replaced")
        assert len(links_for(last_week, host)) == 1


def test_my_sessions_offers_a_series_next_game_in_place_of_a_copy(host_client, series, last_week):
    page = host_client.get("/organize/").text
    assert f'href="/series/{series.code}/next/"' in page
    assert f"?copy={last_week.code}" not in page


def test_the_answer_to_another_method_is_not_shared(client, series):
    for path in (f"/s/{series.code}/log/", f"/g/{open_game(series).code}/roster/"):
        assert client.options(path).status_code == 405
        assert client.get(path).status_code == 200
        assert client.options(path).status_code == 405
