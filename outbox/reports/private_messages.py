"""Each player's ships and private link, as a private message on a Discourse forum."""

import json
from collections.abc import Sequence
from dataclasses import dataclass

from django.urls import reverse
from django.utils import translation
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _

from outbox.models import Delivery, Destination
from outbox.queries.private_messages import Recipient
from outbox.reports.messages import Message, private_message_id
from salvo.reports.forum import Forum
from salvo.reports.markup import STYLES
from sessions_app.models import Session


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
