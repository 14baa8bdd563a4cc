"""Reads: the present state of a session, cut down to what a viewer may see."""
