"""What the hosts' pages show of a destination and of each delivery."""

from dataclasses import dataclass
from datetime import timedelta

from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import User
from outbox.domain.news import offered_topics
from outbox.domain.private_messages import forums_for
from outbox.domain.trouble import Trouble, counts_by_state, explain, trouble_with
from outbox.models import Delivery, Destination, Owner
from sessions_app.models import Session

# Long enough to copy it, even over a line that drops the first answer.
SECRET_SHOWN_FOR = timedelta(minutes=10)


@dataclass(frozen=True)
class Overview:
    destination: Destination
    # False for a series' destination on the page of one of its games.
    is_own: bool
    topics: list[str]
    counts: dict[str, int]
    trouble: Trouble | None
    # A webhook's whole signing secret, only for the host who has just had it made.
    new_secret: str
    takes_private_messages: bool


@dataclass(frozen=True)
class Line:
    delivery: Delivery
    note: str
    # Whether it was refused, awaits approval, or is caught behind a failure.
    needs_a_host: bool


def overview_of(destination: Destination, viewer: User, seen_from: Owner) -> Overview:
    made_at = destination.secret_made_at
    is_new = made_at is not None and abs(timezone.now() - made_at) < SECRET_SHOWN_FOR
    is_theirs = destination.secret_made_by_id == viewer.pk
    forums = forums_for(seen_from, viewer) if isinstance(seen_from, Session) else []
    return Overview(
        destination=destination,
        is_own=destination.owner == seen_from,
        topics=[
            str(topic.label) for topic in offered_topics(seen_from) if topic in destination.topics
        ],
        counts=counts_by_state(destination),
        trouble=trouble_with(destination),
        new_secret=destination.signing_secret if is_new and is_theirs else "",
        takes_private_messages=destination in forums,
    )


def line_of(delivery: Delivery, destination: Destination) -> Line:
    notes = []
    if delivery.state == Delivery.State.DROPPED:
        notes.append(
            _("It was no longer needed.")
            if delivery.is_reminder
            else _("A host skipped or replaced it.")
        )
    elif delivery.is_picture_refused:
        notes.append(_("Its picture was refused, so it goes without."))
    elif delivery.state == Delivery.State.WAITING and delivery.not_before:
        notes.append(_("The forum’s limit on private messages has been reached. It goes later."))
    if delivery.cause:
        notes.append(explain(delivery, destination.kind))
    is_stuck = delivery.state == Delivery.State.WAITING and bool(destination.cause)
    is_set_aside = delivery.state in (Delivery.State.FAILED, Delivery.State.HELD)
    return Line(delivery, " ".join(notes), is_stuck or is_set_aside)
