"""Who counts as having resigned or been disqualified when a round is played (S6, S10)."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

# A player, and "resigned", "disqualified" or "reinstated".
Change = tuple[int, str]


class Playing(NamedTuple):
    """One publication of a round. Its moments are counts of the status changes made by then."""

    number: int
    published_after: int
    undone_after: int | None
    # False for a round's first publication, and for every one that release 1.0.0 made. Those go
    # by who is out of play at that moment.
    keeps_departures: bool


def out_of_play(changes: Iterable[Change]) -> dict[int, str]:
    """The players whom these changes leave resigned or disqualified, with which of the two."""
    return {player: kind for player, kind in dict(changes).items() if kind != "reinstated"}


def departures(playings: Iterable[Playing], changes: Sequence[Change]) -> list[frozenset[int]]:
    """For each publication in order, undone ones included, the players that it left out.

    A round that is published again keeps the players that it had before. Only a disqualification
    or a reinstatement made after its undo changes that, since those are the moderator's
    corrections.
    """
    latest: dict[int, tuple[Playing, frozenset[int]]] = {}
    found = []
    for playing in playings:
        if playing.keeps_departures and playing.number in latest:
            undone, departed = latest[playing.number]
            departed = _corrected(departed, changes[undone.undone_after : playing.published_after])
            if playing.number - 1 in latest:
                # Nobody who was left out of the round before can come back.
                departed |= latest[playing.number - 1][1]
        else:
            departed = frozenset(out_of_play(changes[: playing.published_after]))
        latest[playing.number] = (playing, departed)
        found.append(departed)
    return found


def _corrected(departed: frozenset[int], since_undo: Iterable[Change]) -> frozenset[int]:
    for player, kind in since_undo:
        if kind == "disqualified":
            departed |= {player}
        elif kind == "reinstated":
            departed -= {player}
    return departed
