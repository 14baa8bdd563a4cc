"""Questions about the orders of the round that is being played, and the words for the answers."""

from collections.abc import Collection, Sequence

from django.utils.translation import gettext as _

from fleets.coordinates import Coordinate
from salvo.domain.position import Position
from salvo.models import Orders
from salvo.rules.options import ROUNDS_AHEAD, Resolves
from salvo.rules.orders import MAX_SHOTS, Fault, IllegalOrders, check_orders, list_cells
from sessions_app.domain.outcomes import ELIMINATED


def fault_in(position: Position, cells: Sequence[Coordinate], allowed: int) -> str:
    """Why these cells cannot be a round's orders. Empty if they can."""
    size = position.game.ocean.size
    try:
        check_orders(cells, allowed=allowed, size=size)
    except IllegalOrders as error:
        return {
            Fault.NO_SHOTS: _("Orders need at least one shot."),
            Fault.TOO_MANY: _("That is %(count)s shots, and this round allows %(allowed)s."),
            Fault.OFF_THE_GRID: _("%(cell)s is off the %(size)s by %(size)s grid."),
            Fault.NAMED_TWICE: _("%(cell)s is named twice, and each shot needs its own cell."),
        }[error.fault] % {"count": len(cells), "allowed": allowed, "cell": error.cell, "size": size}
    return ""


def why_not_firing(position: Position, player: int) -> str:
    """Why this player can have no orders in this round. Empty if they can."""
    if player in position.playing.active:
        return ""
    return {
        ELIMINATED: _("%(name)s is out of the game (eliminated), so fires no shots."),
        "resigned": _("%(name)s is out of the game (resigned), so fires no shots."),
        "disqualified": _("%(name)s is out of the game (disqualified), so fires no shots."),
    }[position.status(player)] % {"name": position.name(player)}


def is_in_play(position: Position, player: int) -> bool:
    return position.round is not None and player in position.game.active


def may_order(position: Position, player: int) -> bool:
    """Whether the player may send their own orders for this round now."""
    return is_in_play(position, player) and not (position.is_frozen or position.deadline_has_passed)


def shots_allowed(position: Position) -> int:
    """In this round. With no round open, the most that any round allows."""
    return position.round.shots if position.round else MAX_SHOTS


def is_ready_to_publish(position: Position) -> bool:
    """Whether there is nothing more for the moderator to wait for."""
    has_time_left = not (
        position.deadline_has_passed or position.is_frozen or position.session.practice
    )
    return not (has_time_left and position.waiting_for)


def warnings_for(position: Position, player: int, cells: Sequence[Coordinate]) -> list[str]:
    """What is legal about these orders but probably not meant."""
    counts = {"count": len(cells), "allowed": shots_allowed(position)}
    warnings = warnings_ahead(position, player, cells)
    if len(cells) < counts["allowed"]:
        warnings.insert(0, _("Only %(count)s of %(allowed)s shots used.") % counts)
    return warnings


def warnings_ahead(position: Position, player: int, cells: Sequence[Coordinate]) -> list[str]:
    """A later round's number of shots is not known yet, so no order for it is short."""
    fired, own, warnings = position.game.fired, position.game.cells_of(player), []
    if used := list_cells(cell for cell in cells if cell in fired):
        warnings.append(_("Already fired on: %(cells)s.") % {"cells": used})
    if at_own := list_cells(cell for cell in cells if cell in own):
        warnings.append(_("Aimed at own ship: %(cells)s.") % {"cells": at_own})
    return warnings


def _layers_of(position: Position, player: int) -> list[Orders]:
    """A player's orders as a stack: the last count, and withdrawing brings back those before.

    A player's own orders replace all before them. A host's lie on top of the player's, and a
    correction on top of the orders with which the round was published.
    """
    layers: list[Orders] = []
    for row in position.saved:
        if row.entry_id != position.entry(player).pk:
            continue
        if not row.shots:
            layers = []
        elif row.is_withdrawal:
            layers = layers[:-1]
        elif not row.is_from_host:
            layers = [row]
        else:
            layers = [old for old in layers if not old.is_from_host or old.attempt < row.attempt]
            layers.append(row)
    return layers


def can_be_withdrawn(position: Position, player: int) -> bool:
    return player in position.orders and _layers_of(position, player)[-1].is_from_host


def restored_by_withdrawing(position: Position, player: int) -> Orders | None:
    layers = _layers_of(position, player)
    return layers[-2] if len(layers) > 1 else None


def awaited(position: Position) -> set[int]:
    """The players who keep a round from resolving early. Orders left ahead never hurry it (S11)."""
    return {*position.waiting_for, *with_orders_left_ahead(position)}


def with_orders_left_ahead(position: Position) -> list[int]:
    """The players whose orders for this round are still those that they left ahead."""
    return [player for player, row in position.orders.items() if row.source == Orders.Source.AHEAD]


def uses_orders_ahead(position: Position) -> bool:
    """Those that were left before a host switched the house rule off still count."""
    is_in_round = any(row.source == Orders.Source.AHEAD for row in position.saved)
    return position.options.orders_ahead or is_in_round


def is_running(position: Position) -> bool:
    """Whether the round could resolve by itself: it is not paused, and it was not undone."""
    return position.round is not None and not (position.session.is_paused or position.is_frozen)


def would_resolve(position: Position, players: Collection[int]) -> bool:
    """Whether the round would resolve at once, if it no longer had to wait for these players."""
    resolves_early = position.options.resolves is Resolves.ALL_IN
    return resolves_early and is_running(position) and awaited(position) <= set(players)


def orders_ahead(position: Position, player: int) -> dict[int, tuple[Coordinate, ...]]:
    """What a player has left for each round for which they may leave orders now."""
    numbers = range(position.round_number + 1, position.round_number + 1 + ROUNDS_AHEAD)
    rows = (row for row in position.left_ahead if row.entry_id == position.entry(player).pk)
    left = {row.round_number: row.cells for row in rows}
    return {number: left.get(number, ()) for number in numbers}


def fault_ahead(position: Position, cells: Sequence[Coordinate]) -> str:
    """A later round's number of shots is not known yet, so only the highest one is a limit."""
    if len(cells) > MAX_SHOTS:
        return _("No round has more than %(most)s shots.") % {"most": MAX_SHOTS}
    return fault_in(position, cells, MAX_SHOTS) if cells else ""


def why_frozen(position: Position) -> str:
    """Empty unless the round was undone."""
    words = _("Round %(round)s was undone, so only the moderator can change its orders.")
    return words % {"round": position.round_number} if position.is_frozen else ""


def why_no_orders_ahead(position: Position, player: int) -> str:
    """Empty if this player may leave orders for later rounds now."""
    if not position.options.orders_ahead:
        return _("This game does not take orders ahead.")
    if position.round is None:
        return _("The game is over.")
    return why_frozen(position) or why_not_firing(position, player)
