"""Locking and logging for every change that a host makes to a destination."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass

from django.db.models import Q
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from accounts.models import User
from common.errors import Refused
from common.words import list_words
from outbox.domain.trouble import state_of
from outbox.models import Destination, Owner
from series.domain.change import changing_series, emit_in_series
from sessions_app.domain.change import changing, emit
from sessions_app.domain.events import Event
from sessions_app.models import Session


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
class DestinationStateChanged(Event):
    action = "destination_state"
    is_public = wakes_phones = False

    kind: str  # A `Destination.Kind`.
    state: str  # "stopped", "held_up", "refused", "unapproved", "working" or "removed"

    def sentence(self) -> str:
        return {
            "stopped": _("A destination has stopped (%(kind)s)."),
            "held_up": _("Messages to a destination are held up (%(kind)s)."),
            "refused": _("A destination refused a message (%(kind)s)."),
            "unapproved": _("A post awaits a forum moderator’s approval (%(kind)s)."),
            "working": _("A destination is going again (%(kind)s)."),
            "removed": _("A destination was removed (%(kind)s)."),
        }[self.state] % {"kind": Destination.Kind(self.kind).label}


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


@contextmanager
def changing_owner(owner: Owner) -> Iterator[Owner]:
    # A closed session's last messages may still be on their way.
    if isinstance(owner, Session):
        with changing(owner, even_closed=True) as session:
            yield session
    else:
        with changing_series(owner) as series:
            yield series


@contextmanager
def changing_destination(destination: Destination) -> Iterator[tuple[Owner, Destination]]:
    """Lock its owner and then its own row. Yields fresh copies, which are saved at the end."""
    with changing_owner(destination.owner) as owner:
        fresh = owner.destinations.select_for_update().filter(pk=destination.pk).first()
        if fresh is None:
            raise Refused(_("That destination has been removed, or has moved on to the next game."))
        before = state_of(fresh)
        yield owner, fresh
        fresh.save()
    tell_dashboards(fresh, before, state_of(fresh))


def emit_in(owner: Owner, event: Event, by: User) -> None:
    if isinstance(owner, Session):
        emit(owner, event, by)
    else:
        emit_in_series(owner, event, by)


def tell_dashboards(destination: Destination, before: str, after: str) -> None:
    """Log a change of state in the games that show it, so that open dashboards follow."""
    if before == after:
        return
    games = Q(pk=destination.session_id)
    if destination.series_id:
        games = Q(membership__night__series=destination.series_id, closed_at=None)
    for session in Session.objects.filter(games):
        # It is refused if the session has just been deleted.
        with suppress(Refused), changing(session, even_closed=True) as session:
            emit(session, DestinationStateChanged(destination.kind, after))
