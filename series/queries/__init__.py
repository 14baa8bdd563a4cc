"""Reads: the present state of a series, as frozen data."""
