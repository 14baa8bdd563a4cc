"""The official game and the short games (R18)."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

from fleets.ships import SHIP_LENGTHS

# In the official game a fleet has one life for each of its cells.
OFFICIAL = sum(SHIP_LENGTHS.values())
SUDDEN_DEATH = 1
LIVES = (OFFICIAL, 9, 5, SUDDEN_DEATH)


@dataclass(frozen=True)
class Format:
    """The radio game's options. The defaults are how release 1.0.0 played."""

    lives: int = OFFICIAL
    playoff: bool = True
    playoff_lives: int = OFFICIAL
    fire: bool = False  # Whether the players make the calls (R23).
    by_itself: bool = False  # Whether it is announced as needing no host (R24).

    @classmethod
    def of(cls, options: Mapping[str, Any]) -> Self:
        """From `Session.options`. A session from release 1.0.0 stored only `playoff`."""
        chosen = cls(**{k: options[k] for k in cls.__dataclass_fields__ if k in options})
        # Where players fire a playoff is drawn (R23), so it cannot be an official game.
        if chosen.fire and chosen.playoff_lives == OFFICIAL:
            return replace(chosen, playoff_lives=chosen.lives)
        return chosen

    @property
    def is_short(self) -> bool:
        return self.lives < OFFICIAL
