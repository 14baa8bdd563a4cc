"""Who runs a series beside its organizer. They co-host each of its games."""

from django.utils.translation import gettext as _

from accounts.models import User
from common.errors import Refused
from series.events import SeriesHostsChanged
from series.models import Series
from series.services.change import changing_series, emit_in_series
from sessions_app.services import cohosts


def add_cohost(series: Series, by: User, host: User) -> None:
    with changing_series(series) as series:
        if by.pk != series.organizer_id:
            raise Refused(
                _("Only the organizer, %(host)s, can add a co-host.") % {"host": series.organizer}
            )
        if not host.is_active:
            raise Refused(
                _("%(host)s cannot be a co-host, because their account is not active.")
                % {"host": host}
            )
        if series.is_hosted_by(host):
            raise Refused(_("%(host)s already hosts this series.") % {"host": host})
        series.cohosts.add(host)
        for session in series.sessions().filter(closed_at=None).exclude(cohosts=host):
            cohosts.add_cohost(session, by, host)
        emit_in_series(series, SeriesHostsChanged(str(host), added=True), by)


def remove_cohost(series: Series, by: User, host: User) -> None:
    """The organizer may remove anyone, and a co-host may step down."""
    with changing_series(series) as series:
        if by.pk not in (series.organizer_id, host.pk):
            raise Refused(
                _("Only the organizer, %(host)s, can remove another co-host.")
                % {"host": series.organizer}
            )
        if not series.cohosts.filter(pk=host.pk).exists():
            raise Refused(_("%(host)s is not a co-host of this series.") % {"host": host})
        series.cohosts.remove(host)
        # Closed games too: from one of those the host could start a rematch, and so come back.
        # The shared service also replaces the private links that the host could have seen (R15).
        for session in series.sessions().filter(cohosts=host):
            cohosts.remove_cohost(session, by, host)
        emit_in_series(series, SeriesHostsChanged(str(host), added=False), by)
