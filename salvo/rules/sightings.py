"""What anybody with paper and patience could work out about the ocean.

`Sightings` holds only the published results and the viewer's own ships, so nothing that is worked
out from it can give a secret away.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import product
from typing import Self

from fleets.coordinates import Coordinate
from salvo.rules.game import Game
from salvo.rules.options import SHIP_LENGTH

Cells = frozenset[Coordinate]


@dataclass(frozen=True)
class SeenRound:
    hits: Cells
    misses: Cells
    wrecks: Cells | None  # The cells of the ships that sank, if sinkings were announced (S11).


@dataclass(frozen=True)
class Sightings:
    size: int
    rounds: Sequence[SeenRound]
    own: Cells = frozenset()
    own_afloat: Cells = frozenset()

    @classmethod
    def of(cls, game: Game, announced: Iterable[bool], player: int | None = None) -> Self:
        """For a player, or for the public. `announced` says which rounds told of sinkings."""
        rounds = []
        for result, is_announced in zip(game.rounds, announced, strict=True):
            wrecks = (cell for wave in result.waves for ship in wave.sunk for cell in ship)
            rounds.append(
                SeenRound(
                    hits=frozenset(shot.cell for shot in result.shots if shot.struck),
                    misses=frozenset(shot.cell for shot in result.shots if not shot.struck),
                    wrecks=frozenset(wrecks) if is_announced else None,
                )
            )
        if player is None:
            return cls(game.ocean.size, rounds)
        ships = () if player in game.departed else game.ocean.ships_of(player)
        afloat = frozenset(cell for ship in ships if not game.is_sunk(ship) for cell in ship.cells)
        return cls(game.ocean.size, rounds, game.cells_of(player), afloat)

    @cached_property
    def wrecks(self) -> Cells:
        """The cells of the ships that were announced as sunk."""
        return frozenset().union(*(each.wrecks or () for each in self.rounds))

    @cached_property
    def no_room(self) -> Cells:
        """The cells in which no ship that is afloat can lie."""
        return frozenset().union(*_berths(self.size)) - self._room - self.own_afloat

    @cached_property
    def unfinished(self) -> Cells:
        """The hits that are worth following up.

        As many hits as possible are explained as sunken ships. These are the ones that some best
        explanation leaves over, so three hits in a line give none, and four give both ends.
        """
        hits = frozenset(self._first_hit_in) - self._ruled_out
        may_be_wrecks = [
            berth for berth in _berths(self.size) if berth <= hits and self._sank_unsaid(berth)
        ]
        return self._room & _left_over(hits, may_be_wrecks, self._room)

    @cached_property
    def _first_hit_in(self) -> Mapping[Coordinate, int]:
        """Each hit, with the index of its round."""
        latest_first = reversed(list(enumerate(self.rounds)))
        return {cell: index for index, each in latest_first for cell in each.hits}

    @cached_property
    def _ruled_out(self) -> Cells:
        """A hit is among them if it was missed later, because its ship has left the game (S6)."""
        return self.own.union(self.wrecks, *(each.misses for each in self.rounds))

    @cached_property
    def _room(self) -> Cells:
        """The cells in which somebody else's ship may still be afloat."""
        hits = frozenset(self._first_hit_in)
        free = (berth for berth in _berths(self.size) if berth.isdisjoint(self._ruled_out))
        return frozenset().union(*(berth for berth in free if not berth <= hits))

    def _sank_unsaid(self, berth: Cells) -> bool:
        """Whether a ship there would have gone down in a round that did not announce it."""
        return self.rounds[max(self._first_hit_in[cell] for cell in berth)].wrecks is None


@cache
def _berths(size: int) -> list[Cells]:
    """Every place where a ship could be laid."""
    berths = []
    for line, start in product(range(size), range(size - SHIP_LENGTH + 1)):
        along = range(start, start + SHIP_LENGTH)
        berths.append(frozenset(Coordinate(line, column) for column in along))
        berths.append(frozenset(Coordinate(row, line) for row in along))
    return berths


def _left_over(hits: Cells, berths: Iterable[Cells], room: Cells) -> Cells:
    """The hits that stay uncovered in any of the best ways to lay ships in these berths."""

    def cost(left: Cells) -> int:
        # A hit with no room for a ship afloat must have sunk, so covering it outweighs all else.
        return len(left) + len(hits) * len(left - room)

    def best(cells: Cells, berths: Iterable[Cells]) -> tuple[int, Cells]:
        """The least cost, and every cell that some way of reaching it leaves uncovered."""
        fitting = [berth for berth in berths if berth <= cells]
        loose = cells.difference(*fitting)
        parts = [(cost(loose), loose), *map(best_of_group, _overlapping(fitting))]
        return sum(each for each, _ in parts), loose.union(*(left for _, left in parts))

    @cache
    def best_of_group(group: frozenset[Cells]) -> tuple[int, Cells]:
        """Tries each fate of the middle cell, which tends to break the rest into small groups."""
        cells = frozenset().union(*group)
        middle = frozenset({sorted(cells)[len(cells) // 2]})
        rest, left = best(cells - middle, group)
        ways = [(rest + cost(middle), left | middle)]
        ways += [best(cells - berth, group) for berth in group if middle <= berth]
        least = min(each for each, _ in ways)
        return least, frozenset().union(*(left for each, left in ways if each == least))

    return best(hits, berths)[1]


def _overlapping(berths: Iterable[Cells]) -> Iterator[frozenset[Cells]]:
    """The berths in groups, no two of which share a cell."""
    waiting = set(berths)
    while waiting:
        group = [waiting.pop()]
        for berth in group:
            found = {other for other in waiting if not other.isdisjoint(berth)}
            waiting -= found
            group += found
        yield frozenset(group)
