"""What a host chooses for a game: its deadlines (S10) and its house rules (S11)."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import time, timedelta
from enum import StrEnum
from typing import Any, Self
from zoneinfo import ZoneInfo

from salvo.rules.deadlines import Cadence, Duration, FixedTime

HOUSE_RULES = ("orders_ahead", "substitutes", "announced_sinkings")
ROUNDS_AHEAD = 3
LONGEST_ROUND = timedelta(days=60)


class Resolves(StrEnum):
    """What makes a round resolve."""

    MODERATOR = "moderator"
    DEADLINE = "deadline"
    ALL_IN = "all_in"


def default_options() -> dict[str, Any]:
    """As a session stores them."""
    return {
        "resolves": Resolves.MODERATOR.value,
        "deadline": "duration",
        "length": 2,
        "unit": "days",
        "time": "19:00",
        "weekdays": list(range(7)),
        **dict.fromkeys(HOUSE_RULES, False),
    }


def round_length(stored: Mapping[str, Any]) -> timedelta:
    return timedelta(**{stored["unit"]: stored["length"]})


@dataclass(frozen=True)
class Options:
    resolves: Resolves
    cadence: Cadence
    orders_ahead: bool
    substitutes: bool
    announced_sinkings: bool

    @classmethod
    def read(cls, stored: Mapping[str, Any], zone: ZoneInfo) -> Self:
        """Sessions from release 1.0.0 store no house rules, and so have none."""
        cadence: Cadence = Duration(round_length(stored))
        if stored["deadline"] == "fixed":
            cadence = FixedTime(
                time.fromisoformat(stored["time"]), zone, frozenset(stored["weekdays"])
            )
        house_rules = {name: bool(stored.get(name)) for name in HOUSE_RULES}
        return cls(Resolves(stored["resolves"]), cadence, **house_rules)

    @property
    def house_rules(self) -> list[str]:
        """The names of those that are on."""
        return [name for name in HOUSE_RULES if getattr(self, name)]
