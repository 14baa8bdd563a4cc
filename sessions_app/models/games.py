"""The plain facts about each game. A game's app registers its own when Django starts."""

from dataclasses import dataclass

from django_stubs_ext import StrOrPromise


@dataclass(frozen=True, kw_only=True)
class Game:
    mode: str
    label: StrOrPromise
    summary: StrOrPromise
    host_noun: StrOrPromise
    pause_label: StrOrPromise
    resume_label: StrOrPromise
    min_players: int
    max_players: int
    practice_players: int
    # Whether players have a Fleet Seed, and so a fleet that can be sealed until the lock.
    has_seeds: bool = False
    # If true, every player has a private link that works until it is replaced. If false, only
    # players whom a host added have one, and it works once.
    has_lasting_links: bool = False
    allows_resigning: bool = False
    hosts_may_play: bool = True


_games: dict[str, Game] = {}


def register(game: Game) -> None:
    _games[game.mode] = game


def get(mode: str) -> Game:
    return _games[mode]


def registered() -> list[Game]:
    return list(_games.values())
