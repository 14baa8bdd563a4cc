"""A round cut down to what everybody may know (S5). Public outputs are made from this alone."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from fleets.coordinates import Coordinate
from salvo.rules.game import Game
from salvo.rules.results import Splash


@dataclass(frozen=True)
class PublicWave:
    composite: tuple[Splash, ...]
    eliminated: tuple[str, ...]
    # The cells of each ship that sank. None unless sinkings are announced (S11).
    sunk: tuple[tuple[Coordinate, ...], ...] | None = None


@dataclass(frozen=True)
class Bulletin:
    """`earlier` maps each cell fired on before this round to whether it was ever a hit.

    `left` names those who resigned or were disqualified since the round before. `waves` ends
    with the last one in which anybody fired.
    """

    number: int
    size: int
    one_at_a_time: bool
    waves: tuple[PublicWave, ...]
    earlier: Mapping[Coordinate, bool]
    left: tuple[str, ...]
    survivors: tuple[str, ...]

    @property
    def splashes(self) -> dict[Coordinate, Splash]:
        """This round's cells with all its waves added together."""
        merged: dict[Coordinate, Splash] = {}
        for wave in self.waves:
            for splash in wave.composite:
                before = merged[splash.cell].times if splash.cell in merged else 0
                merged[splash.cell] = Splash(splash.cell, splash.hit, before + splash.times)
        return merged

    @property
    def shots(self) -> int:
        return sum(splash.times for splash in self.splashes.values())

    @property
    def hits(self) -> int:
        return sum(splash.times for splash in self.splashes.values() if splash.hit)

    @property
    def eliminated(self) -> tuple[str, ...]:
        return tuple(name for wave in self.waves for name in wave.eliminated)


def bulletin_for(
    game: Game, names: Sequence[str], number: int, *, sinkings: bool = False
) -> Bulletin:
    """The bulletin of a resolved round. `names` are in the players' order."""

    def named(players: Iterable[int]) -> tuple[str, ...]:
        return tuple(names[player - 1] for player in sorted(players))

    result = game.rounds[number - 1]
    was_active = game.rounds[number - 2].survivors if number > 1 else game.ocean.players
    return Bulletin(
        number=number,
        size=game.ocean.size,
        one_at_a_time=result.one_at_a_time,
        waves=tuple(
            PublicWave(wave.composite, named(wave.eliminated), wave.sunk if sinkings else None)
            for wave in result.waves
            if wave.shots
        ),
        earlier={cell: cell in result.damage_before for cell in sorted(result.fired_before)},
        left=named(result.departed.intersection(was_active)),
        survivors=named(result.survivors),
    )
