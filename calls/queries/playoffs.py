"""Who would play in a playoff."""

from calls.queries.position import Position
from sessions_app.models import Outcome


def contenders(play: Position, outcome: Outcome | None) -> list[int]:
    """The entries that the final call sank; none if there can be no playoff."""
    if not (outcome and outcome.kind == Outcome.Kind.NO_WINNER and play.format.playoff):
        return []
    if play.session.was_called_off:
        return []
    sunk = play.results.eliminated_by(len(play.history), leaving_out=play.out_of_play)
    return sunk if len(sunk) >= 2 else []


def awaits_playoff(play: Position, outcome: Outcome | None) -> bool:
    return play.may_hold_playoff and bool(contenders(play, outcome))
