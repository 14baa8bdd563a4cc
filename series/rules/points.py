"""What a night is worth, and each player's total (R22)."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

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


def add_up(
    nights: Iterable[Mapping[str, Score]],
    adjustments: Iterable[tuple[str, int]],
    *,
    best_nights: int | None,
    countback: bool,
) -> dict[str, Total]:
    """Only a player's `best_nights` give points. Wins and finishes come from all their nights."""
    scores: dict[str, list[Score]] = defaultdict(list)
    for night in nights:
        for player, score in night.items():
            scores[player].append(score)
    adjusted = dict.fromkeys(scores, 0)
    for player, points in adjustments:
        adjusted[player] = adjusted.get(player, 0) + points
    return {
        player: Total(
            points=extra + sum(sorted([s.points for s in own], reverse=True)[:best_nights]),
            wins=sum([score.won for score in own]),
            played=len(own),
            finishes=_finishes(own) if countback else (),
        )
        for player, extra in adjusted.items()
        for own in [scores[player]]
    }


def _finishes(scores: Iterable[Score]) -> Finishes:
    """As for points, a first place without a champion is a second, and a solo game has none."""
    places = [score.place for score in scores if not (score.won or score.is_solo)]
    return tuple(sorted([2 if place == 1 else place for place in places]))
