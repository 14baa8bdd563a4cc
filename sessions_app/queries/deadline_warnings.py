"""What is odd about a session's start and deadline. A host is warned, and nothing is refused."""

from datetime import datetime

from django.utils.translation import gettext as _

from common.times import format_time
from sessions_app.models import Session


def deadline_warnings(session: Session, before: Session | None = None) -> list[str]:
    """`before` is the session as it was, if the host has just changed it."""
    deadline, start = session.registration_deadline, session.starts_at
    if deadline is None or session.is_locked or session.is_closed:
        return []
    warnings = []
    if session.deadline_has_passed:
        warnings.append(
            _("The registration deadline, %(deadline)s, has passed, so nobody can join.")
        )
    if start and deadline > start:
        warnings.append(_("The registration deadline, %(deadline)s, is after the start."))
    elif before and _is_left_behind(before, start, deadline):
        warnings.append(
            _("The start has moved, but the registration deadline is still %(deadline)s.")
        )
    return [warning % {"deadline": format_time(deadline, session.zone)} for warning in warnings]


def _is_left_behind(before: Session, start: datetime | None, deadline: datetime) -> bool:
    has_moved = None not in (before.starts_at, start) and before.starts_at != start
    return has_moved and before.registration_deadline == deadline
