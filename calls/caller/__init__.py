"""The logical caller: which coordinate to call next, from past results alone (R7).

`reports` checks the results, `evidence` finds where each ship can still lie, `chances` turns that
into each fleet's chance of holding each cell (by `counting` where it can, else by `propagation`),
`strategy` ranks the cells, and `recommendation` picks one.

Inside the package the fleets run along the last axis of every array, so that numpy does one long
loop for each step. Nothing uses BLAS, whose threads would crowd the server and whose sums differ
from one processor to the next.
"""

from calls.caller.recommendation import Recommendation, recommend, recommend_from_arrays
from calls.caller.reports import FleetReport

__all__ = ["FleetReport", "Recommendation", "recommend", "recommend_from_arrays"]
