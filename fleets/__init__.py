"""Coordinates, ships and the placement of fleets. Plain Python, without Django."""
