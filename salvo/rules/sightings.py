"""What anybody with paper and patience could work out about the ocean.

`Sightings` holds only the published results and the viewer's own ships, so nothing that is worked
out from it can give a secret away.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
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
        left_over = set(hits.difference(*may_be_wrecks))
        for berths in _overlapping(may_be_wrecks):
            left_over |= _left_over(berths, self._room)
        return self._room & left_over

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


def _overlapping(berths: Iterable[Cells]) -> Iterator[list[Cells]]:
    """The berths in groups, no two of which share a cell."""
    waiting = set(berths)
    while waiting:
        group = [waiting.pop()]
        for berth in group:
            found = {other for other in waiting if not other.isdisjoint(berth)}
            waiting -= found
            group += found
        yield group


def _left_over(berths: Collection[Cells], room: Cells) -> Cells:
    """The cells that stay uncovered in any of the best ways to lay ships in these berths.

    Covering a cell that has no room for a ship afloat comes before covering any other.
    """
    starting_at: dict[Coordinate, list[Cells]] = {}
    for berth in berths:
        starting_at.setdefault(min(berth), []).append(berth)

    @cache
    def best(cells: Cells) -> tuple[tuple[int, int], Cells]:
        """How many cells stay uncovered, first those with no room and then all, and which."""
        if not cells:
            return (0, 0), cells
        first = min(cells)
        (stranded, count), left = best(cells - {first})
        ways = [((stranded + (first not in room), count + 1), left | {first})]
        ways += [best(cells - berth) for berth in starting_at.get(first, ()) if berth <= cells]
        least = min(cost for cost, _left in ways)
        return least, frozenset().union(*(left for cost, left in ways if cost == least))

    return best(frozenset().union(*berths))[1]
