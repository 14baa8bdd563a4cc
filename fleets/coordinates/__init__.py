"""Coordinates, as they are typed, spoken and dictated."""

from fleets.coordinates._cell import ROW_LETTERS, Coordinate
from fleets.coordinates._errors import CoordinateError
from fleets.coordinates._shots import parse_shots
from fleets.coordinates._single import parse_coordinate
from fleets.coordinates._suggesting import Mention, Suggestion, suggest_shots

__all__ = [
    "ROW_LETTERS",
    "Coordinate",
    "CoordinateError",
    "Mention",
    "Suggestion",
    "parse_coordinate",
    "parse_shots",
    "suggest_shots",
]
