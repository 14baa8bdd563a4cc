"""Helpers that know neither game."""
