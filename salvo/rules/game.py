"""The state of a game, resolving a round (S5 to S8), and how the game ends (S6)."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cached_property
from itertools import takewhile
from typing import Self

from fleets.coordinates import Coordinate
from salvo.rules.chance import DealtShip, Ocean, lay_ocean, random_shots
from salvo.rules.orders import Fault, IllegalOrders, check_orders
from salvo.rules.results import RoundResult, Shot, Sinking, Volley, Wave

_ONE_AT_A_TIME_UP_TO = 3
QUIET_ROUNDS_FOR_DRAW = 5


@dataclass(frozen=True)
class Game:
    """A position. Every move returns a new one, so a preview is a move that nobody keeps.

    `fired` holds every cell that was ever fired on, and `damage` those where a ship was hit.
    `departed` holds the players who resigned or were disqualified, and `substituted` those whose
    place has gone to a substitute since the last round.
    """

    game_key: bytes = field(repr=False)
    ocean: Ocean = field(repr=False)
    rounds: tuple[RoundResult, ...] = field(default=(), repr=False)
    damage: frozenset[Coordinate] = frozenset()
    fired: frozenset[Coordinate] = field(default=frozenset(), repr=False)
    departed: frozenset[int] = frozenset()
    substituted: frozenset[int] = frozenset()

    @classmethod
    def start(cls, game_key: bytes, players: int) -> Self:
        return cls(game_key, lay_ocean(game_key, players))

    @cached_property
    def active(self) -> tuple[int, ...]:
        afloat = {ship.owner for ship in self.ocean.ships if not self.is_sunk(ship)}
        return tuple(sorted(afloat - self.departed))

    @property
    def one_at_a_time(self) -> bool:
        """Whether a round resolved now would play out in waves (S8)."""
        return 2 <= len(self.active) <= _ONE_AT_A_TIME_UP_TO

    @property
    def quiet_rounds(self) -> int:
        """How many of the latest rounds in a row hit no new cell."""
        return len(list(takewhile(lambda result: not result.new_hits, reversed(self.rounds))))

    @property
    def silent_rounds(self) -> int:
        """How many of the latest rounds in a row had orders from nobody."""
        return len(list(takewhile(_is_silent, reversed(self.rounds))))

    def is_sunk(self, ship: DealtShip) -> bool:
        return self.damage.issuperset(ship.cells)

    def cells_of(self, player: int) -> frozenset[Coordinate]:
        return frozenset(cell for ship in self.ocean.ships_of(player) for cell in ship.cells)

    def newly_hit(self, player: int) -> list[Coordinate]:
        """The cells of this player's ships that were whole until the latest round."""
        return sorted(self.rounds[-1].new_hits & self.cells_of(player)) if self.rounds else []

    def newly_sunk(self, player: int) -> list[DealtShip]:
        """This player's ships that went down in the latest round."""
        sinkings = (s for each in self.rounds[-1:] for wave in each.waves for s in wave.sinkings)
        return [sinking.ship for sinking in sinkings if sinking.ship.owner == player]

    def misses_in_a_row(self, player: int) -> int:
        """A substitute does not inherit the misses of the player before them (S11)."""
        misses = 0
        for result in () if player in self.substituted else reversed(self.rounds):
            if player in result.volleys and not result.volleys[player].random:
                break
            misses += player in result.volleys
            if player in result.substituted:
                break
        return misses

    def shots_if_missed(self, player: int, allowed: int) -> int:
        """How many random shots a missed deadline would now fire for this player (S7)."""
        return 1 if self.misses_in_a_row(player) else allowed

    def without(self, departed: Iterable[int]) -> Self:
        """This position with exactly these players resigned or disqualified."""
        return replace(self, departed=frozenset(departed))

    def with_substitutes(self, players: Iterable[int]) -> Self:
        return replace(self, substituted=frozenset(players))

    def resolve(self, orders: Mapping[int, Sequence[Coordinate]], allowed: int) -> Self:
        """Play the next round. Orders from players who are out are not fired."""
        if len(self.active) < 2:
            raise IllegalOrders(Fault.GAME_OVER)
        volleys = {
            player: self._volley(player, orders.get(player), allowed) for player in self.active
        }
        spans = [slice(n, n + 1) for n in range(allowed)] if self.one_at_a_time else [slice(None)]
        after, waves = self, []
        for span in spans:
            aimed = [(each, cell) for each in after.active for cell in volleys[each].cells[span]]
            after, wave = after._land(aimed)
            waves.append(wave)
            if len(after.active) < 2:
                break
        result = RoundResult(
            number=len(self.rounds) + 1,
            allowed=allowed,
            departed=self.departed,
            substituted=self.substituted,
            volleys=volleys,
            one_at_a_time=self.one_at_a_time,
            waves=tuple(waves),
            new_hits=after.damage - self.damage,
            fired_before=self.fired,
            damage_before=self.damage,
            survivors=after.active,
        )
        fired = _with(self.fired, result.shots)
        return replace(after, rounds=(*self.rounds, result), fired=fired, substituted=frozenset())

    def _volley(self, player: int, cells: Sequence[Coordinate] | None, allowed: int) -> Volley:
        size = self.ocean.size
        if cells is not None:
            check_orders(cells, allowed=allowed, size=size)
            return Volley(tuple(cells), random=False)
        count = self.shots_if_missed(player, allowed)
        drawn = random_shots(self.game_key, len(self.rounds) + 1, player, count=count, size=size)
        return Volley(drawn, random=True)

    def _land(self, aimed: Sequence[tuple[int, Coordinate]]) -> tuple[Self, Wave]:
        shots = tuple(Shot(player, cell, self._owner_at(cell)) for player, cell in aimed)
        fresh = [shot for shot in shots if shot.struck and shot.cell not in self.damage]
        after = replace(self, damage=_with(self.damage, fresh))
        hit_by: dict[DealtShip, set[int]] = defaultdict(set)
        for shot in fresh:
            hit_by[self.ocean.ship_at[shot.cell]].add(shot.player)
        sunk = sorted(filter(after.is_sunk, hit_by), key=lambda ship: (ship.owner, ship.cells))
        sinkings = tuple(Sinking(ship, tuple(sorted(hit_by[ship]))) for ship in sunk)
        return after, Wave(shots, sinkings, tuple(sorted(set(self.active) - set(after.active))))

    def _owner_at(self, cell: Coordinate) -> int | None:
        ship = self.ocean.ship_at.get(cell)
        return None if ship is None or ship.owner in self.departed else ship.owner


class Ending(StrEnum):
    WINNER = "winner"
    DRAW = "draw"
    NO_WINNER = "no_winner"


@dataclass(frozen=True)
class Verdict:
    """`players` holds the winner, or those who share a draw."""

    kind: Ending
    players: tuple[int, ...] = ()

    @property
    def winner(self) -> int | None:
        return self.players[0] if self.kind is Ending.WINNER else None

    @property
    def drawn(self) -> tuple[int, ...]:
        return self.players if self.kind is Ending.DRAW else ()


def may_declare_draw(game: Game) -> bool:
    return len(game.active) >= 2 and game.quiet_rounds >= QUIET_ROUNDS_FOR_DRAW


def judge(game: Game, *, draw_declared: bool = False) -> Verdict | None:
    """The outcome, or None while play goes on."""
    active = game.active
    if len(active) == 1:
        return Verdict(Ending.WINNER, active)
    if active:
        return Verdict(Ending.DRAW, active) if draw_declared else None
    last_down = _down_together(game)
    # Nobody is left. It is a draw only if two or more who sank in the last wave have not since
    # resigned or been disqualified. One alone does not become the winner.
    return Verdict(Ending.DRAW, last_down) if len(last_down) >= 2 else Verdict(Ending.NO_WINNER)


def _with(cells: frozenset[Coordinate], shots: Iterable[Shot]) -> frozenset[Coordinate]:
    """Each round keeps such sets, so rounds that add nothing share one."""
    new = {shot.cell for shot in shots} - cells
    return cells | new if new else cells


def _is_silent(result: RoundResult) -> bool:
    return all(volley.random for volley in result.volleys.values())


def _down_together(game: Game) -> tuple[int, ...]:
    if not game.rounds or game.rounds[-1].survivors:
        return ()
    final_wave = game.rounds[-1].waves[-1]
    return tuple(player for player in final_wave.eliminated if player not in game.departed)
