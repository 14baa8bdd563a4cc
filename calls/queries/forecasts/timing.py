"""The time that a game has used, and the time that it is likely to need still."""

from dataclasses import dataclass
from itertools import pairwise
from statistics import median

from django.utils import timezone

from calls.models import Call
from calls.queries.forecasts.lengths import USUAL_PACE, Length, length_of, minutes_for
from calls.queries.history import read_history
from calls.queries.position import Position
from calls.rules.board import CELLS
from calls.rules.endgame import calls_to_come
from sessions_app.models import Outcome

# The pace is the median of so many latest gaps between calls, so that one break does not count.
_GAPS = 15
# An official game that has run past its mean length is given this many more calls.
_OVERRUN = 3
_LIKELY = 0.5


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


def _pace(position: Position) -> int:
    """Until a game has a pace of its own, it has that of the game that it follows, if any."""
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
