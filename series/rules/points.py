"""What a night is worth, and the order of the table (R22)."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from sessions_app.rules.outcome import places_by

# Players read these numbers in templates/series/public.html and templates/sessions/rules.html.
FOR_PLAYING = 1
FOR_PLACE = {1: 10, 2: 6, 3: 4, 4: 3, 5: 2, 6: 1}


def points_for(place: int, *, is_champion: bool, is_solo: bool) -> int:
    if is_solo:
        return FOR_PLAYING
    scores_as = 1 if is_champion else max(place, 2)
    return FOR_PLAYING + FOR_PLACE.get(scores_as, 0)


@dataclass(frozen=True, slots=True)
class Score:
    """One player's result on one night. `key` is their folded name."""

    key: str
    name: str
    place: int
    points: int
    won: bool


@dataclass(slots=True)
class Total:
    points: int = 0
    wins: int = 0
    played: int = 0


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
    nights: Iterable[Mapping[str, Score]], adjustments: Iterable[tuple[str, int]]
) -> dict[str, Total]:
    totals: dict[str, Total] = {}
    for night in nights:
        for player, score in night.items():
            total = totals.get(player) or totals.setdefault(player, Total())
            total.points += score.points
            total.wins += score.won
            total.played += 1
    for player, points in adjustments:
        totals.setdefault(player, Total()).points += points
    return totals


def rank(totals: Mapping[str, Total]) -> dict[str, int]:
    """Places by points and then wins, the best first. Players level on both share a place."""
    return places_by({key: (totals[key].points, totals[key].wins) for key in sorted(totals)})
