"""The big screen's wall of names."""

from dataclasses import dataclass

from calls.domain.position import Position

# How many names each of the style sheet's layouts holds. More cannot be read across a hall.
_SIZES = (6, 16, 30, 52, 80, 120)
MOST_NAMES = _SIZES[-1]
# When not everybody afloat fits, a few names in large letters are better than many in small ones.
_SAMPLE = 52
_ROOM_FOR_THE_SUNK = 12


@dataclass(frozen=True)
class Tile:
    name: str
    state: str  # "afloat", "last-life", "just-out", "out" or "disqualified"
    lives: int | None  # None in the official game, where they are secret (R15).


@dataclass(frozen=True)
class Wall:
    tiles: list[Tile]
    more_afloat: int  # Those for whom there is no room.

    @property
    def size(self) -> int:
        return _size_for(len(self.tiles))


def wall_of(position: Position) -> Wall:
    """In alphabetical order, so that a name keeps its spot while the whole roster fits.

    A larger roster shows those afloat with the most lives, and those who went out last. Its names
    grow as the field narrows.
    """
    lives, names, active = position.public_lives, position.roster.names, set(position.active)
    leaders = sorted(position.active, key=lambda entry: -lives.get(entry, 0))
    gone = [*position.results.latest_eliminated(position.out_of_play), *position.out_of_play]
    just_out = set(position.results.eliminated_by(len(position.history), position.out_of_play))

    def tile(entry: int) -> Tile:
        if entry in position.out_of_play:
            return Tile(names[entry], "disqualified", None)
        if entry not in active:
            return Tile(names[entry], "just-out" if entry in just_out else "out", None)
        is_last_life = lives.get(entry) == 1 < position.format.lives
        return Tile(names[entry], "last-life" if is_last_life else "afloat", lives.get(entry))

    room_afloat, room_gone = _room_for(len(leaders), len(gone))
    shown = [*leaders[:room_afloat], *gone[:room_gone]]
    shown.sort(key=lambda entry: names[entry].casefold())
    return Wall([tile(entry) for entry in shown], len(leaders) - room_afloat)


def _room_for(afloat: int, gone: int) -> tuple[int, int]:
    """How many of each the wall shows."""
    if afloat + gone <= MOST_NAMES:
        return afloat, gone
    sunk = min(gone, _ROOM_FOR_THE_SUNK)
    if afloat > MOST_NAMES:
        return _SAMPLE - sunk, sunk
    return afloat, _size_for(afloat + sunk) - afloat


def _size_for(names: int) -> int:
    return next((size for size in _SIZES if names <= size), MOST_NAMES)
