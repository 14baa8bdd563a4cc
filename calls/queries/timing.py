"""The time that a game has used, and the time that it is likely to need still."""

from dataclasses import dataclass
from itertools import pairwise
from statistics import median

from django.utils import timezone

from calls.models import Call
from calls.queries.forecast import forecast
from calls.queries.lengths import USUAL_PACE
from calls.queries.position import Position
from calls.rules.board import CELLS
from calls.rules.endgame import calls_to_come
from sessions_app.models import Outcome

# The pace is the median of so many latest gaps between calls, so that one break does not count.
_GAPS = 15
# An official game that has run past its mean length is given this many more calls.
_OVERRUN = 3


@dataclass(frozen=True)
class Timing:
    seconds_used: int  # Since the first call.
    is_over: bool
    pace: int  # Seconds a call.
    calls_left: int

    @property
    def minutes_used(self) -> int:
        return self.seconds_used // 60

    @property
    def minutes_left(self) -> int:
        return max(1, round(self.calls_left * self.pace / 60))


def timing_of(play: Position, outcome: Outcome | None) -> Timing:
    times = [call.made_at for call in play.history.calls]
    ended_at = outcome.created_at if outcome else play.session.closed_at
    used = ((ended_at or timezone.now()) - times[0]).total_seconds() if times else 0
    gaps = [(later - earlier).total_seconds() for earlier, later in pairwise(times[-_GAPS - 1 :])]
    pace = max(1, round(median(gaps))) if gaps else USUAL_PACE
    calls_left = 0 if ended_at else max(1, round(_calls_left(play)))
    return Timing(max(0, int(used)), ended_at is not None, pace, calls_left)


def _calls_left(play: Position) -> float:
    calls = play.history.calls
    if play.format.is_short:
        lives_left = [play.public_lives[entry_id] for entry_id in play.active]
        return calls_to_come(play.format.lives, len(calls), lives_left)
    # The official game's hits are secret (R15), so its estimate must not depend on them.
    expected = forecast(max(1, play.results.roster_size - len(play.out_of_play)))
    advised = sum(call.source == Call.Source.RECOMMENDED for call in calls)
    outlook = expected.with_caller if 2 * advised >= len(calls) else expected.at_random
    return min(max(outlook.calls - len(calls), _OVERRUN), len(CELLS) - len(calls))
