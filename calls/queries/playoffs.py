"""Who would play in a playoff."""

from calls.queries.position import Position
from sessions_app.models import Outcome


def contenders(position: Position, outcome: Outcome | None) -> list[int]:
    """The entries that the final call sank; none if there can be no playoff."""
    if not (outcome and outcome.kind == Outcome.Kind.NO_WINNER and position.format.playoff):
        return []
    if position.session.was_called_off:
        return []
    sunk = position.results.eliminated_by(len(position.history), leaving_out=position.out_of_play)
    return sunk if len(sunk) >= 2 else []


def awaits_playoff(position: Position, outcome: Outcome | None) -> bool:
    return position.may_hold_playoff and bool(contenders(position, outcome))
