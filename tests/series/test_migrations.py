"""Seasons that ended under release 1.1.0 are stored as it showed them.

Every table here is the one that release 1.1.0 gives for the same games.
"""

from importlib import import_module
from types import SimpleNamespace

import pytest
from django.apps import apps
from django.db import connection
from django.utils import timezone

from calls.domain.calling import undo_call
from calls.domain.playoffs import start_playoff
from series.domain import scoring
from series.domain.table import ledger_of
from series.models import Series
from sessions_app.domain import lifecycle, roster
from sessions_app.domain.change import changing
from sessions_app.domain.substitutes import substitute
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
from tests.support import salvo
from tests.support.games import delete_session, fresh, phone_of
from tests.support.radio import call_all, disqualify
from tests.support.salvo import submit

pytestmark = [pytest.mark.django_db, pytest.mark.both_databases]

migration = import_module("series.migrations.0003_upgrade_rows")
EDITOR = SimpleNamespace(connection=connection)


def end_without_storing(series):
    series.seasons.update(ended_at=timezone.now())
    series.seasons.create(number=2)


def upgraded(series):
    """(place, name, points, played, wins) in the first season's stored table."""
    migration.store_ended_seasons(apps, EDITOR)
    Series.objects.update(epoch="upgraded")
    rows = ledger_of(fresh(series)).tables[0].rows
    return [(row.place, row.name, row.points, row.played, row.wins) for row in rows]


def test_radio_nights_with_merges_adjustments_and_the_latest_spelling(host):
    series = new_series(host)
    play_night(series, "K0AB", "Bo", "Cy")
    disqualify(play_night(series, "Di", "Bo", "kOab", close=False), "Di")
    playoff = start_playoff(play_night(series, ("Bo", "Cy"), "Ed"), host)
    finish(playoff, ("Cy",), ("Bo",))
    play_night(series, "Bobby")
    play_night(series, "Ed", "Cy", friendly=True)
    lifecycle.cancel(play_night(series, "Ed", "Cy", close=False), host, "A fault.")
    delete_session(play_night(series, "Ed", "Cy"))
    scoring.merge_names(series, host, "Bobby", "Bo")
    scoring.adjust_points(series, host, [("Old hand", 5)], "Our old table.")
    end_without_storing(series)
    scoring.part_names(series, host, series.merges.get().pk)
    play_night(series, "CY")
    assert upgraded(series) == [
        (1, "Bo", 22, 4, 0),
        (2, "kOab", 18, 2, 1),
        (3, "Cy", 16, 2, 1),
        (4, "Ed", 5, 1, 0),
        (4, "Old hand", 5, 0, 0),
    ]
    assert [night.players for night in series.final_nights.all()] == [3, 3, 3, 1]


def test_a_short_game_in_which_fleets_were_spared(host, monkeypatch):
    monkeypatch.setattr("calls.domain.calling.require_choosing", lambda position: None)
    series = new_series(host, options={"lives": 1})
    game = open_game(series, ["Ada", "Bo", "Cy"])
    deal_for(game, [("Ada", "Bo"), ("Cy",)])
    roster.lock(game, host)
    ada, bo, cy = map(fleets_of(game).get, ["Ada", "Bo", "Cy"])
    call_all(fresh(game), [min(cy - ada - bo), min(ada & bo), min(bo - ada)])
    end_without_storing(series)
    assert upgraded(series) == [(1, "Ada", 11, 1, 1), (2, "Bo", 7, 1, 0), (3, "Cy", 5, 1, 0)]


def test_names_that_fold_alike_stay_two_players(host):
    series = new_series(host)
    game = open_game(series, ["K0AAA", "Other"])
    Entry.objects.filter(name="Other").update(name="KOAAA", folded_name="koaaa", twin=1)
    deal_for(game, [("KOAAA",), ("K0AAA",)])
    roster.lock(game, host)
    finish(game, ("KOAAA",), ("K0AAA",))
    play_night(series, "KOAAA")
    end_without_storing(series)
    assert upgraded(series) == [(1, "KOAAA", 12, 2, 1), (2, "K0AAA", 7, 1, 0)]


def test_salvo_with_a_substitute_and_a_resignation(host):
    series = new_series(host, "salvo", options={"substitutes": True})
    game = open_game(series, salvo.NAMES[:5])
    roster.lock(game, host)
    with changing(game) as held:
        substitute(held, held.entries.get(name="Ada"), "Zoe", host)
    salvo.sink(game, 4)
    submit(phone_of("Ed"), f"/g/{game.code}/resign/")
    for player in (3, 2):
        salvo.sink(game, player)
    end_without_storing(series)
    assert [row[1:3] for row in upgraded(series)] == [
        ("Zoe", 11),
        ("Bo", 7),
        ("Cy", 5),
        ("Ed", 4),
        ("Di", 3),
    ]


def test_games_that_were_left_unclosed_cannot_change_it_after_the_upgrade(host):
    series = new_series(host)
    kept = play_night(series, "Ada", "Bo", close=False)
    undone = play_night(series, "Cy", close=False)
    end_without_storing(series)
    undo_call(undone, host)
    table = [(1, "Ada", 11, 1, 1), (2, "Bo", 7, 1, 0)]
    assert upgraded(series) == table
    undo_call(kept, host)
    call_all(fresh(undone), [undone.calls.last().coordinate])
    assert [row.name for row in ledger_of(fresh(series)).tables[0].rows] == ["Ada", "Bo"]
    assert table_of(series) == [("Cy", 1, 1, 0)]


@pytest.mark.parametrize(
    ("prizes", "sealed"),
    [
        ({}, False),
        ({"season_prize": "Cup"}, True),
        ({"season_prize": "Cup", "prize": "Mug"}, False),
    ],
)
def test_a_seasons_prize_seals_fleets_unless_the_host_chose_otherwise(host, prizes, sealed):
    series = new_series(host, sealed=False, **prizes)
    migration.seal_for_season_prizes(apps, EDITOR)
    assert fresh(series).sealed == sealed
