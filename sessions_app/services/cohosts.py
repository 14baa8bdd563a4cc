"""Who may run a session beside its organizer.

The log of it is public: a co-host chooses calls and hands out seats, so players should know.
"""

from accounts.models import User
from common.errors import Refused
from sessions_app.events.seats import CohostsChanged
from sessions_app.models import Session
from sessions_app.services.change import changing, emit


def add_cohost(session: Session, by: User, host: User) -> None:
    """The organizer's choice; or the admin's, so that a deserted session can be ended."""
    with changing(session, even_closed=True) as session:
        if by.pk != session.organizer_id and not by.is_superuser:
            raise Refused(f"Only the organizer, {session.organizer}, can add a co-host.")
        if not host.is_active:
            raise Refused(f"{host} cannot be a co-host, because their account is not active.")
        if session.is_hosted_by(host):
            raise Refused(f"{host} already hosts this session.")
        session.cohosts.add(host)
        emit(session, CohostsChanged(str(host), added=True), by)


def remove_cohost(session: Session, by: User, host: User) -> None:
    """The organizer may remove anyone, and a co-host may step down."""
    with changing(session, even_closed=True) as session:
        if by.pk not in (session.organizer_id, host.pk):
            raise Refused(f"Only the organizer, {session.organizer}, can remove another co-host.")
        if not session.cohosts.filter(pk=host.pk).exists():
            raise Refused(f"{host} is not a co-host of this session.")
        session.cohosts.remove(host)
        emit(session, CohostsChanged(str(host), added=False), by)
