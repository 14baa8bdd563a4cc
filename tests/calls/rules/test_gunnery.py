from collections import Counter
from statistics import fmean

import pytest

from benchmarks.formats.fired import play
from calls.domain.simulated import simulated
from calls.rules.calls import CELL_NAMED, CELLS
from calls.rules.gunnery import Chance, draw_lot, points_for, top_gunners
from calls.rules.hunting import Hunt, leads_from


def cells(text):
    return [CELL_NAMED[name] for name in text.split()]


def test_every_waiting_player_has_the_same_chance_whatever_they_aim_at():
    aims = dict(enumerate(cells("A1 A1 A1 B2 C3"), start=1))
    keys = (number.to_bytes(32) for number in range(2000))
    won = Counter(draw_lot(aims, [5], Chance(key, "lot", [])).credited[0] for key in keys)
    assert won == pytest.approx(dict.fromkeys([1, 2, 3, 4], 500), abs=60)


@pytest.mark.parametrize("seed", range(20))
def test_a_latecomer_has_saved_up_no_turns(seed):
    chance, gunners = Chance(bytes([seed]), "lot"), []
    for players in [(1, 2)] * 10 + [(1, 2, 3)] * 10:
        gunners.append(draw_lot(dict.fromkeys(players, CELLS[0]), gunners, chance).credited[0])
    assert gunners[10] == 3
    assert [sorted(gunners[start : start + 3]) for start in (8, 11, 14, 17)] == [[1, 2, 3]] * 4


def test_points_leave_out_ones_own_fleet_and_are_shared_rounding_down():
    assert points_for([1], hit=[1, 2, 3], out=[3]) == {1: 400}
    assert points_for([1, 3, 4], hit=[1, 2, 3], out=[3]) == {1: 133, 3: 66, 4: 166}


def test_top_gunners_have_scored_are_not_disqualified_and_may_tie():
    assert top_gunners({1: 300, 2: 500, 3: 300, 4: 100}, disqualified={2}) == [1, 3]
    assert top_gunners({1: 0}, disqualified=()) == []


def test_a_hunter_follows_a_line_of_hits_or_else_tries_beside_one():
    assert set(leads_from(cells("A1"), cells("A1 B1"))) == set(cells("A2"))
    assert set(leads_from(cells("C3 C4"), cells("C3 C4"))) == set(cells("C2 C5"))


def test_a_computer_often_hunts_a_rival_and_never_its_own_ships():
    hunt, chance = (
        Hunt(cells("C3 C4 H8"), {1: cells("H8"), 2: cells("C3 C4")}),
        Chance(b"", "computers"),
    )
    aimed = Counter(str(hunt.aim(1, cells("C2 H8 H9"), chance)) for _ in range(400))
    assert aimed["C5"] == pytest.approx(200, abs=30)
    assert aimed.keys().isdisjoint({"C2", "C3", "C4", "H8", "H9"})


@pytest.mark.parametrize(("players", "calls"), [(6, 33.8), (12, 38.2), (30, 43.4), (81, 49.4)])
def test_the_forecast_agrees_with_the_published_lengths_of_fired_games(players, calls):
    assert simulated(5, players).calls == pytest.approx(calls, abs=1.2)


def test_a_fired_game_is_as_long_as_a_drawn_one():
    lengths = [play(6, 5, f"test {game}") for game in range(100)]
    assert fmean(lengths) == pytest.approx(simulated(5, 6).calls, abs=2.5)
