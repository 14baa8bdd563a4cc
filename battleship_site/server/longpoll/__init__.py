"""Held polls: a phone that is up to date is not answered until its game's feed changes."""
