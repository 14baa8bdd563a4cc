"""The official game and the short games (R18)."""

from collections.abc import Mapping
from dataclasses import dataclass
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

    @classmethod
    def of(cls, options: Mapping[str, Any]) -> Self:
        """From `Session.options`. A session from release 1.0.0 stored only `playoff`."""
        return cls(**{name: options[name] for name in cls.__dataclass_fields__ if name in options})

    @property
    def is_short(self) -> bool:
        return self.lives < OFFICIAL
