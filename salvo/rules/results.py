"""What a resolved round consists of. Only `Wave.composite` and the eliminations are public (S5)."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from fleets.coordinates import Coordinate
from salvo.rules.chance import DealtShip


@dataclass(frozen=True)
class Volley:
    """The shots that one player brought to a round, in order, whether or not all were fired."""

    cells: tuple[Coordinate, ...]
    random: bool


@dataclass(frozen=True, slots=True)
class Shot:
    """One fired shot. `struck` is the player whose ship it hit, or None for a miss."""

    player: int
    cell: Coordinate
    struck: int | None


@dataclass(frozen=True)
class Sinking:
    """A ship that went down, and the players who hit its last whole cells."""

    ship: DealtShip
    by: tuple[int, ...]


@dataclass(frozen=True)
class Splash:
    """One line of the composite: a cell, its result, and how often it was fired on."""

    cell: Coordinate
    hit: bool
    times: int

    @property
    def result(self) -> str:
        return "hit" if self.hit else "miss"

    def __str__(self) -> str:
        return f"{self.cell} {self.result}" + (f" x{self.times}" if self.times > 1 else "")


@dataclass(frozen=True)
class Wave:
    """Shots that land together. An ordinary round is a single wave."""

    shots: tuple[Shot, ...]
    sinkings: tuple[Sinking, ...]
    eliminated: tuple[int, ...]

    @property
    def composite(self) -> tuple[Splash, ...]:
        """Sorted by coordinate, so that the order says nothing about who fired."""
        tally = Counter((shot.cell, shot.struck is not None) for shot in self.shots)
        return tuple(Splash(cell, hit, times) for (cell, hit), times in sorted(tally.items()))

    @property
    def sunk(self) -> tuple[tuple[Coordinate, ...], ...]:
        """The sunk ships' cells, sorted so that the order says nothing about whose they were."""
        return tuple(sorted(sinking.ship.cells for sinking in self.sinkings))


@dataclass(frozen=True)
class RoundResult:
    number: int
    allowed: int
    departed: frozenset[int]
    substituted: frozenset[int]
    volleys: Mapping[int, Volley]
    one_at_a_time: bool
    waves: tuple[Wave, ...]
    new_hits: frozenset[Coordinate]
    survivors: tuple[int, ...]
    # The ocean as the round found it, so that telling of a round needs no walk through the others.
    fired_before: frozenset[Coordinate] = field(repr=False)
    damage_before: frozenset[Coordinate] = field(repr=False)

    @cached_property
    def hits(self) -> int:
        return sum(shot.struck is not None for shot in self.shots)

    @cached_property
    def shots(self) -> tuple[Shot, ...]:
        return tuple(shot for wave in self.waves for shot in wave.shots)

    @property
    def eliminated(self) -> tuple[int, ...]:
        return tuple(player for wave in self.waves for player in wave.eliminated)

    def fired_by(self, player: int) -> tuple[Shot, ...]:
        """The leading part of a player's volley that was fired before play stopped for them."""
        return tuple(shot for shot in self.shots if shot.player == player)
