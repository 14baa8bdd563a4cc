"""Coordinates, ships and their placement: plain Python, importable without Django."""
