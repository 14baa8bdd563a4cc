"""Suggests the shots in a message, for a person to confirm unless the message is a bare list."""

from dataclasses import dataclass

from fleets.coordinates._cell import Coordinate
from fleets.coordinates._reading import MESSAGE_LIMIT, check_request
from fleets.coordinates._suggesting.bare_list import is_bare_list
from fleets.coordinates._suggesting.choosing import best_reading
from fleets.coordinates._suggesting.finding import PlainMessage, find_cells


@dataclass(frozen=True, slots=True)
class Mention:
    """A cell of the board, named at `message[start:end]`."""

    cell: Coordinate
    start: int
    end: int
    chosen: bool  # Whether the best reading fires at it. A cell named twice is chosen once.


@dataclass(frozen=True, slots=True)
class Suggestion:
    shots: list[Coordinate]  # The best reading: on the board, without repeats, perhaps empty.
    certain: bool
    mentions: tuple[Mention, ...] = ()  # Every cell in the message, in order.
    off_board: tuple[str, ...] = ()  # What is written like a cell but is not on the board: "Z9".


def suggest_shots(message: str, size: int, allowed: int) -> Suggestion:
    """Up to `allowed` shots that a message probably orders. It never raises on a message.

    It is certain only of a bare list of cells that can be fired as it stands. Text past the limit
    of 10,000 characters is not read.
    """
    check_request("", size)
    plain = PlainMessage.of(message[:MESSAGE_LIMIT])
    found = find_cells(plain, size)
    on_board = [each for each in found if each.on_board]
    is_bare = len(message) <= MESSAGE_LIMIT and is_bare_list(plain, found, allowed)
    certain = is_bare and len(found) == len({each.cell for each in on_board}) <= allowed
    chosen = found if certain else best_reading(plain, found, allowed)
    starts = {each.start for each in chosen}
    return Suggestion(
        [each.cell for each in chosen],
        certain,
        tuple(
            Mention(each.cell, *plain.span_in_message(each), each.start in starts)
            for each in on_board
        ),
        tuple(plain.text[each.start : each.end] for each in found if not each.on_board),
    )
