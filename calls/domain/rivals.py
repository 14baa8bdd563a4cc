"""Who is left: a few names in the feed, all of them on a page, and the big screen's wall."""

from dataclasses import dataclass

from django.utils.text import Truncator

from calls.domain.position import Position

# Two rows of names fit under a phone's board. Of a crowd, any names are a mere sample, and one
# row leaves the feed room for its larger figures.
_NAMES_IN_A_ROW = 4
_CROWD = 30
_LETTERS_IN_FEED = 12
# How many names each of the style sheet's layouts holds. More cannot be read across a hall.
_SIZES = (6, 16, 30, 52, 80, 120)
MOST_NAMES = _SIZES[-1]
# When not everybody afloat fits, a few names in large letters are better than many in small ones.
_SAMPLE = 52
_ROOM_FOR_THE_SUNK = 12


@dataclass(frozen=True)
class Rival:
    seed: int
    name: str
    lives: int | None  # None in the official game, where they are secret (R15).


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


def afloat(position: Position) -> list[Rival]:
    """Those with the most lives first, and then by name."""
    return [rival_of(position, entry_id) for entry_id in _leaders(position)]


def rival_of(position: Position, entry_id: int) -> Rival:
    """A fleet that is out or disqualified has no lives, in any format."""
    lives = position.public_lives.get(entry_id)
    if entry_id in position.out_of_play or position.results.sunk_at(entry_id):
        lives = 0
    return Rival(position.roster.seeds[entry_id], position.roster.names[entry_id], lives)


def for_feed(position: Position, rows: int = 2) -> list[tuple[int, str, int | None]]:
    """The leaders and, if there is room, those who went out last.

    They are in the order of joining, so that a name keeps its spot while the whole roster fits.
    """
    most = _NAMES_IN_A_ROW * (1 if len(position.active) > _CROWD else rows)
    shown = _leaders(position)[:most]
    if room := most - len(shown):
        shown += position.results.latest_eliminated(position.out_of_play)[:room]
    rivals = (rival_of(position, entry_id) for entry_id in sorted(shown))
    return [(r.seed, Truncator(r.name).chars(_LETTERS_IN_FEED), r.lives) for r in rivals]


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


def _leaders(position: Position) -> list[int]:
    active, lives = set(position.active), position.public_lives
    by_name = [entry_id for entry_id in position.roster.ids_by_name if entry_id in active]
    return sorted(by_name, key=lives.__getitem__, reverse=True) if lives else by_name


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
