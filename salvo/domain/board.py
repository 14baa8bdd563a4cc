"""What one player may know beyond the public results: their ships, their orders, their place."""

from dataclasses import dataclass

from django.utils.translation import gettext as _

from salvo.domain.orders.allowed import orders_ahead, warnings_ahead
from salvo.domain.position import Position
from salvo.models import Orders
from salvo.rules.orders import list_cells


@dataclass(frozen=True)
class OwnShip:
    cells: list[tuple[str, bool]]  # Each with whether it has been hit.
    hits: int
    sunk: bool

    @property
    def listed(self) -> str:
        return ", ".join(cell for cell, _is_hit in self.cells)


@dataclass(frozen=True)
class LeftAhead:
    round: int
    shots: str
    warnings: list[str]


@dataclass(frozen=True)
class PastOrders:
    round: int
    shots: list[tuple[str, str]]  # Each cell with "hit", "miss" or "not-fired".
    random: bool
    note: str


def own_ships(position: Position, player: int) -> list[OwnShip]:
    game = position.game
    return [
        OwnShip(
            [(str(cell), cell in game.damage) for cell in ship.cells],
            len(game.damage.intersection(ship.cells)),
            game.is_sunk(ship),
        )
        for ship in game.ocean.ships_of(player)
    ]


def left_ahead_by(position: Position, player: int) -> list[LeftAhead]:
    return [
        LeftAhead(number, list_cells(cells), warnings_ahead(position, player, cells))
        for number, cells in orders_ahead(position, player).items()
    ]


def past_orders(position: Position, player: int) -> list[PastOrders]:
    """The latest round first."""
    sources = dict(position.entry(player).orders.values_list("round__number", "source"))
    past = []
    for result in reversed(position.game.rounds):
        if volley := result.volleys.get(player):
            fates = ["hit" if shot.struck else "miss" for shot in result.fired_by(player)]
            fates += ["not-fired"] * (len(volley.cells) - len(fates))
            note = _("Random: deadline missed") if volley.random else _note(sources[result.number])
            shots = list(zip(map(str, volley.cells), fates, strict=True))
            past.append(PastOrders(result.number, shots, volley.random, note))
    return past


def _note(source: str) -> str:
    return "" if source == Orders.Source.PLAYER else str(Orders.Source(source).label)
