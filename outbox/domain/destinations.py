"""Showing, adding, changing and removing destinations, and handing them on to a successor."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from django.db.models import Count
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import User
from common.addresses import is_this_computer_only
from common.errors import Refused
from outbox.domain.change import changing_destination, changing_owner, emit_in, tell_dashboards
from outbox.domain.deliveries import set_going, start_from_now
from outbox.domain.news import offered_topics
from outbox.domain.private_messages import forums_for
from outbox.domain.services import service_of
from outbox.domain.trouble import Trouble, state_of, trouble_with
from outbox.models import Bookmark, Destination, Owner
from sessions_app.domain.events import Event
from sessions_app.models import Session

MOST_DESTINATIONS = 5
# Long enough to copy it, even over a line that drops the first answer.
_SECRET_SHOWN_FOR = timedelta(minutes=10)


@dataclass(frozen=True)
class DestinationChanged(Event):
    action = "destination"
    is_public = wakes_phones = False

    kind: str  # A `Destination.Kind`.
    change: str  # "added", "changed" or "removed"

    def sentence(self) -> str:
        return {
            "added": _("A destination was added (%(kind)s)."),
            "changed": _("A destination was changed (%(kind)s)."),
            "removed": _("A destination was removed (%(kind)s)."),
        }[self.change] % {"kind": Destination.Kind(self.kind).label}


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


def overview_of(destination: Destination, viewer: User, seen_from: Owner) -> Overview:
    made_at = destination.secret_made_at
    is_new = made_at is not None and abs(timezone.now() - made_at) < _SECRET_SHOWN_FOR
    is_theirs = destination.secret_made_by_id == viewer.pk
    forums = forums_for(seen_from, viewer) if isinstance(seen_from, Session) else []
    return Overview(
        destination=destination,
        is_own=destination.owner == seen_from,
        topics=[
            str(topic.label) for topic in offered_topics(seen_from) if topic in destination.topics
        ],
        counts=dict(destination.deliveries.values_list("state").annotate(Count("pk")).order_by()),
        trouble=trouble_with(destination),
        new_secret=destination.signing_secret if is_new and is_theirs else "",
        takes_private_messages=destination in forums,
    )


def add(
    owner: Owner,
    by: User,
    kind: str,
    access: Mapping[str, str],
    topics: Sequence[str],
    site_url: str,
) -> Destination:
    """It hears of what happens from now on. The same form sent again changes nothing."""
    with changing_owner(owner) as owner:
        if isinstance(owner, Session) and owner.is_closed:
            raise Refused(_("This session is closed, so there is nothing more to send."))
        if same := owner.destinations.filter(kind=kind, **access).first():
            return same
        _require_unused(owner, access["url"])
        if owner.destinations.count() >= MOST_DESTINATIONS:
            words = _("There are %(most)s destinations already, which is the limit. Remove one.")
            raise Refused(words % {"most": MOST_DESTINATIONS})
        destination = owner.destinations.create(
            kind=kind, topics=list(topics), set_by=by, site_url=site_url, **access
        )
        _make_secret(destination, by)
        start_from_now(destination)
        destination.save()
        emit_in(owner, DestinationChanged(kind, "added"), by)
        return destination


def change(
    destination: Destination,
    by: User,
    access: Mapping[str, str],
    topics: Sequence[str],
    site_url: str,
) -> None:
    """A new address or key also sets a stopped destination going again."""
    with changing_destination(destination) as (owner, destination):
        if access != destination.access:
            _require_unused(owner, access["url"], but=destination)
            if not service_of(destination).has_same_users(access["url"]):
                # On the new forum, the same names may be other people's.
                destination.deliveries.private().drop()
                destination.deliveries.private().update(seat=None)
            for name, value in access.items():
                setattr(destination, name, value)
            destination.set_by = by
            set_going(destination)
        destination.topics = list(topics)
        if not is_this_computer_only(site_url):
            destination.site_url = site_url
        emit_in(owner, DestinationChanged(destination.kind, "changed"), by)


def replace_secret(destination: Destination, by: User) -> None:
    with changing_destination(destination) as (owner, destination):
        if not destination.signing_secret:
            raise Refused(_("Only a webhook for bots has a signing secret."))
        _make_secret(destination, by)
        emit_in(owner, DestinationChanged(destination.kind, "changed"), by)


def remove(destination: Destination, by: User) -> None:
    state = state_of(destination)
    with changing_owner(destination.owner) as owner:
        if owner.destinations.filter(pk=destination.pk).delete()[0]:
            emit_in(owner, DestinationChanged(destination.kind, "removed"), by)
    if destination.series and state != "working":
        tell_dashboards(destination, state, "removed")


def hand_on(predecessor: Session, successor: Session, **_signal: Any) -> None:
    """The destinations move to the successor. They still get the old game's last events."""
    # A series that has since been given the same address will send the successor there.
    of_its_series = Destination.objects.hearing(predecessor).filter(session=None).values("url")
    moving = predecessor.destinations.exclude(url__in=of_its_series)
    for destination in moving:
        Bookmark.objects.create(destination=destination, session=successor)
    moving.update(session=successor)


def _require_unused(owner: Owner, url: str, but: Destination | None = None) -> None:
    same = Destination.objects.filter(url=url).exclude(pk=but.pk if but else 0)
    if same.hearing(owner).exists():
        raise Refused(_("That address is a destination here already, so it would get all twice."))
    games = [] if isinstance(owner, Session) else owner.sessions().filter(closed_at=None)
    if other := same.filter(session__in=games).first():
        words = _("Game %(code)s of this series has that destination. Remove it there first.")
        raise Refused(words % {"code": other.owner.code})


def _make_secret(destination: Destination, by: User) -> None:
    if secret := service_of(destination).new_signing_secret():
        destination.signing_secret = secret
        destination.secret_made_at, destination.secret_made_by = timezone.now(), by
