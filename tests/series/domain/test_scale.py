"""Hosts' own points, best nights and countback (R22)."""

import pytest

from calls.domain.aims import set_aim
from calls.domain.calling import draw_call
from series.domain import nights, scoring, seasons
from series.domain.reading_out import table_on_air, table_to_paste
from series.domain.scale import set_scale
from series.domain.table import ledger_of
from sessions_app.domain import lifecycle, roster
from sessions_app.models import Entry
from tests.series.season import (
    deal_for,
    finish,
    fleets_of,
    new_series,
    open_game,
    play_night,
    table_of,
)
from tests.support.games import fresh
from tests.support.radio import disqualify, entry_of, reinstate
from tests.support.salvo import words

pytestmark = pytest.mark.django_db

SCALE = "/series/FRIDAY/scale/"


@pytest.fixture
def series(host):
    return new_series(host)


def places(series, season=-1):
    return [(row.place, row.name) for row in ledger_of(fresh(series)).tables[season].rows]


def test_a_scale_holds_for_the_whole_season_and_the_next_but_no_ended_one(
    series, host, host_client, client
):
    play_night(series, "Ada", "Bo")
    seasons.end_season(series, host)
    play_night(series, "Bo", "Ada", "Cy")
    assert table_of(series)[0] == ("Bo", 11, 1, 1)
    for _ in range(2):
        assert host_client.post(SCALE, {"scale": "25, 18"}).status_code == 302
    assert table_of(series) == [("Bo", 26, 1, 1), ("Ada", 19, 1, 0), ("Cy", 1, 1, 0)]
    assert [row.points for row in ledger_of(fresh(series)).tables[0].rows] == [11, 7]
    for page in ("", "log/"):
        said = words(client.get(f"/s/FRIDAY/{page}"))
        assert said.count("25 and 18 more for places 1 to 2") == 1
    assert "10, 6, 4, 3, 2 and 1 more" in words(client.get("/s/FRIDAY/seasons/1/"))
    seasons.end_season(series, host)
    assert 'value="25 18"' in host_client.get(SCALE).text


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"scale": "10 six"}, "“six” is not a whole number"),
        ({"scale": "3 -1"}, "“-1” is not a whole number"),
        ({"scale": "2.5"}, "“2.5” is not a whole number"),
        ({"scale": "1 " * 21}, "At most 20 places"),
        ({"scale": "1 2"}, "more points than the one above"),
        ({"scale": "1", "best_nights": "0"}, "greater than or equal to 1"),
    ],
)
def test_a_bad_scale_is_refused_with_its_cause(series, host_client, fields, cause):
    answer = host_client.post(SCALE, fields)
    assert (answer.status_code, series.seasons.get().scale) == (422, [10, 6, 4, 3, 2, 1])
    assert cause in words(answer)


def test_only_the_best_nights_give_points_and_adjustments_always_do(series, host, host_client):
    for order in [("Bo", "Ada"), ("Ada", "Bo"), ("Ada",)]:
        play_night(series, *order)
    scoring.adjust_points(series, host, [("Ada", -2)], "Late.")
    set_scale(series, host, [10, 6], 1)
    assert table_of(series) == [("Bo", 11, 2, 1), ("Ada", 9, 3, 1)]
    seasons.end_season(series, host)
    set_scale(series, host, [10, 6], None)
    assert words(host_client.get("/s/FRIDAY/players/ada/")).count("Not counted") == 2
    assert '2,"Ada",9,3,1,"",8' in host_client.get("/series/FRIDAY/seasons/1/standings.csv").text


def test_countback_parts_level_players_and_says_how(series, host, host_client):
    set_scale(series, host, [10], None)
    play_night(series, "Ada", "Di", "Cy", "Bo")
    for _ in ("present", "ended"):
        assert places(series, 0) == [(1, "Ada"), (2, "Di"), (3, "Cy"), (4, "Bo")]
        assert "Cy Countback: 3rd" in words(host_client.get("/s/FRIDAY/seasons/1/"))
        assert (
            '3,"Cy",1,1,0,"3rd"' in host_client.get("/series/FRIDAY/seasons/1/standings.csv").text
        )
        for said in (table_on_air(fresh(series)), table_to_paste(fresh(series), "")):
            assert "Di is ahead of Cy with more finishes in place 2." in said
        if table_of(series):
            row = host_client.get("/s/FRIDAY/standings.json").json()["standings"][1]
            assert row == {"name": "Di", "points": 1, "played": 1, "wins": 0}
            seasons.end_season(series, host)


def test_a_season_from_before_the_upgrade_keeps_its_tie_rule_and_the_next_has_countback(
    series, host
):
    series.seasons.update(countback=False, scale=[10])
    play_night(series, "Ada", "Cy", "Bo")
    assert places(series) == [(1, "Ada"), (2, "Bo"), (2, "Cy")]
    seasons.end_season(series, host)
    play_night(series, "Ada", "Cy", "Bo")
    assert places(series) == [(1, "Ada"), (2, "Cy"), (3, "Bo")]


def test_the_series_page_works_out_no_night_of_an_ended_season(series, host, client, monkeypatch):
    play_night(series, "Ada", "Bo")
    seasons.end_season(series, host)
    tonight = play_night(series, "ADA")
    type(series).objects.update(epoch="restarted")
    read, real = [], nights.results_of_nights
    monkeypatch.setattr(nights, "results_of_nights", lambda of: read.extend(of) or real(of))
    assert "Past seasons Season 1 Ada" in words(client.get("/s/FRIDAY/"))
    assert (read, table_of(series)) == ([[tonight]], [("Ada", 1, 1, 0)])


def test_stored_names_that_fold_alike_stay_apart_in_the_next_season(series, host):
    game = open_game(series, ["K0AAA", "Other"])
    Entry.objects.filter(name="Other").update(name="KOAAA", folded_name="koaaa", twin=1)
    deal_for(game, [("KOAAA",), ("K0AAA",)])
    roster.lock(game, host)
    lifecycle.close(finish(game, ("KOAAA",), ("K0AAA",)), host)
    seasons.end_season(series, host)
    play_night(series, "KOAAA")
    play_night(series, "K0AAA")
    assert table_of(series) == [("K0AAA", 1, 1, 0), ("KOAAA", 1, 1, 0)]


def test_the_top_gunner_gets_three_more_while_not_disqualified(host, client):
    series = new_series(host, options={"lives": 1, "fire": True})
    game = open_game(series, ["Ada", "Bo"])
    deal_for(game, [("Ada",), ("Bo",)])
    roster.lock(game, host)
    fleets = fleets_of(game)
    set_aim(game, entry_of(game, "Ada"), min(fleets["Bo"] - fleets["Ada"]))
    draw_call(game, host)
    assert table_of(series) == [("Ada", 14, 1, 1), ("Bo", 7, 1, 0)]
    disqualify(game, "Ada")
    assert table_of(series) == [("Bo", 7, 1, 0)]
    reinstate(game, "Ada")
    lifecycle.close(game, host)
    seasons.end_season(series, host)
    assert "Champion Top gunner 14" in words(client.get("/s/FRIDAY/players/ada/"))
