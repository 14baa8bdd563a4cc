"""What a night is worth, and each player's total (R22)."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

FOR_PLAYING = 1
FOR_TOP_GUNNER = 3
USUAL_SCALE = (10, 6, 4, 3, 2, 1)  # For places 1 to 6.
MOST_PLACES = 20

# A player's places other than wins, the best first.
Finishes = tuple[int, ...]


def points_for(
    scale: Sequence[int], place: int, *, is_champion: bool, is_solo: bool, is_top_gunner: bool
) -> int:
    if is_solo:
        return FOR_PLAYING
    scores_as = 1 if is_champion else max(place, 2)
    for_place = scale[scores_as - 1] if scores_as <= len(scale) else 0
    return FOR_PLAYING + for_place + FOR_TOP_GUNNER * is_top_gunner


@dataclass(frozen=True, slots=True)
class Score:
    """One player's result on one night. `key` is their folded name."""

    key: str
    name: str
    place: int
    points: int
    won: bool
    is_top_gunner: bool = False
    is_solo: bool = False


@dataclass(frozen=True, slots=True)
class Total:
    points: int = 0
    wins: int = 0
    played: int = 0
    finishes: Finishes = ()  # Empty in a season without countback.


def player_of(key: str, merges: Mapping[str, str]) -> str:
    """The key under which a name counts. `merges` maps each merged key to the one it went into."""
    while key in merges:
        key = merges[key]
    return key


def by_player(scores: Iterable[Score], merges: Mapping[str, str]) -> dict[str, Score]:
    """One night's scores, given best first.

    If two merged names both turn up on a later night, the player gets only the better result.
    """
    best: dict[str, Score] = {}
    for score in scores:
        best.setdefault(player_of(score.key, merges), score)
    return best


@dataclass(slots=True)
class _Account:
    adjusted: int = 0
    wins: int = 0
    points: list[int] = field(default_factory=list)  # Of each night.
    finishes: list[int] = field(default_factory=list)


class Tally:
    """Adds up a season night by night, so that its totals can be read before and after one.

    Only a player's `best_nights` give points. Wins and finishes come from all their nights.
    """

    def __init__(
        self, adjustments: Iterable[tuple[str, int]], *, best_nights: int | None, countback: bool
    ) -> None:
        self._best_nights, self._countback = best_nights, countback
        self._accounts: dict[str, _Account] = defaultdict(_Account)
        for player, points in adjustments:
            self._accounts[player].adjusted += points

    def add(self, night: Mapping[str, Score]) -> None:
        for player, score in night.items():
            account = self._accounts[player]
            account.points.append(score.points)
            if score.won:
                account.wins += 1
            elif not score.is_solo:
                # As for points, a first place without a champion is a second.
                account.finishes.append(2 if score.place == 1 else score.place)

    def totals(self) -> dict[str, Total]:
        return {
            player: Total(
                points=each.adjusted + sum(sorted(each.points, reverse=True)[: self._best_nights]),
                wins=each.wins,
                played=len(each.points),
                finishes=tuple(sorted(each.finishes)) if self._countback else (),
            )
            for player, each in self._accounts.items()
        }
