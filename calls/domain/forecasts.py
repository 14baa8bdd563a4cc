"""How long a game takes: in each format, from simulated games, and from where it stands now."""

from dataclasses import dataclass, replace
from datetime import timedelta
from itertools import pairwise
from statistics import median

from django.utils import timezone

from calls.domain.history import read_history
from calls.domain.position import Position
from calls.domain.simulated import forecast, simulated
from calls.models import Call
from calls.rules.calls import CELLS
from calls.rules.endgame import calls_to_come
from calls.rules.formats import LIVES, OFFICIAL, Format
from sessions_app.models import Outcome

USUAL_PLAYERS = 25
USUAL_PACE = 20  # Seconds a call.
# The pace is the median of so many latest gaps between calls, so that one break does not count.
_GAPS = 15
# An official game that has run past its mean length is given this many more calls.
_OVERRUN = 3
_LIKELY = 0.5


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


@dataclass(frozen=True)
class Timing:
    seconds_used: int  # Since the first call.
    is_over: bool
    pace: int  # Seconds a call.
    minutes_left: int = 0
    playoff_minutes: int = 0  # What a playoff would add. It is 0 unless one is likelier than not.

    @property
    def minutes_used(self) -> int:
        return self.seconds_used // 60

    @property
    def next_minute(self) -> timedelta:
        """How long after the first call `minutes_used` rises again."""
        return timedelta(minutes=self.minutes_used + 1)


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
        outlook = forecast(fleets, with_caller=True)
        calls, winner_chance = outlook.calls, outlook.winner_chance
    no_winner_chance = 1 - winner_chance if fleets > 1 else 0
    playoff_calls = 0.0
    if chosen.playoff and no_winner_chance:
        size = drawn.playoff_fleets_with_caller if with_caller else drawn.playoff_fleets
        playoff_calls = _calls_to_champion(round(size), chosen.playoff_lives, with_caller)
    return Length(chosen.lives, with_caller, no_winner_chance, calls, playoff_calls, pace)


def timing_of(position: Position, outcome: Outcome | None) -> Timing:
    calls, pace = position.history.calls, _pace(position)
    ended_at = outcome.created_at if outcome else position.session.closed_at
    until = ended_at or timezone.now()
    used = max(0, int((until - calls[0].made_at).total_seconds())) if calls else 0
    if ended_at:
        return Timing(used, True, pace)
    if position.format.is_short:
        lives_left = [position.public_lives[entry_id] for entry_id in position.active]
        calls_left = calls_to_come(position.format.lives, len(calls), lives_left)
        return Timing(used, False, pace, minutes_for(calls_left, pace))
    expected = _official_length(position, pace)
    calls_left = min(max(expected.game_calls - len(calls), _OVERRUN), len(CELLS) - len(calls))
    expects_playoff = position.format.playoff and expected.no_winner_chance > _LIKELY
    playoff_minutes = minutes_for(expected.playoff_calls, pace) if expects_playoff else 0
    return Timing(used, False, pace, minutes_for(calls_left, pace), playoff_minutes)


def _calls_to_champion(fleets: int, lives: int, with_caller: bool) -> float:
    if lives < OFFICIAL:
        return simulated(lives, fleets).calls
    return forecast(fleets, with_caller=with_caller).calls_with_playoffs


def _pace(position: Position) -> int:
    """Until a game has a pace of its own, it has that of the game that it follows, if any."""
    if position.session.on_autopilot:
        return position.session.pace
    calls = position.history.calls
    if len(calls) < 2 and position.session.predecessor:
        calls = read_history(position.session.predecessor).calls
    times = [call.made_at for call in calls[-_GAPS - 1 :]]
    gaps = [(later - earlier).total_seconds() for earlier, later in pairwise(times)]
    return max(1, round(median(gaps))) if gaps else USUAL_PACE


def _official_length(position: Position, pace: int) -> Length:
    """The official game's hits are secret (R15), so its estimate must not depend on them."""
    calls, fleets = position.history.calls, position.results.roster_size - len(position.out_of_play)
    advised = sum(call.source == Call.Source.RECOMMENDED for call in calls)
    return length_of(max(1, fleets), pace, position.format, with_caller=2 * advised >= len(calls))
