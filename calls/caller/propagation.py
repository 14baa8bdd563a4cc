"""Estimates by belief propagation, for fleets with too many possible layouts to count.

Each ship is treated as if it lay independently of the rest, with every placement weighted by the
product of its cells' *pull* on that ship. A cell repels a ship as far as other ships claim it, and
a hit attracts a ship as far as no other explains it. The ships take turns to revise their claims.

Cells alone would count a rival that lies along the same line once for every cell in common. Two
ships always have one joint fewer in common than cells, so *refunding* the claims on joints counts
the rival once (Kikuchi's correction). That cuts the error to less than half.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from calls.caller.evidence import Candidates
from calls.caller.placements import LENGTHS, along_lines, over_cells, over_joints, over_placements

_ROUNDS = 3
# These keep a certainty from dividing by zero, and five pulls times four refunds within float32.
_TINY = 1e-5
_MOST_REFUNDED = 300

_Floats = NDArray[np.floating[Any]]


def estimate(candidates: Candidates, hits: NDArray[np.bool_]) -> NDArray[np.float32]:
    """Roughly, the chance that each [ship, cell, fleet] is occupied."""
    may_be_empty = np.where(hits, np.float32(_TINY), np.float32(1))
    beliefs = [_normalised(ship.astype(np.float32)) for ship in candidates]
    cell_claims = [_odds(over_cells(belief)) for belief in beliefs]
    joint_claims = [_odds(over_joints(belief)) for belief in beliefs]
    for _ in range(_ROUNDS):
        for ship, length in enumerate(LENGTHS):
            pull = 1 / np.minimum(may_be_empty + _of_rivals(cell_claims, ship), 1 / _TINY)
            refund = np.minimum(1 + _of_rivals(joint_claims, ship), _MOST_REFUNDED)
            weights = over_placements(np.multiply, pull, length)
            weights *= along_lines(np.multiply, refund, length - 1)
            weights *= candidates[ship]
            beliefs[ship] = _normalised(weights)
            # A claim leaves out what its own cell or joint put in, or that would echo back.
            cell_claims[ship] = _odds(over_cells(beliefs[ship])) / pull
            joint_claims[ship] = _odds(over_joints(beliefs[ship])) * refund
    return np.array([over_cells(belief) for belief in beliefs])


def _of_rivals(claims: list[_Floats], ship: int) -> _Floats:
    # Taking the ship's own claim from a total would lose the small ones to rounding.
    first, second, *others = claims[:ship] + claims[ship + 1 :]
    total = first + second
    for claim in others:
        total += claim
    return total


def _normalised(weights: _Floats) -> _Floats:
    # numpy adds in another order for a batch of one; the wider type keeps that from showing.
    total = weights.sum(axis=0).sum(axis=0, dtype=np.float64)
    return np.asarray(weights / total.astype(np.float32))


def _odds(chances: _Floats) -> _Floats:
    return chances / np.maximum(1 - chances, _TINY)
