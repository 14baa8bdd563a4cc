import numpy as np
import pytest

from benchmarks.caller import intervals
from benchmarks.caller.games import Deal, Results, deal, play, with_caller
from benchmarks.caller.speed import timed_game
from benchmarks.caller.table import outlooks

CORNER = [0, 1, 2, 3, 4, 10, 11, 12, 13, 20, 21, 22, 30, 31, 32]


@pytest.mark.parametrize("fleets", [1, 2, 8])
def test_batched_games_make_the_calls_that_recommend_makes(fleets):
    dealt = deal(fleets, games=3, seed="test")

    for key, numbers in zip(dealt.keys, with_caller(dealt), strict=True):
        one_by_one = [call.coordinate.index() for call in timed_game(key, fleets)]
        assert numbers.argsort()[: (numbers <= 100).sum()].tolist() == one_by_one


@pytest.mark.parametrize(
    ("destroyers", "calls", "finalists", "winnable"),
    [
        ([[40, 41]], 42, 1, True),
        ([[40, 41], [50, 51], [60, 61]], 52, 1, True),
        ([[40, 41], [60, 61], [51, 61]], 62, 2, True),
        ([[40, 41], [40, 41]], 42, 2, False),
    ],
)
def test_a_game_stops_at_its_outcome(destroyers, calls, finalists, winnable):
    dealt = Deal([b""], np.array([[CORNER + each for each in destroyers]], np.uint8))

    results = play(dealt, lambda _: np.arange(1, 101, dtype=np.uint8)[None])

    assert (results.calls[0], results.finalists[0]) == (calls, finalists)
    assert dealt.winnable()[0] == winnable


def test_playoffs_are_followed_until_somebody_wins():
    table = outlooks(
        {
            1: Results(np.array([40]), np.array([1])),
            2: Results(np.array([60] * 4), np.array([1, 1, 1, 2])),
            50: Results(np.array([100, 100]), np.array([1, 2])),
        }
    )

    assert table[1].winner_chance == 0
    assert table[2].calls_with_playoffs == pytest.approx(60 / 0.75)
    assert table[50].winner_chance == 0.5
    assert table[50].calls_with_playoffs == pytest.approx(100 + 80 / 2)
    assert table[50].games_with_playoffs == pytest.approx(1 + (1 / 0.75) / 2)


def test_confidence_intervals():
    assert intervals.share(np.arange(100) < 50) == "50.0% (40.4% to 59.6%)"
    assert intervals.share(np.ones(500, bool)) == "100.0% (99.2% to 100.0%)"
    assert intervals.mean(np.array([40, 50])) == "45.00 ± 9.80"
