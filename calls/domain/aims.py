"""Players' private aims, and the lot that makes one of them the next call (R23).

An aim is no event and is in no log: the only trace of it is its row, which the close erases. An
aim is spent once its cell has been called, even if that call is undone.
"""

from dataclasses import dataclass

from django.db import connection
from django.utils import timezone
from django.utils.translation import gettext as _

from calls.domain.position import Position, shared_position
from calls.domain.roster import locked_roster
from calls.models import Aim
from calls.rules.calls import CELL_NAMED, draw_at_random
from calls.rules.formats import Format
from calls.rules.gunnery import Chance, Shot, draw_lot
from calls.rules.hunting import Hunt
from common.errors import Refused
from fleets.coordinates import Coordinate, CoordinateError, parse_coordinate
from sessions_app.domain.change import changing, wake_dashboards
from sessions_app.domain.grid import coordinate_refusal
from sessions_app.models import Entry, Session

# In SQL, since every aim reads it while it holds the game's lock.
_HELD = """
    SELECT CASE WHEN EXISTS (
      SELECT 1 FROM calls_call WHERE session_id = aim.session_id AND coordinate = aim.cell
    ) THEN '' ELSE cell END, "order"
    FROM calls_aim aim WHERE entry_id = %s
"""


class AtOwnShip(Refused):
    """The same aim is taken once the player has confirmed it."""


@dataclass(frozen=True)
class HeldAim:
    cell: str = ""  # Empty if the player has none.
    order: int = 0


def aim_of(entry: Entry) -> HeldAim:
    """For that player's eyes alone."""
    with connection.cursor() as cursor:
        cursor.execute(_HELD, [entry.pk])
        return HeldAim(*cursor.fetchone() or ())


def set_aim(
    session: Session, entry: Entry, text: str, *, order: int | None = None, own_ship: bool = False
) -> HeldAim:
    """Aim at the cell in `text`, or drop the aim if that is empty. Returns the aim that stands.

    A request whose `order` is no higher than the last one's is a late copy, and changes nothing.
    Without an `order`, it comes after all so far. `own_ship` confirms an aim at one's own ship.
    """
    cell = _read_cell(text)
    locked_roster(session)
    with changing(session, few_rows=True) as session:
        _require_firing(session)
        held = aim_of(entry)
        if order is None:
            order = max(held.order + 1, int(timezone.now().timestamp() * 1000))
        if order <= held.order:
            return held
        if cell:
            _check_aim(shared_position(session), entry, cell, own_ship)
        aim = HeldAim(str(cell or ""), order)
        Aim(session=session, entry=entry, **vars(aim)).save(force_insert=not held.order)
        if bool(aim.cell) != bool(held.cell):
            wake_dashboards(session)
        return aim


def count_aims(position: Position) -> int:
    """All that hosts may know of the aims."""
    return len(_aims_of_players(position)) + len(_computers_in_play(position))


def next_shot(position: Position) -> Shot:
    """The caller has locked the session."""
    key, history = bytes(position.session.game_key), position.history
    if history.withdrawn:
        again = history.withdrawn[0]
        return Shot(again.coordinate, again.credited)
    if not (aims := _aims_of_players(position) | _aims_of_computers(position)):
        return Shot(draw_at_random(key, history.called))
    gunners = (call.gunner for call in history.calls if call.gunner)
    return draw_lot(aims, gunners, Chance(key, "lot", history.called))


def drop_aims_of_disqualified(position: Position) -> None:
    position.session.aims.filter(entry__in=position.history.disqualified).update(cell="")


def erase_aims(session: Session) -> None:
    session.aims.all().delete()


def _read_cell(text: str) -> Coordinate | None:
    try:
        return parse_coordinate(text) if text.strip() else None
    except CoordinateError as error:
        raise Refused(coordinate_refusal(error)) from None


def _require_firing(session: Session) -> None:
    if not Format.of(session.options).fire:
        raise Refused(_("Players do not fire in this game, so there is nothing to aim."))
    if not session.is_locked:
        raise Refused(_("You can aim once the roster is locked."))


def _check_aim(position: Position, entry: Entry, cell: Coordinate, own_ship: bool) -> None:
    if entry.pk in position.history.disqualified:
        raise Refused(_("You are disqualified, so you cannot aim."))
    if number := _ever_called(position).get(cell):
        words = _("%(cell)s has been called: it is call %(number)s. Aim at another cell.")
        raise Refused(words % {"cell": cell, "number": number})
    if not own_ship and cell in position.roster.index.cells_of(entry.pk):
        raise AtOwnShip(_("One of your own ships lies on %(cell)s.") % {"cell": cell})


def _ever_called(position: Position) -> dict[Coordinate, int]:
    """Each cell with its call's number. An undone call counts, since it will be made again."""
    history = position.history
    return {call.coordinate: call.number for call in (*history.calls, *history.withdrawn)}


def _aims_of_players(position: Position) -> dict[int, Coordinate]:
    spent = _ever_called(position)
    aims = ((entry, CELL_NAMED[cell]) for entry, cell in position.last_aims.items() if cell)
    return {entry: cell for entry, cell in aims if cell not in spent}


def _computers_in_play(position: Position) -> list[int]:
    return [pk for pk in position.roster.computers if pk not in position.out_of_play]


def _aims_of_computers(position: Position) -> dict[int, Coordinate]:
    """They aim afresh as each call is made, so their aims need no rows."""
    if not (computers := _computers_in_play(position)):
        return {}
    called, results = position.history.called, position.results
    hits = {pk: [called[n - 1] for n in results.hits_on(pk)] for pk in position.active}
    hunt, own = Hunt(called, hits), position.roster.index.cells_of
    chance = Chance(bytes(position.session.game_key), "computers", called)
    return {pk: hunt.aim(pk, own(pk), chance) for pk in computers}
