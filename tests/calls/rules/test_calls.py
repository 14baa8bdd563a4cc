"""The worked examples of docs/placement.md, on which published records depend."""

from calls.rules.calls import CELLS, draw_at_random, history_check
from fleets.coordinates import parse_shots
from fleets.placement import commitment, fingerprint, fleet_key

GAME_KEY = bytes(32)
FINGERPRINT = "477e7b6c5637d1e02f77d7db9f1bb2f49f53c39fdf8816cbedb5fc377bfa88e0"
CALLED = parse_shots("E4 J10", 10)


def test_the_fingerprint():
    roster = [(4821, "Ada"), (1000, "Bjørn")]
    lines = [(seed, commitment(fleet_key(GAME_KEY, seed)), name) for seed, name in roster]
    assert fingerprint("NET42", lines) == FINGERPRINT


def test_the_history_check():
    assert history_check(FINGERPRINT, CALLED) == "GCRN"


def test_the_random_draw():
    assert str(draw_at_random(GAME_KEY, CALLED)) == "J6"


def test_random_draws_call_every_cell_once():
    called = []
    for _ in CELLS:
        called.append(draw_at_random(GAME_KEY, called))
    assert set(called) == set(CELLS)
