"""Reads players' names from pasted text, CSV, an ADIF log or an xlsx workbook.

`sources` gives rows of cells, `columns` the ways to take names from them, and `names` a line for
each name. Nothing is left out for looking like a heading: it only starts unticked, with a reason.
"""
