"""ATW-BATTLESHIP-2: a fleet from a game key and a Fleet Seed, and the hashes that prove it.

Stored games and published records are rebuilt with this module, so its results must never change.
"""

import hmac
from collections.abc import Iterable, Iterator
from hashlib import sha256
from itertools import islice

from fleets.coordinates import Coordinate
from fleets.seeds import SEEDS
from fleets.ships import BOARD_SIZE, SHIP_LENGTHS, Fleet, Ship
from fleets.stream import byte_stream

ALGORITHM = "ATW-BATTLESHIP-2"

_KEY_LENGTH = 32
_FLEET_CELLS = sum(SHIP_LENGTHS.values())


def place_fleet(game_key: bytes, fleet_seed: int) -> Fleet:
    """The fleet that this Fleet Seed has in this game."""
    return fleet_from_key(fleet_key(game_key, fleet_seed))


def fleet_key(game_key: bytes, fleet_seed: int) -> bytes:
    """The key to one fleet. Publishing it proves that fleet and tells nothing of the others."""
    if len(game_key) != _KEY_LENGTH:
        raise ValueError(f"A game key is {_KEY_LENGTH} bytes long, not {len(game_key)}.")
    if fleet_seed not in SEEDS:
        raise ValueError(f"A Fleet Seed is from {SEEDS[0]} to {SEEDS[-1]}, not {fleet_seed!r}.")
    return hmac.digest(game_key, f"{ALGORITHM}:fleet:{fleet_seed:d}".encode(), "sha256")


def fleet_from_key(key: bytes) -> Fleet:
    """The fleet that a fleet key stands for."""
    cells = map(Coordinate.from_index, cell_indexes(key))
    return Fleet(
        tuple(Ship(name, tuple(islice(cells, length))) for name, length in SHIP_LENGTHS.items())
    )


def cell_indexes(key: bytes) -> bytes:
    """A fleet's 17 cell indexes, ship after ship: the quick way to rebuild a whole roster."""
    stream = byte_stream(key)
    while True:
        cells = b"".join([_draw(positions, stream) for positions in _POSITIONS])
        # Redrawing only the ship that overlaps would make some fleets likelier than others.
        if len(set(cells)) == _FLEET_CELLS:
            return cells


def commitment(key: bytes) -> str:
    """A public hash that binds the server to a fleet key without giving it away."""
    return sha256(f"{ALGORITHM}:commit:".encode() + key).hexdigest()


def fingerprint(code: str, entries: Iterable[tuple[int, str, str]]) -> str:
    """The registration fingerprint of a roster given as (seed, commitment, name), in any order."""
    lines = [ALGORITHM, code.upper()]
    lines += [f"{seed}\t{committed}\t{name}" for seed, committed, name in sorted(entries)]
    return sha256("".join(f"{line}\n" for line in lines).encode()).hexdigest()


def _draw(positions: tuple[bytes, ...], stream: Iterator[int]) -> bytes:
    while (byte := next(stream)) >= len(positions):
        pass
    return positions[byte]


def _positions(length: int) -> tuple[bytes, ...]:
    """Every way to lay a ship, as cell indexes, in the order in which a drawn byte picks them."""
    span = BOARD_SIZE + 1 - length
    return tuple(
        bytes(line * across + (offset + step) * along for step in range(length))
        for across, along in ((BOARD_SIZE, 1), (1, BOARD_SIZE))
        for line in range(BOARD_SIZE)
        for offset in range(span)
    )


_POSITIONS = tuple(_positions(length) for length in SHIP_LENGTHS.values())
