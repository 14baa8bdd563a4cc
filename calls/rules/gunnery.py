"""When the players fire: whose shot is next, and what it scores (R23). Players are numbers here."""

import hmac
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import islice
from typing import NamedTuple, TypeVar

from fleets.coordinates import Coordinate
from fleets.stream import byte_stream

MOST_PLAYERS = 500
FOR_A_HIT = 100
FOR_AN_ELIMINATION = 200

T = TypeVar("T")


class Shot(NamedTuple):
    cell: Coordinate
    # All who aimed at the cell, the gunner first. With no aim at all, the cell was drawn.
    credited: tuple[int, ...] = ()


class Chance:
    """Choices that nobody can foresee without the secret game key. They differ for each call."""

    def __init__(self, game_key: bytes, purpose: str, called: Sequence[Coordinate] = ()) -> None:
        message = f"{purpose}:{' '.join(map(str, called))}"
        self._bytes = byte_stream(hmac.digest(game_key, message.encode(), "sha256"))

    def choice(self, options: Sequence[T]) -> T:
        # From a number of 64 bits, the remainder favours no option measurably.
        return options[int.from_bytes(islice(self._bytes, 8)) % len(options)]


def draw_lot(aims: Mapping[int, Coordinate], gunners: Iterable[int], chance: Chance) -> Shot:
    """`aims` is not empty, and `gunners` are those of the calls so far, in order."""
    waiting = aims.keys() - _had_a_turn(gunners)
    gunner = chance.choice(sorted(waiting or aims))
    others = {player for player, cell in aims.items() if cell == aims[gunner]} - {gunner}
    return Shot(aims[gunner], (gunner, *sorted(others)))


def points_for(credited: Collection[int], hit: Iterable[int], out: Iterable[int]) -> dict[int, int]:
    """What each credited player scores for a call that hit and eliminated these active fleets."""
    worth = dict.fromkeys(hit, FOR_A_HIT) | dict.fromkeys(out, FOR_A_HIT + FOR_AN_ELIMINATION)
    total = sum(worth.values())
    return {player: (total - worth.get(player, 0)) // len(credited) for player in credited}


def ranked(scores: Mapping[int, int], disqualified: Collection[int]) -> list[int]:
    """Those who have scored and are not disqualified, the best first."""
    scorers = (player for player, score in scores.items() if score and player not in disqualified)
    return sorted(scorers, key=lambda player: (-scores[player], player))


def top_gunners(scores: Mapping[int, int], disqualified: Collection[int]) -> list[int]:
    best_first = ranked(scores, disqualified)
    return [player for player in best_first if scores[player] == scores[best_first[0]]]


def _had_a_turn(gunners: Iterable[int]) -> set[int]:
    """In the present round. Nobody fires twice in one, so a second turn marks a new round."""
    this_round: set[int] = set()
    for gunner in gunners:
        if gunner in this_round:
            this_round.clear()
        this_round.add(gunner)
    return this_round
