"""Saving orders, from a player or through the moderator (S4, S10)."""

from collections.abc import Mapping, Sequence

from accounts.models import User
from common.errors import Refused
from fleets.coordinates import Coordinate, CoordinateError
from salvo.models import Action, Orders, Round
from salvo.queries.position import Position
from salvo.rules import IllegalOrders, check_orders
from salvo.rules.pasted_orders import read_shots
from salvo.services.deadlines import resolve_if_all_in
from salvo.services.rounds import state_in_play
from sessions_app.models import Entry, Session
from sessions_app.queries.statuses import ACTIVE
from sessions_app.services.change import changing, log, raise_revision


def save_orders(
    session: Session, entry: Entry, message: str, round_number: int | None = None
) -> Orders:
    """A player's own orders. `round_number` is the round that their page was showing."""
    with changing(session) as session:
        if not session.is_locked:
            raise Refused("The game has not started, so there is no round to give orders for.")
        state, current = state_in_play(session)
        player = state.numbers[entry.pk]
        _require_active(state, player)
        _require_open(state, current, round_number)
        try:
            cells = read_shots(message, allowed=current.shots, size=state.game.ocean.size)
        except (CoordinateError, IllegalOrders) as error:
            raise Refused(str(error)) from None
        saved = _add(state, current, player, cells, Orders.Source.PLAYER, by=None)
        resolve_if_all_in(session)
        return saved


def enter_orders(
    session: Session, by: User, orders: Mapping[int, Sequence[Coordinate]], move: str = ""
) -> None:
    """Orders that players sent by message, by player number: all of them or none.

    The deadline does not stop a host. In an undone round these are corrections, and public.
    """
    with changing(session) as session:
        state, current = state_in_play(session, move)
        source = _hosts_source(state)
        changed = []
        for player, cells in orders.items():
            _require_active(state, player)
            try:
                check_orders(cells, allowed=current.shots, size=state.game.ocean.size)
            except IllegalOrders as error:
                raise Refused(f"{state.name(player)}: {error}") from None
            if _add(state, current, player, cells, source, by) != state.orders.get(player):
                changed.append(player)
        if changed:
            _log_entry(state, current, changed, by)
            resolve_if_all_in(session)


def withdraw_orders(session: Session, by: User, player: int, move: str = "") -> None:
    """Take back orders that a host entered, as for the wrong player. A player's own stay."""
    with changing(session) as session:
        state, current = state_in_play(session, move)
        if player not in state.entered_by_host:
            raise Refused(f"{state.name(player)} has no orders that a host entered.")
        _add(state, current, player, (), _hosts_source(state), by)
        _log_entry(state, current, [player], by, verb="withdrawn")


def _hosts_source(state: Position) -> Orders.Source:
    return Orders.Source.CORRECTION if state.is_frozen else Orders.Source.MODERATOR


def _add(
    state: Position,
    current: Round,
    player: int,
    cells: Sequence[Coordinate],
    source: Orders.Source,
    by: User | None,
) -> Orders:
    standing = state.orders.get(player)
    if standing and standing.cells == tuple(cells):
        return standing
    return state.session.orders.create(
        round=current,
        attempt=state.attempt,
        entry=state.entry(player),
        shots=" ".join(map(str, cells)),
        source=source,
        by=by,
    )


def _log_entry(
    state: Position, current: Round, players: Sequence[int], by: User, verb: str = "entered"
) -> None:
    session, names = state.session, ", ".join(state.named(players))
    if state.is_frozen:
        text = f"Orders for round {current.number} were corrected for: {names}."
        log(session, Action.ORDERS_CORRECTED, text, by)
        raise_revision(session)
    else:
        text = f"Orders for round {current.number} were {verb} for: {names}."
        log(session, Action.ORDERS_ENTERED, text, by, public=False)


def _require_active(state: Position, player: int) -> None:
    if (status := state.status(player)) != ACTIVE:
        raise Refused(f"{state.name(player)} is out of the game ({status}), so fires no shots.")


def _require_open(state: Position, current: Round, round_number: int | None) -> None:
    if round_number not in (None, current.number):
        raise Refused(
            f"Those orders were meant for round {round_number}, and it is now round "
            f"{current.number}. They were not saved."
        )
    if state.is_frozen:
        raise Refused(f"{current} was undone, so only the moderator can change its orders.")
    if state.deadline_has_passed:
        raise Refused(f"The deadline of round {current.number} has passed, so nothing was saved.")
