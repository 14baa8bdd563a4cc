"""Known answers for ATW-SALVO-1, taken from the naive model and from sha256sum.

If one of these fails, published records no longer verify. Mend the code, never the answer.
"""

import hashlib
from collections import Counter

import pytest

from salvo.rules.chance import fingerprint, key_commitment, lay_ocean, random_shots
from salvo.rules.options import setup_for
from salvo.rules.orders import list_cells

KEY = bytes(range(32))
COMMITMENT = "ec2915f5aff82f83789e7379dac4bf98f95b095e6dc378c9c729c2ca7c28530f"


@pytest.mark.parametrize(
    ("players", "first_ship", "digest"),
    [
        (5, "M12, M13, M14", "e5a23bb7d7655873513575ca1d5d808bef214ad6c64431d33e368d5c81fb31d1"),
        (16, "K16, L16, M16", "709f94991a9ab90ae32cff732c7bbb3af0e9dcd665f603d19c2e26dc7a6bcc38"),
        (40, "X10, X11, X12", "c42296224500ffdb2b18e95b0c6bc49a3d8aa404e50557ff6a29ac6adf7c0c05"),
    ],
)
def test_known_oceans(players, first_ship, digest):
    ships = lay_ocean(KEY, players).ships
    assert list_cells(ships[0].cells) == first_ship
    every_cell = " ".join(str(cell) for ship in ships for cell in ship.cells)
    assert hashlib.sha256(every_cell.encode()).hexdigest() == digest


@pytest.mark.parametrize(
    ("round_number", "player", "size", "shots"),
    [
        (1, 1, 15, "A8, O4, K10"),
        (2, 1, 15, "H8, H8, L2"),
        (1, 2, 15, "F6, J14, J12"),
        (12, 40, 25, "Q16, Q1, N23"),
    ],
)
def test_known_random_shots(round_number, player, size, shots):
    assert list_cells(random_shots(KEY, round_number, player, count=3, size=size)) == shots


def test_known_fingerprint():
    assert key_commitment(KEY) == COMMITMENT
    assert (
        fingerprint("FORUM7", COMMITMENT, ["Ada", "Bo", "Cy", "Di", "Zoë"])
        == "0aebc8396c6e6bf2407091880185ce009557581c3290b43ac540251d6f991a90"
    )


@pytest.mark.parametrize("players", range(5, 41))
def test_every_player_is_dealt_straight_ships_that_do_not_overlap(players):
    ocean, setup = lay_ocean(bytes([players]) * 32, players), setup_for(players)
    dealt = Counter(ship.owner for ship in ocean.ships)
    assert dealt == dict.fromkeys(range(1, players + 1), setup.ships_each)
    assert len(ocean.ship_at) == 3 * players * setup.ships_each
    for first, middle, last in (ship.cells for ship in ocean.ships):
        steps = {(b.row - a.row, b.column - a.column) for a, b in [(first, middle), (middle, last)]}
        assert steps in ({(0, 1)}, {(1, 0)})
        assert min(first.row, first.column) >= 0
        assert max(last.row, last.column) < setup.size


def test_a_key_of_the_wrong_length_is_refused():
    with pytest.raises(ValueError, match="32 bytes"):
        lay_ocean(b"short", 5)
