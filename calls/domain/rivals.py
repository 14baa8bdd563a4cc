"""Who is left, as players see it: a few names in the feed, and all of them on a page."""

from dataclasses import dataclass

from django.utils.text import Truncator

from calls.domain.position import Position

# Two rows of names fit under a phone's board. Of a crowd, any names are a mere sample, and one
# row leaves the feed room for its larger figures.
_NAMES_IN_A_ROW = 4
_CROWD = 30
_LETTERS_IN_FEED = 12


@dataclass(frozen=True)
class Rival:
    seed: int
    name: str
    lives: int | None  # None in the official game, where they are secret (R15).


def afloat(position: Position) -> list[Rival]:
    """Those with the most lives first, and then by name."""
    return [rival_of(position, entry_id) for entry_id in _leaders(position)]


def rival_of(position: Position, entry_id: int) -> Rival:
    """A fleet that is out or disqualified has no lives, in any format."""
    lives = position.public_lives.get(entry_id)
    if entry_id in position.out_of_play or position.results.sunk_at(entry_id):
        lives = 0
    return Rival(position.roster.seeds[entry_id], position.roster.names[entry_id], lives)


def for_feed(position: Position) -> list[tuple[int, str, int | None]]:
    """The leaders and, if there is room, those who went out last.

    They are in the order of joining, so that a name keeps its spot while the whole roster fits.
    """
    most = _NAMES_IN_A_ROW * (1 if len(position.active) > _CROWD else 2)
    shown = _leaders(position)[:most]
    if room := most - len(shown):
        shown += position.results.latest_eliminated(position.out_of_play)[:room]
    rivals = (rival_of(position, entry_id) for entry_id in sorted(shown))
    return [(r.seed, Truncator(r.name).chars(_LETTERS_IN_FEED), r.lives) for r in rivals]


def _leaders(position: Position) -> list[int]:
    active, lives = set(position.active), position.public_lives
    by_name = [entry_id for entry_id in position.roster.ids_by_name if entry_id in active]
    return sorted(by_name, key=lives.__getitem__, reverse=True) if lives else by_name
