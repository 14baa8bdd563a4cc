"""Reads a list of names, alone or with points or shots, from pasted text or an uploaded file.

`sources` gives rows of cells, `columns` the ways to take names from them, and `names` a line for
each name. Nothing is left out for looking like a heading: it only starts unticked, with a reason.
"""
