"""Reading the orders that a moderator pastes: one player's message, or many "name: shots" lines.

Nothing is guessed. Whatever cannot be read becomes a problem that stops the whole paste from being
saved, so that no shot is dropped or given to the wrong player.
"""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from fleets.coordinates import Coordinate, CoordinateError, parse_shots
from salvo.rules import IllegalOrders, check_orders
from sessions_app.rules.names import fold_name

MAX_MESSAGE = 10_000

# A tab is what a spreadsheet's two columns become when they are copied.
_SEPARATOR = re.compile(r"[:：\t]")
_LABEL_END = re.compile("[:：]")
_BETWEEN_WORDS = re.compile(r"[\s,;/|]+")
_QUOTED_OR_STRUCK = re.compile(r"[-*\s]*(>|~~)")
# Room for a name of 40 characters with some decoration around it.
_NAME_WITHIN = 80


@dataclass(frozen=True)
class Reading:
    """What one line or message was understood to say. `line` is 0 for a whole message."""

    line: int
    text: str
    player: int | None
    cells: tuple[Coordinate, ...] = ()
    problem: str = ""


def read_shots(message: str, *, allowed: int, size: int) -> tuple[Coordinate, ...]:
    """The legal orders in a message. Raises CoordinateError or IllegalOrders, naming the cause."""
    _check_length(message)
    cells = parse_shots(message, size)
    check_orders(cells, allowed=allowed, size=size)
    return tuple(cells)


def read_message(message: str, player: int, *, allowed: int, size: int, line: int = 0) -> Reading:
    try:
        return Reading(line, message, player, read_shots(message, allowed=allowed, size=size))
    except (CoordinateError, IllegalOrders) as error:
        return Reading(line, message, player, problem=str(error))


def read_lines(text: str, names: Sequence[str], *, allowed: int, size: int) -> list[Reading]:
    """One reading for every line that is not blank. `names` are in the players' order."""
    try:
        _check_length(text)
    except CoordinateError as error:
        return [Reading(0, "", None, problem=str(error))]
    players = {fold_name(name): number for number, name in enumerate(names, start=1)}
    readings = [
        _read_line(number, line.strip(), names, players, allowed, size)
        for number, line in enumerate(text.splitlines(), start=1)
        if line.strip()
    ]
    lines_of = Counter(reading.player for reading in readings)
    return [
        replace(reading, problem="This player has more than one line: keep the one that counts.")
        if reading.player and lines_of[reading.player] > 1 and not reading.problem
        else reading
        for reading in readings
    ]


def _read_line(
    line: int, text: str, names: Sequence[str], players: Mapping[str, int], allowed: int, size: int
) -> Reading:
    cuts = [match.start() for match in _SEPARATOR.finditer(text, 0, _NAME_WITHIN)]
    if not cuts:
        problem = "Start the line with a player's name and a colon, or choose whom it is from."
        return Reading(line, text, None, problem=problem)
    # A name may hold a colon itself, so the longest name that fits is the one that was meant.
    for cut in reversed(cuts):
        if player := players.get(fold_name(text[:cut])):
            name, message = text[:cut], text[cut + 1 :]
            if problem := _doubt(name, message, players, names[player - 1]):
                return Reading(line, text, player, problem=problem)
            reading = read_message(message, player, allowed=allowed, size=size, line=line)
            return replace(reading, text=text)
    return Reading(line, text, None, problem=f"Nobody on the roster is called “{text[: cuts[0]]}”.")


def _doubt(name: str, message: str, players: Mapping[str, int], listed_as: str) -> str:
    """Why these may not be the orders of the player that the line starts with."""
    if _QUOTED_OR_STRUCK.match(name) and not _QUOTED_OR_STRUCK.match(listed_as):
        return "This line is quoted or struck out. Delete it, or the marks if it counts."
    for before in _LABEL_END.split(message)[:-1]:
        words = _BETWEEN_WORDS.split(before[-_NAME_WITHIN:])
        if any(fold_name("".join(words[start:])) in players for start in range(len(words))):
            return "Another player's name follows. Give each player a line of their own."
    return ""


def _check_length(text: str) -> None:
    if len(text) > MAX_MESSAGE:
        raise CoordinateError(f"A pasted message may be {MAX_MESSAGE:,} characters long at most.")
