"""Lives and sparing (R18), on fleets whose cells are given as text."""

import random
from statistics import fmean

import numpy as np
import pytest

from benchmarks.formats.games import draw_orders, lay_rosters, play
from calls.domain.commentary import in_words, moment_label
from calls.rules.calls import CELL_NAMED, CELLS
from calls.rules.commentary import comment_on
from calls.rules.endgame import calls_to_come
from calls.rules.results import FleetIndex, Results

NAMES = dict(enumerate(["Ada", "Bo", "Cy", "Dee", "Eve", "Fay", "Gus", "Hal"]))


def game(fleets, calls, lives, disqualified=()):
    """Each fleet is its last few cells. The rest lie in rows I and J, from J10 backwards."""
    index = FleetIndex(bytes(32), {number: 1000 + number for number in range(len(fleets))})
    given = [[CELL_NAMED[cell].index() for cell in fleet.split()] for fleet in fleets]
    index.cells = np.array([[*range(99, 82 + len(cells), -1), *cells] for cells in given]).T
    called = [CELL_NAMED[cell] for cell in calls.split()]
    return Results(index, called, lives, [frozenset(each) for each in disqualified])


def line(results, number):
    return in_words(comment_on(results, number, NAMES))


def test_a_fleet_goes_out_at_its_last_life():
    results = game(["A1 A2 A3 A4 A5", "A1 A2", ""], "A1 A2 A3 A4 B1 A5", 5)
    assert (results.eliminated(), results.lives_left()) == ({0: 6}, {0: 0, 1: 3, 2: 5})


def test_the_spared_go_at_their_next_hit_unless_it_spares_them_again():
    results = game(["A1 A2 A3", "A1 A2 A4", "B1"], "B1 A1 A2 C1 A3", 1)
    assert results.spared == {2: [0, 1], 3: [0, 1]}
    assert (results.eliminated(), results.lives_left()[1]) == ({2: 1, 0: 5}, 1)


def test_nobody_is_spared_while_one_is_missed_or_in_a_solo_game():
    assert game(["A1", "A1", "B1"], "A1", 1).eliminated() == {0: 1, 1: 1}
    assert game(["A1"], "A1", 1).eliminated() == {0: 1}


def test_a_fleet_with_all_its_cells_hit_is_never_spared():
    shared = " ".join(str(cell) for cell in CELLS[83:])
    twins = game(["", ""], shared, 1)
    assert (len(twins.spared), twins.eliminated()) == (16, {0: 17, 1: 17})


def test_sparing_is_among_those_who_were_active_as_the_call_was_made():
    fleets = ["A1", "A1", "A1", "B1"]
    results = game(fleets, "A1 C1", 1, disqualified=[{2, 3}, ()])
    assert (results.spared, results.eliminated()) == ({1: [0, 1]}, {2: 1})
    assert game(fleets, "A1 C1", 1, disqualified=[(), {3}]).spared == {}


@pytest.mark.parametrize("lives", [1, 5, 9, 17])
def test_it_agrees_with_the_rules_played_call_by_call(lives):
    rng, sparings = random.Random(lives), 0
    for _ in range(150):
        # Fleets crowded into a few cells are often hit together.
        cells = CELLS[: rng.choice([18, 20, 30])]
        fleets = [rng.sample(cells, 17) for _ in range(rng.randint(1, 4))]
        order = rng.sample(cells, len(cells))
        barred = [{f for f in range(len(fleets)) if rng.random() < 0.15} for _ in order]
        hits, out = [0] * len(fleets), {}
        for number, (cell, disqualified) in enumerate(zip(order, barred, strict=True), start=1):
            struck = {f for f, fleet in enumerate(fleets) if cell in fleet and f not in out}
            hits = [count + (f in struck) for f, count in enumerate(hits)]
            doomed = {f for f in struck if hits[f] >= lives}
            active = set(range(len(fleets))) - disqualified - out.keys()
            if len(active) >= 2 and active <= doomed:
                doomed -= {f for f in active if hits[f] < 17}
                sparings += 1
            out |= dict.fromkeys(doomed, number)
        as_text = [" ".join(map(str, each)) for each in (*fleets, order)]
        assert game(as_text[:-1], as_text[-1], lives, barred).eliminated() == out
    assert sparings > 20


class TestCommentary:
    def test_the_line_of_a_short_game(self):
        results = game(["A1 A2", "A1 A2", "A2", *[""] * 5], "B1 A1 A2", 1)
        assert line(results, 1) == "Missed every fleet. 8 left."
        assert line(results, 2) == "Hit 2 fleets. Ada and Bo are out; 6 left. First out!"
        assert line(results, 3) == "Hit 1 fleet. Cy is out; 5 left. The final five!"

    def test_a_long_list_of_names_is_cut_short(self):
        results = game([*["A1"] * 6, "", ""], "A1", 1)
        assert line(results, 1) == (
            "Hit 6 fleets. Ada, Bo, Cy and 3 others are out; 2 left. "
            "First out! Half gone! The final two!"
        )

    def test_the_last_life_and_being_spared(self):
        results = game(["A1 A2 A3 A4 A5"] * 2, "A1 A2 A3 A4 A5", 5)
        assert line(results, 4).endswith("2 left. Ada and Bo are on their last life.")
        assert "so Ada and Bo are spared!" in line(results, 5)
        labels = [moment_label(comment_on(results, number, NAMES)) for number in (1, 4, 5)]
        assert labels == ["", "Last life!", "Spared!"]

    def test_totals_count_only_active_fleets(self):
        results = game([*["A1 A2"] * 4, *[""] * 4], "A1 A2", 17, disqualified=[(), {0}])
        assert line(results, 2) == "Hit 3 fleets and sank 3 destroyers. 7 left."

    def test_the_official_game_gives_no_totals_among_fewer_than_four(self):
        assert line(game(["A1", "", ""], "A1", 17), 1) == "3 left."

    def test_the_official_game_never_shows_that_everybody_was_hit(self):
        all_hit, one_missed = ["A1"] * 4, ["A1", "A1", "A1", ""]
        assert comment_on(game(all_hit, "A1", 17), 1, NAMES) == comment_on(
            game(one_missed, "A1", 17), 1, NAMES
        )
        assert line(game(all_hit, "A1", 17), 1) == "Hit at least 3 fleets. 4 left."


@pytest.mark.parametrize(("fleets", "lives", "known"), [(20, 1, 13.7), (20, 5, 42.3)])
def test_simulated_games_and_the_estimate_come_near_the_known_length(fleets, lives, known):
    orders = draw_orders(60, "test")
    rosters = lay_rosters(fleets, len(orders), "test")
    endings = [play(*each, lives) for each in zip(rosters, orders, strict=True)]
    assert all(ending.has_winner for ending in endings)
    assert fmean(ending.calls for ending in endings) == pytest.approx(known, abs=2)
    assert calls_to_come(lives, 0, [lives] * fleets) == pytest.approx(known, abs=1.5)
