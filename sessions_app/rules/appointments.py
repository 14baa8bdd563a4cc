"""Something that the site must do at a certain time."""

from collections.abc import Callable
from datetime import datetime
from enum import Enum, auto
from typing import NamedTuple


class Urgency(Enum):
    """`battleship serve` has a thread for each, so that slow work holds up no call."""

    PUNCTUAL = auto()  # It takes milliseconds, and a crowd is counting down to it.
    ORDINARY = auto()


class Appointment(NamedTuple):
    at: datetime
    subject: str  # Such as "Game ABCD".
    # Does the work if it is still due, and says what it did if the server's log should hear of it.
    keep: Callable[[], str]
    gives_way: bool = False  # To all other work, as a game that counts for nothing does.
