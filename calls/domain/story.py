"""The story of a radio game: its turning points, in the commentary's words (R20)."""

from collections.abc import Iterator
from dataclasses import dataclass

from calls.domain.commentary import in_words
from calls.domain.history import MadeCall
from calls.domain.position import Position
from calls.rules.commentary import Moment


@dataclass(frozen=True)
class TurningPoint:
    call: MadeCall
    words: str


def turning_points(position: Position) -> Iterator[TurningPoint]:
    """The calls that passed a milestone, spared the last fleets, or ended the game."""
    eventful = {*position.results.eliminated().values(), *position.results.spared}
    for number in sorted(eventful):
        said = position.commentary_on(number)
        if set(said.moments) - {Moment.LAST_LIFE} or (said.out_count and said.left < 2):
            yield TurningPoint(position.history.calls[number - 1], in_words(said))
