"""Each player's ships and private link, as a private message on a Discourse forum."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass

from django.urls import reverse
from django.utils import translation
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _

from accounts.models import User
from outbox.domain.messages import Message, private_message_id
from outbox.models import Delivery, Destination
from salvo.domain.position import Position
from salvo.domain.posts.forum import Forum
from salvo.domain.posts.markup import STYLES
from sessions_app.domain.links import links_for
from sessions_app.domain.seats import substitutes_in
from sessions_app.models import Session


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


@dataclass(frozen=True)
class Draft:
    recipient: Recipient
    delivery: Delivery
    # The same message without markup, for the host to read.
    preview: str


def drafts_for(
    session: Session, forum: Destination, addressed: Sequence[tuple[Recipient, str]]
) -> list[Draft]:
    """`addressed` pairs each player with their name on the forum."""
    posts, drafts = Forum.of(session, forum.origin), []
    for recipient, forum_name in addressed:
        link = ""
        if recipient.token and forum.takes_links:
            link = forum.link(reverse("sessions:seat_link", args=[session.code, recipient.token]))
        text, preview = (
            posts.private_message(recipient.entry_id, STYLES[style], link, recipient.name)
            for style in ("discourse", "text")
        )
        with translation.override(session.language):
            names = {"name": recipient.name, "forum_name": forum_name, "code": session.code}
            summary = _("Private message for %(name)s, to @%(forum_name)s.") % names
            # Not the session's title, since a forum has rules for titles that it might break.
            title = _("Your ships in Salvo, game %(code)s") % names
        delivery = Message(private_message_id(), "private_message", session, summary).delivery(
            text, seat_id=recipient.seat_id, recipient=forum_name, title=title
        )
        drafts.append(Draft(recipient, delivery, preview))
    return drafts


def seal_of(forum: Destination, drafts: Sequence[Draft]) -> str:
    """Changes with any word, recipient or the forum, and when another host has just sent these."""
    shown: list[object] = [forum.url]
    for each in drafts:
        earlier = each.recipient.earlier
        shown.append([each.delivery.recipient, each.delivery.text, earlier and earlier.pk])
    return salted_hmac("outbox.private_messages", json.dumps(shown), algorithm="sha256").hexdigest()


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
