"""Saving orders, from a player or through the moderator (S4, S10, S11)."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from django.utils.translation import gettext as _

from accounts.models import User
from common.errors import Refused
from fleets.coordinates import Coordinate
from salvo.domain.deadlines import resolve_if_all_in
from salvo.domain.orders.allowed import (
    can_be_withdrawn,
    fault_ahead,
    fault_in,
    orders_ahead,
    restored_by_withdrawing,
    why_frozen,
    why_no_orders_ahead,
    why_not_firing,
    would_resolve,
)
from salvo.domain.position import Position, position_in_play
from salvo.models import Orders, Round, write_cells
from sessions_app.domain.change import changing, emit
from sessions_app.domain.events import Event
from sessions_app.models import Entry, Session


class WouldResolve(Refused):
    """These are the last orders that the round awaits, and their sender has not been told so."""

    def __init__(self, number: int) -> None:
        words = _("These are the last orders, so saving them publishes round %(round)s at once.")
        super().__init__(words % {"round": number})


@dataclass(frozen=True)
class OrdersSaved(Event):
    """A player's own orders. No event ever holds the shots that somebody ordered."""

    action = "orders_saved"
    is_public = wakes_phones = False

    round: int
    name: str

    def sentence(self) -> str:
        return _("%(name)s saved orders for round %(round)s.") % vars(self)


@dataclass(frozen=True)
class OrdersLeftAhead(Event):
    action = "orders_ahead"
    is_public = wakes_phones = False

    name: str

    def sentence(self) -> str:
        return _("%(name)s changed their orders for later rounds.") % vars(self)


@dataclass(frozen=True)
class OrdersEntered(Event):
    """It wakes every board, since naming the boards would tell everybody who has sent orders."""

    action = "orders_entered"
    is_public = False

    round: int
    names: list[str]
    withdrawn: bool

    def sentence(self) -> str:
        if self.withdrawn:
            words = _("Orders for round %(round)s were withdrawn for: %(names)s.")
        else:
            words = _("Orders for round %(round)s were entered for: %(names)s.")
        return words % {"round": self.round, "names": ", ".join(self.names)}


@dataclass(frozen=True)
class OrdersCorrected(Event):
    action = "orders_corrected"

    round: int
    names: list[str]

    def sentence(self) -> str:
        words = _("Orders for round %(round)s were corrected for: %(names)s.")
        return words % {"round": self.round, "names": ", ".join(self.names)}


def save_orders(
    session: Session,
    entry: Entry,
    cells: Sequence[Coordinate],
    round_number: int,
    *,
    may_resolve: bool = True,
) -> Orders:
    """A player's own orders. `round_number` is the round that their page was showing."""
    with changing(session) as session:
        position = position_once_started(session)
        player = position.numbers[entry.pk]
        if repeated := _already_fired(position, player, cells, round_number):
            return repeated
        current = require_open_round(position, player, round_number)
        _refuse(fault_in(position, cells, current.shots))
        # In a try-out every round resolves so, and there is nobody to wait for.
        if would_resolve(position, [player]) and not (may_resolve or session.is_tryout):
            raise WouldResolve(current.number)
        saved = position.orders.get(player)
        if not (saved and saved.cells == tuple(cells) and saved.source == Orders.Source.PLAYER):
            saved = _add(position, player, cells, Orders.Source.PLAYER, by=None)
            # If the player has another device, its board must not go on showing the old orders.
            emit(session, OrdersSaved(current.number, entry.name), everyone=entry.device_count > 1)
        resolve_if_all_in(session)
        return saved


def enter_orders(
    session: Session,
    by: User,
    orders: Mapping[int, Sequence[Coordinate]],
    move: str = "",
    *,
    may_resolve: bool = True,
    seen: Mapping[int, Orders] | None = None,
) -> bool:
    """Orders that players sent by message, by player number: all of them or none.

    The deadline does not stop a host. In an undone round these are corrections, and public.
    `seen` holds the saved orders that the host knew of, and no others are replaced.
    Returns whether they made the round resolve.
    """
    with changing(session) as session:
        position, current = position_in_play(session, move)
        for player, cells in orders.items():
            _refuse(why_not_firing(position, player))
            if seen is not None and seen.get(player) != position.orders.get(player):
                words = _("The orders of %(name)s have just changed, so nothing was saved.")
                raise Refused(words % {"name": position.name(player)})
            if fault := fault_in(position, cells, current.shots):
                raise Refused(f"{position.name(player)}: {fault}")
        if would_resolve(position, orders) and not may_resolve:
            raise WouldResolve(current.number)
        changed = [
            player for player, cells in orders.items() if _changes_anything(position, player, cells)
        ]
        for player in changed:
            _add(position, player, orders[player], _hosts_source(position), by)
        if changed:
            _tell_of_entry(position, changed, by, withdrawn=False)
        resolve_if_all_in(session)
        return current.publications.filter(retraction=None).exists()


def withdraw_orders(session: Session, by: User, player: int, move: str = "") -> None:
    """Take back orders that a host entered, and bring back those that they replaced."""
    with changing(session) as session:
        position, current = position_in_play(session, move)
        if not can_be_withdrawn(position, player):
            words = _("%(name)s has no orders that a host entered.")
            raise Refused(words % {"name": position.name(player)})
        below = restored_by_withdrawing(position, player)
        cells = below.cells[: current.shots] if below else ()
        source = below.source if below and not position.is_frozen else _hosts_source(position)
        _add(position, player, cells, source, by, is_withdrawal=True)
        _tell_of_entry(position, [player], by, withdrawn=True)


def leave_orders_ahead(
    session: Session, entry: Entry, orders: Mapping[int, Sequence[Coordinate]]
) -> None:
    """Save orders for later rounds, by round number. An empty list cancels that round's."""
    with changing(session) as session:
        position = position_in_play(session)[0]
        player = position.numbers[entry.pk]
        _refuse(why_no_orders_ahead(position, player))
        left = orders_ahead(position, player)
        for number, cells in orders.items():
            if number not in left:
                words = _("Orders ahead are now for rounds %(first)s to %(last)s. None were saved.")
                raise Refused(words % {"first": min(left), "last": max(left)})
            _refuse(fault_ahead(position, cells))
        changed = [number for number, cells in orders.items() if tuple(cells) != left[number]]
        for number in changed:
            shots = write_cells(orders[number])
            session.orders_ahead.create(entry=entry, round_number=number, shots=shots)
        if changed:
            emit(session, OrdersLeftAhead(entry.name), everyone=entry.device_count > 1)


def position_once_started(session: Session) -> Position:
    if not session.is_locked:
        raise Refused(_("The game has not started, so there is no round to give orders for."))
    return Position.of(session)


def require_open_round(position: Position, player: int, round_number: int) -> Round:
    """The round for which this player may send their own orders now."""
    current = position.round
    if current is None:
        raise Refused(_("The game is over."))
    _refuse(why_not_firing(position, player))
    if round_number != current.number:
        words = _(
            "Those orders were meant for round %(meant)s, and it is now round %(round)s. They "
            "were not saved."
        )
        raise Refused(words % {"meant": round_number, "round": current.number})
    _refuse(why_frozen(position))
    if position.deadline_has_passed:
        words = _("The deadline of round %(round)s has passed, so nothing was saved.")
        raise Refused(words % {"round": current.number})
    return current


def _already_fired(
    position: Position, player: int, cells: Sequence[Coordinate], round_number: int
) -> Orders | None:
    """The same orders, if they were sent twice and the round was published in between."""
    if not position.publications or round_number != len(position.publications):
        return None
    fired = position.publications[-1].round.orders.filter(entry=position.entry(player)).last()
    is_same = fired and fired.source == Orders.Source.PLAYER and fired.cells == tuple(cells)
    return fired if is_same else None


def _refuse(reason: str) -> None:
    if reason:
        raise Refused(reason)


def _changes_anything(position: Position, player: int, cells: Sequence[Coordinate]) -> bool:
    """Whether saving these cells changes anything.

    It does even if they equal orders left ahead, since only orders that were sent let a round
    resolve early.
    """
    saved = position.orders.get(player)
    if saved is None or saved.cells != tuple(cells):
        return True
    return saved.source == Orders.Source.AHEAD and not position.is_frozen


def _hosts_source(position: Position) -> str:
    return Orders.Source.CORRECTION if position.is_frozen else Orders.Source.MODERATOR


def _add(
    position: Position,
    player: int,
    cells: Sequence[Coordinate],
    source: str,
    by: User | None,
    *,
    is_withdrawal: bool = False,
) -> Orders:
    assert position.round is not None
    return position.session.orders.create(
        round=position.round,
        attempt=position.attempt,
        entry=position.entry(player),
        shots=write_cells(cells),
        source=source,
        is_withdrawal=is_withdrawal,
        by=by,
    )


def _tell_of_entry(
    position: Position, players: Collection[int], by: User, *, withdrawn: bool
) -> None:
    number, names = position.round_number, position.named(players)
    correction, entry = OrdersCorrected(number, names), OrdersEntered(number, names, withdrawn)
    emit(position.session, correction if position.is_frozen else entry, by)
