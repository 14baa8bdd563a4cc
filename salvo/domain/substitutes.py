"""Giving a player's place to a substitute (S11)."""

from django.utils.translation import gettext as _

from accounts.models import User
from common.errors import Refused
from salvo.domain.orders.allowed import orders_ahead, why_no_substitutes
from salvo.domain.position import position_in_play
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
