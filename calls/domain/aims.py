"""Players' private aims, and the lot that makes one of them the next call (R23).

An aim is no event and is in no log: the only trace of it is its row, which the close erases.
"""

from dataclasses import dataclass

from django.utils import timezone
from django.utils.translation import gettext as _

from calls.domain.history import read_disqualified
from calls.domain.position import Position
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


class AtOwnShip(Refused):
    """The same aim is taken once the player has confirmed it."""


@dataclass(frozen=True)
class HeldAim:
    cell: str = ""  # Empty if the player has none.
    order: int = 0


def aim_of(entry: Entry) -> HeldAim:
    """For that player's eyes alone."""
    row = Aim.objects.filter(entry=entry).values_list("cell", "order").first()
    return HeldAim(*row or ())


def set_aim(
    session: Session, entry: Entry, text: str, *, order: int | None = None, own_ship: bool = False
) -> HeldAim:
    """Aim at the cell in `text`, or drop the aim if that is empty. Returns the aim that stands.

    A request whose `order` is no higher than the last one's is a late copy, and changes nothing.
    Without an `order`, it comes after all so far. `own_ship` confirms an aim at one's own ship.
    """
    cell = _read_cell(text)
    locked_roster(session)
    with changing(session) as session:
        _require_firing(session)
        held = aim_of(entry)
        if order is None:
            order = max(held.order + 1, int(timezone.now().timestamp() * 1000))
        if order <= held.order:
            return held
        if cell:
            _check_aim(session, entry, cell, own_ship)
        aim = HeldAim(str(cell or ""), order)
        Aim(session=session, entry=entry, **vars(aim)).save(force_insert=not held.order)
        if bool(aim.cell) != bool(held.cell):
            wake_dashboards(session)
        return aim


def count_aims(position: Position) -> int:
    """All that hosts may know of the aims."""
    return position.session.aims.exclude(cell="").count() + len(_computers_in_play(position))


def take_shot(position: Position) -> Shot:
    """The next call, whose aims are then spent. The caller has locked the session."""
    session, history = position.session, position.history
    if history.withdrawn:
        again = history.withdrawn[0]
        return Shot(again.coordinate, again.credited)
    key, held = bytes(session.game_key), session.aims.exclude(cell="").values_list("entry", "cell")
    aims = {entry: CELL_NAMED[cell] for entry, cell in held} | _aims_of_computers(position)
    if not aims:
        return Shot(draw_at_random(key, history.called))
    gunners = (call.gunner for call in history.calls if call.gunner)
    shot = draw_lot(aims, gunners, Chance(key, "lot", history.called))
    session.aims.filter(cell=str(shot.cell)).update(cell="")
    return shot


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


def _check_aim(session: Session, entry: Entry, cell: Coordinate, own_ship: bool) -> None:
    if entry.pk in read_disqualified([session])[session.pk][-1]:
        raise Refused(_("You are disqualified, so you cannot aim."))
    # An undone call counts too, since it will be made again.
    if number := session.calls.filter(coordinate=str(cell)).values_list("number", flat=True)[:1]:
        words = _("%(cell)s has been called: it is call %(number)s. Aim at another cell.")
        raise Refused(words % {"cell": cell, "number": number[0]})
    if not own_ship and cell in locked_roster(session).index.cells_of(entry.pk):
        raise AtOwnShip(_("One of your own ships lies on %(cell)s.") % {"cell": cell})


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
