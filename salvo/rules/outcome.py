"""How a game ends (S6), judged afresh from the present position alone (R13)."""

from dataclasses import dataclass
from enum import StrEnum

from salvo.rules.game import Game

QUIET_ROUNDS_FOR_DRAW = 5


class Ending(StrEnum):
    WINNER = "winner"
    DRAW = "draw"
    NO_WINNER = "no_winner"


@dataclass(frozen=True)
class Verdict:
    """`players` holds the winner, or those who share a draw."""

    kind: Ending
    players: tuple[int, ...] = ()

    @property
    def winner(self) -> int | None:
        return self.players[0] if self.kind is Ending.WINNER else None

    @property
    def drawn(self) -> tuple[int, ...]:
        return self.players if self.kind is Ending.DRAW else ()


def may_declare_draw(game: Game) -> bool:
    return len(game.active) >= 2 and game.quiet_rounds >= QUIET_ROUNDS_FOR_DRAW


def judge(game: Game, *, draw_declared: bool = False) -> Verdict | None:
    """The outcome, or None while play goes on."""
    active = game.active
    if len(active) == 1:
        return Verdict(Ending.WINNER, active)
    if active:
        return Verdict(Ending.DRAW, active) if draw_declared else None
    last_down = _down_together(game)
    # Nobody is left. It is a draw only if two or more who sank in the last wave have not since
    # resigned or been disqualified. One alone does not become the winner.
    return Verdict(Ending.DRAW, last_down) if len(last_down) >= 2 else Verdict(Ending.NO_WINNER)


def _down_together(game: Game) -> tuple[int, ...]:
    if not game.rounds or game.rounds[-1].survivors:
        return ()
    final_wave = game.rounds[-1].waves[-1]
    return tuple(player for player in final_wave.eliminated if player not in game.departed)
