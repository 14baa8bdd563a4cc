"""Coordinates, as they are typed, spoken and dictated."""

from fleets.coordinates._cell import ROW_LETTERS, Coordinate
from fleets.coordinates._errors import CoordinateError
from fleets.coordinates._shots import parse_shots
from fleets.coordinates._single import parse_coordinate

__all__ = ["ROW_LETTERS", "Coordinate", "CoordinateError", "parse_coordinate", "parse_shots"]
