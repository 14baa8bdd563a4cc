import csv
import json
import subprocess
import sys
from collections import Counter
from hashlib import sha256
from itertools import islice
from math import sqrt
from pathlib import Path

import pytest

from fleets.coordinates import Coordinate, parse_coordinate
from fleets.placement import cell_indexes, commitment, fingerprint, fleet_key, place_fleet
from fleets.seeds import SEEDS
from fleets.ships import SHIP_LENGTHS
from fleets.stream import byte_stream

DATA = Path(__file__).parents[1] / "data"
VECTORS = json.loads((DATA / "placement-vectors.json").read_bytes())


@pytest.mark.parametrize("vector", VECTORS["fleets"], ids=lambda vector: vector["fleet_key"][:8])
def test_known_fleets(vector):
    game_key = bytes.fromhex(vector["game_key"])
    key = fleet_key(game_key, vector["seed"])
    ships = place_fleet(game_key, vector["seed"]).ships
    assert key.hex() == vector["fleet_key"]
    assert commitment(key) == vector["commitment"]
    assert {ship.name: " ".join(map(str, ship.cells)) for ship in ships} == vector["ships"]


def test_known_fingerprint_whatever_the_order_of_the_roster():
    vector = VECTORS["fingerprint"]
    game_key = bytes.fromhex(vector["game_key"])
    entries = [
        (entry["seed"], commitment(fleet_key(game_key, entry["seed"])), entry["name"])
        for entry in vector["roster"]
    ]
    assert fingerprint(vector["code"], entries) == vector["value"]
    assert fingerprint(vector["code"].lower(), reversed(entries)) == vector["value"]


def test_the_stream_runs_on_from_one_hash_to_the_next():
    expected = sha256(b"key\0\0\0\0").digest() + sha256(b"key\0\0\0\1").digest()
    assert bytes(islice(byte_stream(b"key"), 64)) == expected


def test_fleets_are_legal():
    for seed in SEEDS[::30]:
        fleet = place_fleet(bytes(32), seed)
        assert [(ship.name, len(ship.cells)) for ship in fleet.ships] == list(SHIP_LENGTHS.items())
        assert len(fleet.cells) == 17
        assert all(cell.row < 10 and cell.column < 10 for cell in fleet.cells)
        for ship in fleet.ships:
            bow, down = ship.cells[0], ship.cells[0].row != ship.cells[1].row
            assert ship.cells == tuple(
                Coordinate(bow.row + step * down, bow.column + step * (not down))
                for step in range(len(ship.cells))
            )


def test_cells_are_covered_as_often_as_among_all_legal_fleets():
    keys = [fleet_key(bytes([game]) * 32, seed) for game in range(10) for seed in SEEDS]
    covered = Counter(b"".join(map(cell_indexes, keys)))
    with (DATA / "occupancy.tsv").open() as file:
        shares = {row["cell"]: float(row["share"]) for row in csv.DictReader(file, delimiter="\t")}
    errors = [
        (covered[parse_coordinate(cell).index()] / len(keys) - share)
        / sqrt(share * (1 - share) / len(keys))
        for cell, share in shares.items()
    ]
    assert len(errors) == 100
    assert max(map(abs, errors)) < 4
    assert sum(error**2 for error in errors) < 160


@pytest.mark.parametrize(
    ("game_key", "seed"), [(b"short", 1000), (bytes(32), 999), (bytes(32), 10_000)]
)
def test_a_wrong_key_or_seed_is_refused(game_key, seed):
    with pytest.raises(ValueError, match=r"32 bytes|1000 to 9999"):
        place_fleet(game_key, seed)


def test_the_package_needs_no_django():
    code = "import sys, fleets.placement; sys.exit('django' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], cwd=DATA.parents[1]).returncode == 0
