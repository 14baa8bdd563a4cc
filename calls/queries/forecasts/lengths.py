"""How long a night takes in each format, for a host who is choosing one (R18)."""

from dataclasses import dataclass, replace

from calls.queries.forecasts.drawn import simulated
from calls.queries.forecasts.official import forecast
from calls.rules.formats import LIVES, OFFICIAL, Format

USUAL_PACE = 20  # Seconds a call.


@dataclass(frozen=True)
class Length:
    lives: int
    with_caller: bool  # Otherwise every call is drawn at random.
    no_winner_chance: float  # In the first game.
    game_calls: float  # The mean, in the first game.
    playoff_calls: float  # The mean, if a playoff is needed. It is 0 in a format that holds none.
    pace: int

    @property
    def is_official(self) -> bool:
        return self.lives == OFFICIAL

    @property
    def calls(self) -> float:
        return self.game_calls + self.no_winner_chance * self.playoff_calls

    @property
    def percent(self) -> int:
        return round(100 * self.no_winner_chance)

    @property
    def whole_calls(self) -> int:
        return round(self.calls)

    @property
    def minutes(self) -> int:
        return minutes_for(self.calls, self.pace)


def minutes_for(calls: float, pace: int) -> int:
    return max(1, round(calls * pace / 60))


def lengths(fleets: int, pace: int, chosen: Format) -> list[Length]:
    """The official game with the logical caller and without, then each short game."""
    ways = [(OFFICIAL, True), *((lives, False) for lives in LIVES)]
    return [length_of(fleets, pace, replace(chosen, lives=lives), way) for lives, way in ways]


def length_of(fleets: int, pace: int, chosen: Format, with_caller: bool) -> Length:
    drawn = simulated(chosen.lives, fleets)
    calls, winner_chance = drawn.calls, drawn.winner_chance
    if with_caller:
        outlook = forecast(fleets).with_caller
        calls, winner_chance = outlook.calls, outlook.winner_chance
    no_winner_chance = 1 - winner_chance if fleets > 1 else 0
    playoff_calls = 0.0
    if chosen.playoff and no_winner_chance:
        size = drawn.playoff_fleets_with_caller if with_caller else drawn.playoff_fleets
        playoff_calls = _calls_to_champion(round(size), chosen.playoff_lives, with_caller)
    return Length(chosen.lives, with_caller, no_winner_chance, calls, playoff_calls, pace)


def _calls_to_champion(fleets: int, lives: int, with_caller: bool) -> float:
    if lives < OFFICIAL:
        return simulated(lives, fleets).calls
    expected = forecast(fleets)
    return (expected.with_caller if with_caller else expected.at_random).calls_with_playoffs
