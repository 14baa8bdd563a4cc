import pytest
from django.test import Client

from common.errors import Refused
from series.domain import hosts
from sessions_app.domain import lifecycle
from sessions_app.domain.links import links_for
from tests.series.season import new_series, open_game, play_night
from tests.support.games import fresh
from tests.support.salvo import NAMES

pytestmark = [pytest.mark.django_db, pytest.mark.both_databases]


def laptop_of(user):
    client = Client()
    client.force_login(user)
    return client


def test_removing_a_series_cohost_on_one_game_removes_them_from_the_series(
    host, host_client, cohost
):
    series = new_series(host)
    host_client.post(series.cohosts_url, {"host": cohost.slug})
    closed, tonight = play_night(series, "Ada"), open_game(series)
    removal = f"{tonight.cohosts_url}{cohost.slug}/remove/"
    assert "loses the series" in host_client.get(removal).text
    host_client.post(removal)
    for hosted in (series, closed, tonight):
        answer = laptop_of(cohost).get(hosted.dashboard_url)
        assert (answer.status_code, "or are one no longer" in answer.text) == (403, True)


def test_a_later_cohost_opens_the_closed_games(host, cohost):
    series = new_series(host)
    closed = play_night(series, "Ada")
    hosts.add_cohost(series, host, cohost)
    assert laptop_of(cohost).get(closed.dashboard_url).status_code == 200


def test_the_admin_hands_over_the_series_of_a_deactivated_host(host, cohost, admin_client):
    series = new_series(host, "salvo")
    closed = open_game(series, NAMES[:5])
    lifecycle.cancel(closed, host, "Snow.")
    tonight = open_game(series, NAMES[:5])
    seen = set(links_for(tonight, host).values())
    action = {"action": "hand_over", "_selected_action": series.pk}

    question = admin_client.post("/admin/series/series/", action).text
    assert "New organizer" in question
    assert '<a href="/admin/series/series/">Go back</a>' in question
    admin_client.post("/admin/series/series/", action | {"organizer": cohost.pk})

    assert [fresh(each).organizer for each in (series, tonight, closed)] == [cohost, cohost, host]
    assert not series.is_hosted_by(host)
    assert not tonight.is_hosted_by(host)
    assert not seen & set(links_for(tonight, cohost).values())
    assert "Helper is now the organizer" in Client().get(f"/s/{series.code}/log/").text
    with pytest.raises(Refused, match="no longer host"):
        lifecycle.rematch(closed, host)
    rematch = fresh(lifecycle.rematch(closed, cohost))
    assert (rematch.organizer, rematch.cohosts.count()) == (cohost, 0)


def test_the_admin_steps_in_as_a_cohost_of_a_series(host, admin_user, admin_client):
    series = new_series(host)
    tonight = open_game(series)
    admin_client.post("/admin/series/series/", {"action": "step_in", "_selected_action": series.pk})
    assert series.is_hosted_by(admin_user)
    assert tonight.is_hosted_by(admin_user)
