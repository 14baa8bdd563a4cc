"""Drawing Fleet Seeds: the one thing about a fleet that is left to the system's own chance."""

import secrets
from collections.abc import Collection

from fleets.seeds import SEEDS

_ALL_SEEDS = frozenset(SEEDS)


def draw_seeds(taken: Collection[int], count: int) -> list[int]:
    """Draw different seeds at random from those not taken. ValueError if too few remain."""
    free = list(_ALL_SEEDS.difference(taken)) if taken else SEEDS
    if count > len(free):
        raise ValueError(f"Only {len(free)} Fleet Seeds are left, and {count} are needed.")
    return secrets.SystemRandom().sample(free, count)
