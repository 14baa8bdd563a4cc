"""Adding, changing and removing destinations, and handing them on to a successor."""

import secrets
from base64 import b64encode
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

import httpx
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import User
from common.errors import Refused
from common.web.addresses import is_this_computer_only
from outbox.domain.change import (
    DestinationChanged,
    changing_destination,
    changing_owner,
    emit_in,
    tell_dashboards,
)
from outbox.domain.deliveries import set_going, start_from_now
from outbox.domain.trouble import state_of
from outbox.models import Bookmark, Destination, Owner
from outbox.rules.addresses import forum_topic
from sessions_app.models import Session

MOST_DESTINATIONS = 5


@dataclass(frozen=True)
class Access:
    """What it takes to post to a destination."""

    url: str = field(repr=False)
    api_key: str = field(default="", repr=False)
    api_username: str = ""


def add(
    owner: Owner, by: User, kind: str, access: Access, topics: Sequence[str], site_url: str
) -> Destination:
    """It hears of what happens from now on. The same form sent again changes nothing."""
    with changing_owner(owner) as owner:
        if isinstance(owner, Session) and owner.is_closed:
            raise Refused(_("This session is closed, so there is nothing more to send."))
        if same := owner.destinations.filter(kind=kind, **asdict(access)).first():
            return same
        _require_unused(owner, access.url)
        if owner.destinations.count() >= MOST_DESTINATIONS:
            words = _("There are %(most)s destinations already, which is the limit. Remove one.")
            raise Refused(words % {"most": MOST_DESTINATIONS})
        destination = owner.destinations.create(
            kind=kind, topics=list(topics), set_by=by, site_url=site_url, **asdict(access)
        )
        if kind == Destination.Kind.WEBHOOK:
            _make_secret(destination, by)
        start_from_now(destination)
        destination.save()
        emit_in(owner, DestinationChanged(kind, "added"), by)
        return destination


def change(
    destination: Destination, by: User, access: Access, topics: Sequence[str], site_url: str
) -> None:
    """A new address or key also sets a stopped destination going again."""
    with changing_destination(destination) as (owner, destination):
        if access != access_of(destination):
            _require_unused(owner, access.url, but=destination)
            if not is_same_forum(destination, access.url):
                # On the new forum, the same names may be other people's.
                destination.deliveries.private().drop()
                destination.deliveries.private().update(seat=None)
            destination.url, destination.set_by = access.url, by
            destination.api_key, destination.api_username = access.api_key, access.api_username
            set_going(destination)
        destination.topics = list(topics)
        if not is_this_computer_only(site_url):
            destination.site_url = site_url
        emit_in(owner, DestinationChanged(destination.kind, "changed"), by)


def replace_secret(destination: Destination, by: User) -> None:
    with changing_destination(destination) as (owner, destination):
        if destination.kind != Destination.Kind.WEBHOOK:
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


def access_of(destination: Destination) -> Access:
    return Access(destination.url, destination.api_key, destination.api_username)


def is_same_forum(destination: Destination, url: str) -> bool:
    if destination.kind != Destination.Kind.DISCOURSE:
        return False
    return forum_topic(httpx.URL(destination.url)).forum == forum_topic(httpx.URL(url)).forum


def _require_unused(owner: Owner, url: str, but: Destination | None = None) -> None:
    same = Destination.objects.filter(url=url).exclude(pk=but.pk if but else 0)
    if same.hearing(owner).exists():
        raise Refused(_("That address is a destination here already, so it would get all twice."))
    games = [] if isinstance(owner, Session) else owner.sessions().filter(closed_at=None)
    if other := same.filter(session__in=games).first():
        words = _("Game %(code)s of this series has that destination. Remove it there first.")
        raise Refused(words % {"code": other.owner.code})


def _make_secret(destination: Destination, by: User) -> None:
    destination.signing_secret = f"whsec_{b64encode(secrets.token_bytes(32)).decode()}"
    destination.secret_made_at, destination.secret_made_by = timezone.now(), by
