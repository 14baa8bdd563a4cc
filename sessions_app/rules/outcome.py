"""What a game's rules make of its present state: the verdict, and places (R19)."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, TypeVar

K = TypeVar("K")


@dataclass(frozen=True)
class Verdict:
    """An outcome as judged from the present state. `kind` is an `Outcome.Kind`."""

    kind: str
    winner_id: int | None = None


def places_by(lasted: Mapping[K, Any]) -> dict[K, int]:
    """One more than the number that lasted longer, so ties share a place. The best come first."""
    first_with: dict[Any, int] = {}
    ranked = sorted(lasted, key=lasted.__getitem__, reverse=True)
    return {key: first_with.setdefault(lasted[key], rank) for rank, key in enumerate(ranked, 1)}
