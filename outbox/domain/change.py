"""Locking a destination for a change, and telling its hosts' dashboards how it stands."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass

from django.db.models import Q
from django.utils.translation import gettext as _

from accounts.models import User
from common.errors import Refused
from outbox.domain.trouble import state_of
from outbox.models import Destination, Owner
from series.domain.change import changing_series, emit_in_series
from sessions_app.domain.change import changing, emit
from sessions_app.domain.events import Event
from sessions_app.models import Session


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
