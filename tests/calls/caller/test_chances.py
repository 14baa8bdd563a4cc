import random
from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.caller.speed import report_on
from calls.caller import FleetReport, recommend
from calls.caller.chances import hit_chances
from calls.caller.reports import as_arrays, gather_evidence
from fleets.coordinates import Coordinate, parse_coordinate
from fleets.placement import place_fleet
from fleets.ships import SHIP_LENGTHS

BOARD = [Coordinate.from_index(index) for index in range(100)]


def late_position(seed, calls):
    """A fleet that is still afloat after this many random calls."""
    generator = random.Random(seed)
    while True:
        called = generator.sample(BOARD, calls)
        (report,) = report_on([place_fleet(generator.randbytes(32), 1000)], called)
        if len(report.sunk) < 5:
            return called, report


def agreeing_placements(name, called, report):
    length, heard = SHIP_LENGTHS[name], set(called)
    for line in range(10):
        for start in range(11 - length):
            along = range(start, start + length)
            for ship in (
                {Coordinate(line, at) for at in along},
                {Coordinate(at, line) for at in along},
            ):
                sank_at = max(ship, key=called.index) if ship <= heard else None
                if ship & heard <= report.hits and sank_at == report.sunk.get(name):
                    yield ship


def brute_force(called, report):
    """Each cell's chance, from the rules alone and with none of the caller's code."""
    layouts = [set()]
    for name in SHIP_LENGTHS:
        ships = list(agreeing_placements(name, called, report))
        layouts = [layout | ship for layout in layouts for ship in ships if not layout & ship]
    layouts = [layout for layout in layouts if report.hits <= layout]
    counts = Counter(cell for layout in layouts for cell in layout - report.hits)
    return np.array([counts[cell] / len(layouts) for cell in BOARD])


def chances(called, reports, counting_limit):
    evidence = gather_evidence(called, *as_arrays(reports))
    return hit_chances(evidence, np.full(len(evidence), counting_limit))


@pytest.mark.parametrize("calls", [75, 82, 90])
@pytest.mark.parametrize("seed", range(5))
def test_late_positions_agree_with_brute_force(seed, calls):
    called, report = late_position(seed, calls)

    assert recommend(called, [report]).heat == pytest.approx(brute_force(called, report), abs=1e-5)


@pytest.mark.parametrize("seed", range(5))
def test_counting_is_exact_whenever_it_is_allowed(seed):
    called, report = late_position(seed, 70)

    counted = chances(called, [report], counting_limit=10**8)[:, 0]

    assert counted == pytest.approx(brute_force(called, report), abs=1e-6)


def test_a_batch_of_counted_fleets_agrees_with_brute_force():
    called = random.Random(0).sample(BOARD, 80)
    reports = report_on([place_fleet(bytes(32), seed) for seed in range(1000, 1012)], called)

    expected = sum(brute_force(called, report) for report in reports)

    assert recommend(called, reports).heat == pytest.approx(expected, abs=1e-5)


def test_propagation_alone_stays_near_brute_force():
    errors = []
    for seed in range(30):
        called, report = late_position(seed, 65)
        error = chances(called, [report], counting_limit=0)[:, 0] - brute_force(called, report)
        errors += [abs(error[cell.index()]) for cell in BOARD if cell not in called]

    assert np.mean(errors) < 0.02
    assert np.quantile(errors, 0.95) < 0.1


def test_the_order_of_calls_tells_where_a_sunk_ship_lies():
    def heat_beside(calls):
        called = [parse_coordinate(word) for word in calls.split()]
        report = FleetReport(frozenset(called), {"Destroyer": parse_coordinate("A2")})
        heat = recommend(called, [report]).heat
        return heat[parse_coordinate("B1").index()]

    # The destroyer is A2 and a cell called before it. If A1 is not its, A1's ship must run down.
    assert heat_beside("A3 A2 A1") == pytest.approx(1, abs=1e-3)
    assert heat_beside("A1 A2 A3") < 0.2


@settings(derandomize=True, deadline=None, max_examples=40)
@given(
    st.binary(min_size=32, max_size=32),
    st.permutations(BOARD),
    st.integers(0, 90),
    st.sampled_from([0, 5000]),
)
def test_a_cell_that_a_fleet_holds_is_never_ruled_out(key, order, calls, counting_limit):
    fleet, called = place_fleet(key, 1000), order[:calls]
    hidden = [cell.index() for cell in fleet.cells - set(called)]
    if not hidden:
        called, hidden = [], [cell.index() for cell in fleet.cells]

    estimate = chances(called, report_on([fleet], called), counting_limit)[:, 0]

    assert ((estimate >= 0) & (estimate <= 1)).all()
    assert (estimate[hidden] > 0).all()
