"""Making a series, its code, and its co-hosts."""

import pytest

from calls.domain.playoffs import start_playoff
from common.errors import Refused
from series.domain import founding, hosts
from sessions_app.domain import lifecycle, roster
from sessions_app.domain.creation import create_session
from sessions_app.domain.hosts import CohostsChanged, add_cohost
from sessions_app.domain.links import links_for
from tests.series.season import deal_for, finish, new_series, open_game, play_night, table_of
from tests.support.games import fresh
from tests.support.radio import radio
from tests.support.salvo import NAMES

pytestmark = [pytest.mark.django_db, pytest.mark.both_databases]


def test_series_and_games_share_one_stock_of_codes(host):
    new_series(host, code="MONDAY")
    create_session(host, mode="radio", title="A game", code="TAKEN")
    for code in ("monday", "M0NDAY", "TAKEN"):
        with pytest.raises(Refused) as refusal:
            new_series(host, code=code)
    assert refusal.value.field == "code"
    with pytest.raises(Refused, match="MONDAY"):
        create_session(host, mode="radio", title="A game", code="MONDAY")


def test_a_past_night_is_the_first_and_its_code_can_be_taken_over(host, cohost, client):
    options = {"lives": 17, "playoff_lives": 17}
    game = radio(
        host, ["Ada", "Bo"], locked=False, code="FRIDAY", options=options, cohosts=[cohost]
    )
    deal_for(game, [("Ada", "Bo")])
    roster.lock(game, host)
    playoff = start_playoff(finish(game, ("Ada", "Bo")), host)
    finish(playoff, ("Bo",), ("Ada",))
    with pytest.raises(Refused, match="not closed") as refusal:
        founding.create_series_from(playoff, cohost, title="Net", code=playoff.code)
    assert refusal.value.field == "code"
    series = founding.create_series_from(playoff, cohost, title="Net", code="friday")
    assert (series.code, series.organizer, series.cohosts.get()) == ("FRIDAY", host, cohost)
    assert table_of(series) == [("Bo", 11, 1, 1), ("Ada", 7, 1, 0)]
    with pytest.raises(Refused, match="already part of a series"):
        founding.create_series_from(game, host, title="Again")

    tonight = open_game(series)
    typed = client.get("/", {"code": "friday"}, follow=True)
    assert typed.redirect_chain[-1][0] == tonight.get_absolute_url()
    for path in ("/g/FRIDAY/", "/g/FRIDAY/results/", "/s/FRIDAY/"):
        assert client.get(path).status_code == 200


def test_a_rematch_is_a_further_night_and_its_code_can_be_taken_over(host):
    game = radio(host)
    lifecycle.cancel(game, host, "A fault.")
    rematch = lifecycle.rematch(game, host)
    lifecycle.cancel(rematch, host, "Another.")
    series = founding.create_series_from(fresh(game), host, title="Net", code=rematch.code)
    assert (series.code, series.nights.count()) == (rematch.code, 2)


def test_a_practice_cannot_start_a_series(host):
    with pytest.raises(Refused, match="practice"):
        founding.create_series_from(radio(host, practice=True), host, title="Net")


def test_a_new_cohost_runs_the_open_game_and_what_follows_a_closed_one(host, cohost):
    series = new_series(host)
    closed = play_night(series, "Ada")
    tonight = open_game(series)
    hosts.add_cohost(series, host, cohost)
    assert tonight.is_hosted_by(cohost)
    assert lifecycle.rematch(closed, host).is_hosted_by(cohost)
    with pytest.raises(Refused, match="Only the organizer"):
        hosts.add_cohost(series, cohost, host)


def test_a_removed_cohost_loses_every_game_and_the_links_they_saw(host, cohost):
    series = new_series(host, "salvo")
    hosts.add_cohost(series, host, cohost)
    closed = open_game(series, NAMES[:5])
    seen = set(links_for(closed, cohost).values())
    lifecycle.cancel(closed, host, "Snow.")
    tonight = open_game(series, NAMES[:5])
    assert set(links_for(tonight, cohost).values()) == seen
    hosts.remove_cohost(series, host, cohost)
    assert not any(each.is_hosted_by(cohost) for each in (series, closed, tonight))
    links = set(links_for(fresh(tonight), host).values())
    assert (len(links), links & seen) == (5, set())


def test_a_guest_host_of_one_game_keeps_no_link_into_the_next(host, cohost):
    series = new_series(host, "salvo")
    first = open_game(series, NAMES[:5])
    add_cohost(first, host, cohost)
    seen = set(links_for(first, cohost).values())
    lifecycle.cancel(first, host, "Snow.")
    links = set(links_for(open_game(series, NAMES[:5]), host).values())
    assert (len(seen), len(links), links & seen) == (5, 5, set())
    assert not fresh(first).is_hosted_by(cohost)
    log = first.log.filter(action=CohostsChanged.action)
    assert [(entry.data["added"], entry.by) for entry in log] == [(True, host), (False, None)]


def test_unlisting_a_series_unlists_its_open_game(host):
    series = new_series(host)
    game = open_game(series)
    founding.change_settings(series, host, {"listed": False})
    assert not fresh(game).listed


def test_a_rematch_of_an_earlier_game_does_not_list_an_unlisted_series(host, client):
    series = new_series(host)
    closed = play_night(series, "Ada")
    founding.change_settings(series, host, {"listed": False})
    lifecycle.rematch(closed, host)
    assert series.title not in client.get("/").text
