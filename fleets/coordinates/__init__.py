"""Coordinates, as they are typed, spoken and dictated."""

from fleets.coordinates._cell import ROW_LETTERS, Coordinate, CoordinateError

__all__ = ["ROW_LETTERS", "Coordinate", "CoordinateError"]
