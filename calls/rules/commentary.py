"""What may be said in public about a call (R20)."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum

from calls.rules.formats import OFFICIAL
from calls.rules.results import Effect, Results

# A list of names keeps this many. It is short because every phone is sent it after every call.
NAMES_KEPT = 4
# Among fewer fleets, totals would tell too much about each one's hits in the official game.
_FEWEST_FOR_TOTALS = 4


class Moment(StrEnum):
    FIRST_OUT = "first_out"
    HALF_GONE = "half_gone"
    FINAL_FIVE = "final_five"
    FINAL_TWO = "final_two"
    LAST_LIFE = "last_life"
    SPARED = "spared"


@dataclass(frozen=True, kw_only=True)
class Commentary:
    """The public facts about one call. A list of names holds the first few of its count."""

    fleets_hit: int | None  # None if the totals are withheld.
    # If true, `fleets_hit` is a lower bound: the call hit that many fleets, or one more.
    at_least: bool
    ships_sunk: dict[str, int]
    out: list[str]
    out_count: int
    spared: list[str]
    spared_count: int
    last_life: list[str]
    last_life_count: int
    left: int
    moments: list[str]
    # Of a fired call: whose turn it was, and all who aimed at its cell, the gunner first.
    gunner: str | None = None
    credited: list[str] = field(default_factory=list)
    credited_count: int = 0


def comment_on(
    results: Results, number: int, names: Mapping[int, str], credited: Sequence[int] = ()
) -> Commentary:
    """The first of `credited` is the gunner."""
    effect, is_short = results.effect_of(number), results.lives < OFFICIAL
    left = effect.active_before - len(effect.out)
    last_life = effect.down_to_last_life if is_short and left > 1 else []
    has_totals = is_short or left >= _FEWEST_FOR_TOTALS
    # To say that a call hit every fleet would show that each survivor was hit (R15). So "all" and
    # "all but one" are told alike.
    all_but_one = effect.active_before - 1
    at_least = has_totals and not is_short and effect.fleets_hit >= all_but_one
    fleets_hit = all_but_one if at_least else effect.fleets_hit
    moments = _milestones(effect, left, results.roster_size)
    moments += [Moment.LAST_LIFE] * bool(last_life) + [Moment.SPARED] * bool(effect.spared)
    return Commentary(
        fleets_hit=fleets_hit if has_totals else None,
        at_least=at_least,
        ships_sunk=effect.ships_sunk if has_totals and not at_least else {},
        out=[names[entry] for entry in effect.out[:NAMES_KEPT]],
        out_count=len(effect.out),
        spared=[names[entry] for entry in effect.spared[:NAMES_KEPT]],
        spared_count=len(effect.spared),
        last_life=[names[entry] for entry in last_life[:NAMES_KEPT]],
        last_life_count=len(last_life),
        left=left,
        moments=[moment.value for moment in moments],
        gunner=names[credited[0]] if credited else None,
        credited=[names[entry] for entry in credited[:NAMES_KEPT]],
        credited_count=len(credited),
    )


def _milestones(effect: Effect, left: int, roster_size: int) -> list[Moment]:
    """The milestones that this call passed. If it ended the game, the outcome is said instead."""
    if left < 2:
        return []
    before = effect.active_before
    passed = {
        Moment.FIRST_OUT: effect.is_first_out,
        Moment.HALF_GONE: before > roster_size / 2 >= left,
        Moment.FINAL_FIVE: before > 5 >= left > 2,
        Moment.FINAL_TWO: before > left == 2,
    }
    return [moment for moment, is_passed in passed.items() if is_passed]
