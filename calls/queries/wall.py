"""What the big screen shows: the wall of names, and the podium."""

from dataclasses import dataclass
from itertools import groupby

from calls.queries.position import Position
from sessions_app.queries.nights import NightResult

# More names than this cannot be read from the back of a hall.
MOST_NAMES = 120
_PODIUM_STEPS = 3


@dataclass(frozen=True)
class Tile:
    name: str
    state: str  # "afloat", "last-life", "just-out" or "out"
    lives: int | None  # None in the official game, where they are secret (R15).


@dataclass(frozen=True)
class Wall:
    tiles: list[Tile]
    more_afloat: int  # Those for whom there is no room.


@dataclass(frozen=True)
class Step:
    place: int
    names: list[str]


def wall_of(play: Position) -> Wall:
    """In alphabetical order, so that a name keeps its spot while the whole roster fits.

    A larger roster shows those afloat with the most lives, and then those who went out last.
    """
    lives, names, active = play.public_lives, play.roster.names, set(play.active)
    leaders = sorted(play.active, key=lambda entry: -lives.get(entry, 0))
    gone = [*play.results.latest_eliminated(play.out_of_play), *play.out_of_play]
    just_out = set(play.results.eliminated_by(len(play.history), play.out_of_play))

    def tile(entry: int) -> Tile:
        if entry not in active:
            return Tile(names[entry], "just-out" if entry in just_out else "out", None)
        is_last_life = lives.get(entry) == 1 < play.format.lives
        return Tile(names[entry], "last-life" if is_last_life else "afloat", lives.get(entry))

    shown = sorted([*leaders, *gone][:MOST_NAMES], key=lambda entry: names[entry].casefold())
    return Wall([tile(entry) for entry in shown], max(0, len(active) - MOST_NAMES))


def podium_of(night: NightResult) -> list[Step]:
    """Everybody in the first three places. A tie shares a step."""
    placed = [(p.place, p.name) for p in night.players if p.place and p.place <= _PODIUM_STEPS]
    return [
        Step(place, [name for _, name in tied])
        for place, tied in groupby(placed, key=lambda pair: pair[0])
    ]
