"""Who may run a session or a series beside its organizer, and handing one to a new organizer.

The log of it is public: a host chooses calls and hands out seats, so players should know.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from django.dispatch import receiver
from django.utils.translation import gettext as _

from accounts.domain.hosts import access_changed
from accounts.models import User
from common.errors import Refused
from sessions_app.domain.change import changing, emit
from sessions_app.domain.events import Event
from sessions_app.domain.links import replace_links_seen_by
from sessions_app.models import Hosted, Session, Stage
from sessions_app.signals import cohost_leaving

# A change of hosts. It is given the session or series, who makes it, and the host concerned.
Change = Callable[[Any, User, User], None]


@dataclass(frozen=True)
class CohostsChanged(Event):
    action = "cohosts"
    wakes_phones = False

    host: str
    added: bool

    def sentence(self) -> str:
        if self.added:
            return _("%(host)s became a co-host.") % {"host": self.host}
        return _("%(host)s is no longer a co-host.") % {"host": self.host}


@dataclass(frozen=True)
class OrganizerChanged(Event):
    action = "organizer"

    host: str

    def sentence(self) -> str:
        return _("%(host)s is now the organizer.") % {"host": self.host}


@dataclass(frozen=True)
class HostAccessChanged(Event):
    action = "host_access"
    is_public = False

    host: str
    is_active: bool

    def sentence(self) -> str:
        if self.is_active:
            return _("The account of %(host)s is active again.") % vars(self)
        return _("The account of %(host)s was deactivated.") % vars(self)


def add_cohost(session: Session, by: User, host: User) -> None:
    with changing(session, even_closed=True) as session:
        require_may_add(session, by, host)
        admit(session, by, host)


def remove_cohost(session: Session, by: User, host: User) -> None:
    """A host of the session's series leaves the whole series, or its next game would be theirs."""
    require_may_remove(session, by, host)
    cohost_leaving.send(Session, session=session, host=host, by=by)
    with changing(session, even_closed=True) as session:
        if session.cohosts.contains(host):
            dismiss(session, by, host)


def hand_over(session: Session, by: User, host: User) -> None:
    with changing(session) as session:
        require_may_hand_over(session, by, host)
        replace_organizer(session, by, host)


def require_may_add(hosted: Hosted, by: User, host: User) -> None:
    """It is the organizer's choice; or the admin's, so that what was deserted can be ended."""
    if by.pk != hosted.organizer_id and not by.is_superuser:
        sentence = _("Only the organizer, %(host)s, can add a co-host.")
        raise Refused(sentence % {"host": hosted.organizer})
    _require_active(host)
    if hosted.is_hosted_by(host):
        raise Refused(_("%(host)s already hosts %(title)s.") % {"host": host, "title": hosted})


def require_may_remove(hosted: Hosted, by: User, host: User) -> None:
    """The organizer may remove anyone, and a co-host may step down."""
    if by.pk not in (hosted.organizer_id, host.pk):
        sentence = _("Only the organizer, %(host)s, can remove another co-host.")
        raise Refused(sentence % {"host": hosted.organizer})
    if not hosted.cohosts.contains(host):
        sentence = _("%(host)s is not a co-host of %(title)s.")
        raise Refused(sentence % {"host": host, "title": hosted})


def require_may_hand_over(hosted: Hosted, by: User, host: User) -> None:
    if not by.is_superuser:
        raise Refused(_("Only the admin can do that."))
    _require_active(host)
    if hosted.organizer_id == host.pk:
        raise Refused(_("%(host)s already hosts %(title)s.") % {"host": host, "title": hosted})


def admit(session: Session, by: User | None, host: User) -> None:
    """This and the next two are for a caller that has locked the session and checked `by`."""
    session.cohosts.add(host)
    emit(session, CohostsChanged(str(host), added=True), by)


def dismiss(session: Session, by: User | None, host: User) -> None:
    session.cohosts.remove(host)
    emit(session, CohostsChanged(str(host), added=False), by)
    replace_links_seen_by(session, host, by)


def replace_organizer(session: Session, by: User | None, host: User) -> None:
    former, session.organizer = session.main_host, host
    session.cohosts.remove(host)
    emit(session, OrganizerChanged(str(host)), by)
    replace_links_seen_by(session, former, by)


@receiver(access_changed)
def _after_access_changed(host: User, by: User, **kwargs: object) -> None:
    """The admin deactivated or reactivated a host, which may close or open their games to joins."""
    for session in Session.objects.hosted_by(host).order_by("pk"):
        with changing(session, even_closed=True) as session:
            if not session.is_closed:
                emit(session, HostAccessChanged(str(host), host.is_active), by)
            if not host.is_active:
                replace_links_seen_by(session, host, by)


def current_sessions_of(organizer: User) -> list[Session]:
    """The newest first."""
    offered = Session.objects.on_offer().filter(organizer=organizer).order_by("-pk")
    # Last week's game, finished but never closed, should not stand in the way of this week's.
    return list(offered.exclude(stage_now=Stage.FINISHED) or offered)  # type: ignore[misc]


def _require_active(host: User) -> None:
    if not host.is_active:
        sentence = _("%(host)s cannot be a host, because their account is not active.")
        raise Refused(sentence % {"host": host})
