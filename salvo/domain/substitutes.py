"""Giving a player's place to a substitute (S11)."""

from django.utils.translation import gettext as _

from accounts.models import User
from common.errors import Refused
from salvo.domain.orders.allowed import orders_ahead
from salvo.domain.position import Position, position_in_play
from salvo.models import Orders
from sessions_app.domain import substitutes
from sessions_app.domain.change import changing
from sessions_app.models import Session


def substitute(session: Session, by: User, player: int, name: str, move: str = "") -> None:
    """The player's saved orders are dropped, those left ahead too, and their run of misses ends."""
    with changing(session) as session:
        position, current = position_in_play(session, move)
        if reason := why_no_substitutes(position):
            raise Refused(reason)
        entry = position.entry(player)
        if player not in position.game.active:
            words = _("%(name)s is out of the game, so nobody can take their place.")
            raise Refused(words % {"name": entry.name})
        substitutes.substitute(session, entry, name, by)
        source = Orders.Source.SUBSTITUTION
        session.orders.create(round=current, attempt=1, entry=entry, source=source, by=by)
        for number, cells in orders_ahead(position, player).items():
            if cells:
                session.orders_ahead.create(entry=entry, round_number=number, by=by)


def why_no_substitutes(position: Position) -> str:
    """Empty if a host may bring in a substitute now."""
    if not position.options.substitutes:
        return _("This game has no substitutes. They are a house rule, under Settings.")
    if position.round is None:
        return _("The game is over.")
    if position.is_frozen:
        words = _("Round %(round)s was undone. Publish it again before you bring in a substitute.")
        return words % {"round": position.round_number}
    return ""
