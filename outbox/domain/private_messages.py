"""Each player's ships and private link, as a private message on a Discourse forum."""

import json
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from django.urls import reverse
from django.utils import translation
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from accounts.models import User
from common.errors import Refused
from common.markup import STYLES, PlainText
from common.words import list_words
from outbox.domain import queueing
from outbox.domain.change import changing_destination
from outbox.domain.news import Message, unlogged_event_id
from outbox.domain.services import service_of
from outbox.models import Delivery, Destination
from sessions_app.domain.change import changing, emit
from sessions_app.domain.events import Event
from sessions_app.domain.links import links_for
from sessions_app.domain.seats import substitutes_in
from sessions_app.models import Session


@dataclass(frozen=True)
class PrivateMessagesOrdered(Event):
    action = "private_messages"
    is_public = wakes_phones = False

    names: list[str]
    forum_names: list[str]  # One for each name.

    def sentence(self) -> str:
        pairs = [f"{name} ({to})" for name, to in zip(self.names, self.forum_names, strict=True)]
        return ngettext(
            "A private message on the forum was confirmed for %(names)s.",
            "Private messages on the forum were confirmed for %(names)s.",
            len(pairs),
        ) % {"names": list_words(pairs, most=len(pairs))}


@dataclass(frozen=True)
class Recipient:
    # These two are of whoever plays the fleet now, who may be a substitute.
    seat_id: int
    name: str
    # The token of their private link. Empty if it has none that this host may see.
    token: str
    # The latest message to this player on this forum, in this game.
    earlier: Delivery | None
    likely_forum_name: str
    # Whether a host confirmed that name before, and the forum took a message for it.
    is_name_known: bool
    # Their message, given a style and their private link.
    write: Callable[[PlainText, str], str]


@dataclass(frozen=True)
class Draft:
    recipient: Recipient
    delivery: Delivery
    # The same message without markup, for the host to read.
    preview: str


def forums_for(session: Session, host: User) -> list[Destination]:
    """None before ships are dealt or after the close, or in a game that has no such messages."""
    if not session.game.has_private_messages or not session.is_locked or session.is_closed:
        return []
    forums = Destination.objects.hearing(session)
    return [
        forum
        for forum in forums
        if service_of(forum).takes_private_messages and forum.owner.is_hosted_by(host)
    ]


def recipients(session: Session, host: User, forum: Destination) -> list[Recipient]:
    """The people who are still in the game, in the order of the roster."""
    substitutes, links = substitutes_in(session), links_for(session, host)
    messages = list(forum.deliveries.private().defer("text", "picture"))
    in_this_game = {each.seat_id: each for each in messages if each.session_id == session.pk}
    latest = {each.seat_id: each for each in messages if each.state != Delivery.State.DROPPED}
    found = []
    for entry, write in session.game.private_messages(session):
        player = substitutes.get(entry.pk) or entry
        if entry.computer and player is entry:
            continue
        last = latest.get(player.seat_id)
        name = last.recipient if last else re.sub(r"\s+", "_", player.name.lstrip("@"))
        is_known = last is not None and last.state == Delivery.State.SENT
        earlier, token = in_this_game.get(player.seat_id), links.get(entry.pk, "")
        found.append(Recipient(player.seat_id, player.name, token, earlier, name, is_known, write))
    return found


def drafts_for(
    session: Session, forum: Destination, addressed: Sequence[tuple[Recipient, str]]
) -> list[Draft]:
    """`addressed` pairs each player with their name on the forum."""
    drafts = []
    for recipient, forum_name in addressed:
        link = ""
        if recipient.token and forum.takes_links:
            link = forum.link(reverse("sessions:seat_link", args=[session.code, recipient.token]))
        with translation.override(session.language):
            text, preview = (recipient.write(STYLES[style], link) for style in (forum.kind, "text"))
            names = {"name": recipient.name, "forum_name": forum_name, "code": session.code}
            summary = _("Private message for %(name)s, to @%(forum_name)s.") % names
            # Not the session's title, since a forum has rules for titles that it might break.
            title = _("Your ships in Salvo, game %(code)s") % names
        message = Message(unlogged_event_id("private"), "private_message", session, summary)
        delivery = message.delivery(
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


def send(session: Session, forum: Destination, by: User, drafts: Sequence[Draft]) -> None:
    """A player's earlier message gives way to the new one, unless it has been sent."""
    deliveries = [each.delivery for each in drafts]
    names = [each.recipient.name for each in drafts]
    with changing_destination(forum) as (_owner, fresh), changing(session) as session:
        if fresh.url != forum.url:
            raise Refused(_("The forum’s address has just been changed. Look again, then repeat."))
        seats = [each.seat_id for each in deliveries]
        fresh.deliveries.filter(session=session, seat__in=seats).drop()
        queueing.add(fresh, deliveries)
        emit(session, PrivateMessagesOrdered(names, [each.recipient for each in deliveries]), by)
