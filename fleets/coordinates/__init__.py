"""Coordinates, as they are typed, spoken and dictated."""

from fleets.coordinates.cell import ROW_LETTERS, Coordinate
from fleets.coordinates.shots import Mention, Suggestion, parse_shots, suggest_shots
from fleets.coordinates.single import CoordinateError, parse_coordinate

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
