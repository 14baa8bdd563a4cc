"""Who can be sent their ships by private message, and on which forums."""

import re
from dataclasses import dataclass

from accounts.models import User
from outbox.models import Delivery, Destination
from salvo.queries.position import Position
from sessions_app.models import Session
from sessions_app.queries.seats import links_for, substitutes_in


@dataclass(frozen=True)
class Recipient:
    entry_id: int
    # These two are of whoever plays the entry now, who may be a substitute.
    seat_id: int
    name: str
    # The token of their private link. Empty if it has none that this host may see.
    token: str
    # The latest message to this player on this forum, in this game.
    earlier: Delivery | None
    likely_forum_name: str
    # Whether a host confirmed that name before, and the forum took a message for it.
    is_name_known: bool


def forums_for(session: Session, host: User) -> list[Destination]:
    """None before ships are dealt or after the close, and none in the radio game."""
    if session.mode != "salvo" or not session.is_locked or session.is_closed:
        return []
    forums = Destination.objects.hearing(session).filter(kind=Destination.Kind.DISCOURSE)
    return [forum for forum in forums if forum.owner.is_hosted_by(host)]


def recipients(session: Session, host: User, forum: Destination) -> list[Recipient]:
    """The people who are still in the game, in the order of the roster."""
    state, substitutes = Position.of(session), substitutes_in(session)
    links = links_for(session, host)
    messages = list(forum.deliveries.private().defer("text", "picture"))
    in_this_game = {each.seat_id: each for each in messages if each.session_id == session.pk}
    latest = {each.seat_id: each for each in messages if each.state != Delivery.State.DROPPED}
    found = []
    for entry in map(state.entry, state.game.active):
        player = substitutes.get(entry.pk) or entry
        if entry.computer and player is entry:
            continue
        last = latest.get(player.seat_id)
        name = last.recipient if last else re.sub(r"\s+", "_", player.name.lstrip("@"))
        is_known = last is not None and last.state == Delivery.State.SENT
        earlier, token = in_this_game.get(player.seat_id), links.get(entry.pk, "")
        found.append(
            Recipient(entry.pk, player.seat_id, player.name, token, earlier, name, is_known)
        )
    return found
