"""ATW-SALVO-1: everything left to chance, derived from the game key.

docs/salvo-algorithm.md states these steps for other implementations. Published records depend on
them, so they never change: a different algorithm needs a different name.
"""

import hashlib
import hmac
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from fleets.coordinates import Coordinate
from fleets.stream import byte_stream
from salvo.rules.options import SHIP_LENGTH, Setup, setup_for

ALGORITHM = "ATW-SALVO-1"
_KEY_BYTES = 32


@dataclass(frozen=True)
class DealtShip:
    """Three cells in a line, from the top or the left, and their player's number."""

    owner: int
    cells: tuple[Coordinate, ...]


@dataclass(frozen=True)
class Ocean:
    """The dealt ships. Players are numbered from 1, in the order of the locked roster."""

    size: int
    players: range
    ships: tuple[DealtShip, ...]

    @cached_property
    def ship_at(self) -> Mapping[Coordinate, DealtShip]:
        return {cell: ship for ship in self.ships for cell in ship.cells}

    def ships_of(self, player: int) -> tuple[DealtShip, ...]:
        return tuple(ship for ship in self.ships if ship.owner == player)


def lay_ocean(game_key: bytes, players: int) -> Ocean:
    """Lay the ships, shuffle them, deal from the top, and take out the rest (S3)."""
    setup = setup_for(players)
    laid = _lay_ships(_stream(game_key, "ocean"), setup)
    _shuffle(_stream(game_key, "deal"), laid)
    ships = tuple(
        DealtShip(owner=place // setup.ships_each + 1, cells=cells)
        for place, cells in enumerate(laid[: players * setup.ships_each])
    )
    return Ocean(setup.size, range(1, players + 1), ships)


def random_shots(
    game_key: bytes, round_number: int, player: int, *, count: int, size: int
) -> tuple[Coordinate, ...]:
    """Independent draws from the whole grid, so one cell may come up twice (S7)."""
    stream = _stream(game_key, f"shots:{round_number}:{player}")
    return tuple(Coordinate(*divmod(_below(stream, size * size), size)) for _ in range(count))


def key_commitment(game_key: bytes) -> str:
    """Binds the moderator to the key, and so to the ocean, without showing either."""
    return hashlib.sha256(f"{ALGORITHM}:commit:".encode() + game_key).hexdigest()


def fingerprint(code: str, commitment: str, names: Sequence[str]) -> str:
    """The registration fingerprint (R4) of a roster whose names are in the players' order."""
    lines = [ALGORITHM, code, commitment]
    lines += [f"{number}\t{name}" for number, name in enumerate(names, start=1)]
    return hashlib.sha256("".join(f"{line}\n" for line in lines).encode()).hexdigest()


def _stream(game_key: bytes, purpose: str) -> Iterator[int]:
    if len(game_key) != _KEY_BYTES:
        raise ValueError(f"A game key is {_KEY_BYTES} bytes long, not {len(game_key)}.")
    return byte_stream(hmac.digest(game_key, f"{ALGORITHM}:{purpose}".encode(), "sha256"))


def _below(stream: Iterator[int], bound: int) -> int:
    # Values past the last whole multiple of the bound would favour the small results.
    limit = 65536 - 65536 % bound
    while True:
        value = next(stream) << 8 | next(stream)
        if value < limit:
            return value % bound


def _lay_ships(stream: Iterator[int], setup: Setup) -> list[tuple[Coordinate, ...]]:
    ships: list[tuple[Coordinate, ...]] = []
    taken: set[Coordinate] = set()
    while len(ships) < setup.ships_laid:
        cells = _draw_ship(stream, setup.size)
        if taken.isdisjoint(cells):
            ships.append(cells)
            taken.update(cells)
    return ships


def _draw_ship(stream: Iterator[int], size: int) -> tuple[Coordinate, ...]:
    span = size - SHIP_LENGTH + 1
    down, rest = divmod(_below(stream, 2 * size * span), size * span)
    line, offset = divmod(rest, span)
    along = range(offset, offset + SHIP_LENGTH)
    return tuple(Coordinate(step, line) if down else Coordinate(line, step) for step in along)


def _shuffle(stream: Iterator[int], ships: list[tuple[Coordinate, ...]]) -> None:
    # Ships laid late lie in the gaps between earlier ones. Shuffling shares that out evenly.
    for last in range(len(ships) - 1, 0, -1):
        other = _below(stream, last + 1)
        ships[last], ships[other] = ships[other], ships[last]
