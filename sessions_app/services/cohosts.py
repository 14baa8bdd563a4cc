"""Who may run a session beside its organizer.

The log of it is public: a co-host chooses calls and hands out seats, so players should know.
"""

from django.utils.translation import gettext as _

from accounts.models import User
from common.errors import Refused
from sessions_app.events.seats import CohostsChanged, HostAccessChanged
from sessions_app.models import Session
from sessions_app.services.change import changing, emit
from sessions_app.services.seen_links import replace_links_seen_by


def add_cohost(session: Session, by: User, host: User) -> None:
    """The organizer's choice; or the admin's, so that a deserted session can be ended."""
    with changing(session, even_closed=True) as session:
        if by.pk != session.organizer_id and not by.is_superuser:
            sentence = _("Only the organizer, %(host)s, can add a co-host.")
            raise Refused(sentence % {"host": session.organizer})
        if not host.is_active:
            sentence = _("%(host)s cannot be a co-host, because their account is not active.")
            raise Refused(sentence % {"host": host})
        if session.is_hosted_by(host):
            raise Refused(_("%(host)s already hosts this session.") % {"host": host})
        session.cohosts.add(host)
        emit(session, CohostsChanged(str(host), added=True), by)


def remove_cohost(session: Session, by: User, host: User) -> None:
    """The organizer may remove anyone, and a co-host may step down."""
    with changing(session, even_closed=True) as session:
        if by.pk not in (session.organizer_id, host.pk):
            sentence = _("Only the organizer, %(host)s, can remove another co-host.")
            raise Refused(sentence % {"host": session.organizer})
        if not session.cohosts.filter(pk=host.pk).exists():
            raise Refused(_("%(host)s is not a co-host of this session.") % {"host": host})
        session.cohosts.remove(host)
        emit(session, CohostsChanged(str(host), added=False), by)
        replace_links_seen_by(session, host, by)


def after_access_changed(host: User, by: User, **kwargs: object) -> None:
    """The admin deactivated or reactivated a host, which may close or open their games to joins."""
    for session in Session.objects.hosted_by(host).order_by("pk"):
        with changing(session, even_closed=True) as session:
            if not session.is_closed:
                emit(session, HostAccessChanged(str(host), host.is_active), by)
            if not host.is_active:
                replace_links_seen_by(session, host, by)
