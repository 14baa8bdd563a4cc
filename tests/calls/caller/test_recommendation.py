import random
import subprocess
import sys
from hashlib import sha256
from pathlib import Path

import numpy as np
import pytest

from benchmarks.caller.speed import report_on, timed_game
from calls.caller import FleetReport, recommend, recommend_from_arrays
from fleets.coordinates import Coordinate, parse_coordinate
from fleets.placement import place_fleet
from fleets.ships import SHIP_LENGTHS, Fleet, Ship

BOARD = [Coordinate.from_index(index) for index in range(100)]
UNTOUCHED = FleetReport(frozenset(), {})


def cells(text):
    return [parse_coordinate(word) for word in text.split()]


def report(hits="", **sunk):
    return FleetReport(
        frozenset(cells(hits)), {ship: parse_coordinate(at) for ship, at in sunk.items()}
    )


def across(starts):
    """A fleet whose ships all lie along rows, from these cells."""
    return Fleet(
        tuple(
            Ship(name, tuple(BOARD[start.index() : start.index() + length]))
            for (name, length), start in zip(SHIP_LENGTHS.items(), cells(starts), strict=True)
        )
    )


def position(fleets, calls, seed=0):
    generator = random.Random(seed)
    key = generator.randbytes(32)
    called = generator.sample(BOARD, calls)
    return called, report_on([place_fleet(key, 1000 + each) for each in range(fleets)], called)


def test_the_same_results_get_the_same_answer_whatever_is_hidden():
    called = cells("A1 A2 C3 E5 J10")
    one = [across("B1 C2 F1 G1 A1"), across("E4 B1 H1 I1 J9")]
    other = [across("I4 C3 D6 H8 A1"), across("E1 G6 B7 D1 J9")]
    assert all(a.cells != b.cells for a, b in zip(one, other, strict=True))

    assert recommend(called, report_on(one, called)) == recommend(called, report_on(other, called))


@pytest.mark.parametrize(("fleets", "calls"), [(2, 30), (7, 10), (40, 55), (40, 85), (1100, 60)])
def test_the_order_of_the_fleets_changes_nothing(fleets, calls):
    called, reports = position(fleets, calls)
    shuffled = random.Random(1).sample(reports, fleets)

    assert (
        recommend(called, reports)
        == recommend(called, shuffled)
        == recommend(called, reports[::-1])
    )


def test_eliminated_fleets_are_ignored():
    gone, afloat = across("A1 B1 C1 D1 E1"), [across("A3 G1 H1 I1 J1"), across("F1 G5 H5 I5 J5")]
    called = sorted(gone.cells)

    with_it = recommend(called, report_on([gone, *afloat], called))

    assert with_it == recommend(called, report_on(afloat, called))


@pytest.mark.parametrize("calls", [0, 20, 50, 80, 99])
def test_the_heat_adds_up_to_the_cells_still_to_be_hit(calls):
    called, reports = position(60, calls)

    answer = recommend(called, reports)

    assert answer.coordinate not in called
    assert len(answer.heat) == 100
    assert all(answer.heat[cell.index()] == 0 for cell in called)
    assert sum(answer.heat) == pytest.approx(sum(17 - len(each.hits) for each in reports), rel=0.02)


def test_with_no_calls_the_chances_match_the_count_of_all_legal_fleets():
    table = Path(__file__).parents[2] / "data" / "occupancy.tsv"
    rows = [line.split("\t") for line in table.read_text().splitlines()[1:]]
    shares = {parse_coordinate(cell): float(share) for cell, _, share in rows}

    heat = recommend([], [UNTOUCHED]).heat

    assert heat == pytest.approx([shares[cell] for cell in BOARD], abs=0.001)


def test_ties_go_to_the_lowest_hash_of_tiebreak_history_and_cell():
    corners = cells("A1 A10 J1 J10")
    chosen = set()
    for tiebreak in (bytes([each]) * 32 for each in range(20)):
        answer = recommend(corners, [UNTOUCHED] * 3, tiebreak=tiebreak)
        prefix = tiebreak + bytes([0, 9, 90, 99])
        assert answer.coordinate == min(
            cells("E5 E6 F5 F6"), key=lambda cell: sha256(prefix + bytes([cell.index()])).digest()
        )
        chosen.add(answer.coordinate)
    assert len(chosen) == 4


def test_a_cell_that_only_one_fleet_holds_is_kept_for_last():
    roster = [across("A1 B1 C1 D1 E1"), across("A1 B1 C1 D1 J1")]
    called = [cell for cell in BOARD if cell not in cells("A5 E2 J2")]

    assert str(recommend(called, report_on(roster, called)).coordinate) == "A5"


def test_a_cell_that_may_be_shared_comes_before_a_sure_hit_on_one_fleet():
    roster = [across("A1 C1 E1 G1 J4"), across("I6 C1 E1 G1 J4")]
    called = [cell for cell in BOARD if cell not in cells("A5 J3 J5")]

    answer = recommend(called, report_on(roster, called))

    assert answer.heat[parse_coordinate("A5").index()] == 1
    assert str(answer.coordinate) in {"J3", "J5"}


def test_a_lone_fleet_is_searched_on_one_colour_until_it_is_hit():
    called = []
    for _ in range(15):
        called.append(recommend(called, [UNTOUCHED]).coordinate)

    assert {(cell.row + cell.column) % 2 for cell in called} == {0}
    assert recommend(cells("E5"), [report("E5")]).coordinate in cells("D5 F5 E4 E6")


def test_games_end_soon_and_with_a_winner():
    keys = [bytes([each]) * 32 for each in range(6)]
    assert np.mean([len(list(timed_game(key, 1))) for key in keys]) < 55
    for key in keys[:3]:
        called = [call.coordinate for call in timed_game(key, 12)]
        reports = report_on([place_fleet(key, 1000 + each) for each in range(12)], called)
        assert sum(len(each.sunk) < 5 for each in reports) == 1


def test_arrays_give_the_same_answer_as_reports_and_are_left_alone():
    hits, sunk = np.zeros((2, 100), bool), np.full((2, 5), -1, np.int8)
    hits[0, [0, 1]] = hits[1, 44] = True
    sunk[0, 4] = 1
    hits.flags.writeable = sunk.flags.writeable = False
    called = cells("A1 A2 E5")

    assert recommend_from_arrays(called, hits, sunk, tiebreak=b"x") == recommend(
        called, [report("A1 A2", Destroyer="A2"), report("E5")], tiebreak=b"x"
    )


@pytest.mark.parametrize(
    ("called", "reports", "complaint"),
    [
        (cells("A1 B2 A1"), [UNTOUCHED], "A1 is both call 1 and call 3"),
        ([Coordinate(0, 10)], [UNTOUCHED], "not on the board"),
        ([Coordinate(-1, 0)], [UNTOUCHED], "not on the board"),
        ([], [FleetReport(frozenset([Coordinate(40, 0)]), {})], "not on the board"),
        (BOARD, [UNTOUCHED], "Every cell has been called"),
        ([], [], "No fleet is afloat"),
        (BOARD[:50], report_on([across("A1 B1 C1 D1 E1")], BOARD[:50]), "No fleet is afloat"),
        (cells("A1"), [report("B2")], "hit at B2, which was not called"),
        (cells("A1 A2"), [report("A1 A2", Canoe="A2")], "No ship is called 'Canoe'"),
        (cells("A1 A2 A3"), [report("A1 A2", Destroyer="A3")], "did not hit that fleet"),
        (cells("A1 A2"), [report("A1 A2", Destroyer="A2", Cruiser="A2")], "the same call"),
        (cells("A1 A2"), [report("A1 A2", Carrier="A2")], "too many or too few hits"),
        (BOARD[:13], [FleetReport(frozenset(BOARD[:13]), {})], "too many or too few hits"),
        (cells("A1 A2"), [report("A1 A2", Destroyer="A1")], "No legal fleet"),
        (cells("A1 C3"), [report("A1 C3", Destroyer="C3")], "No legal fleet"),
        (cells("A1 A2 B1"), [UNTOUCHED, report("A1")], "No legal fleet"),
        (cells("A1 A2 A3 B1 B2"), [report("A1 A2")], "No legal fleet"),
        (BOARD[:84], [UNTOUCHED], "No legal fleet"),
    ],
)
def test_impossible_input_is_refused_with_its_cause(called, reports, complaint):
    with pytest.raises(ValueError, match=complaint):
        recommend(called, reports)


@pytest.mark.parametrize(
    ("hits", "sunk", "complaint"),
    [
        (np.zeros((1, 99), bool), np.full((1, 5), -1), "100 booleans"),
        (np.zeros((1, 100), int), np.full((1, 5), -1), "100 booleans"),
        (np.zeros((2, 100), bool), np.full((1, 5), -1), "5 signed integers"),
        (np.zeros((1, 100), bool), np.full((1, 5), -1.0), "5 signed integers"),
        (np.zeros((1, 100), bool), np.full((1, 5), 100), "from 0 to 99"),
        (np.zeros((1, 100), bool), np.full((1, 5), -2), "from 0 to 99"),
    ],
)
def test_malformed_arrays_are_refused(hits, sunk, complaint):
    with pytest.raises(ValueError, match=complaint):
        recommend_from_arrays([], hits, sunk)


def test_importing_the_caller_loads_neither_django_nor_placement():
    code = "import sys, calls.caller; print(*sys.modules)"
    loaded = subprocess.check_output(
        [sys.executable, "-c", code], cwd=Path(__file__).parents[3], text=True
    ).split()

    assert "calls.caller" in loaded
    assert not {"django", "fleets.placement"} & set(loaded)
