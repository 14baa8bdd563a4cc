"""A series' hosts, who host each of its games too."""

from dataclasses import dataclass
from typing import Any

from django.dispatch import receiver
from django.utils.translation import gettext as _

from accounts.models import User
from common.errors import Refused
from series.domain.change import changing_series, emit_in_series
from series.domain.lookups import series_of
from series.models import Series
from sessions_app.domain import hosts
from sessions_app.domain.change import changing
from sessions_app.domain.events import Event
from sessions_app.models import Session
from sessions_app.models.listing import Status
from sessions_app.signals import cohost_leaving


@dataclass(frozen=True)
class SeriesHostsChanged(Event):
    action = "series_cohosts"

    name: str
    added: bool

    def sentence(self) -> str:
        if self.added:
            return _("%(name)s became a co-host of the series.") % {"name": self.name}
        return _("%(name)s is no longer a co-host of the series.") % {"name": self.name}


@dataclass(frozen=True)
class SeriesOrganizerChanged(Event):
    action = "series_organizer"

    name: str

    def sentence(self) -> str:
        return _("%(name)s is now the organizer of the series.") % {"name": self.name}


def add_cohost(series: Series, by: User, host: User) -> None:
    with changing_series(series) as series:
        hosts.require_may_add(series, by, host)
        series.cohosts.add(host)
        _admit_to_games(series, by, host)
        emit_in_series(series, SeriesHostsChanged(str(host), added=True), by)


def remove_cohost(series: Series, by: User, host: User) -> None:
    with changing_series(series) as series:
        hosts.require_may_remove(series, by, host)
        series.cohosts.remove(host)
        _dismiss_from_games(series, by, host)
        emit_in_series(series, SeriesHostsChanged(str(host), added=False), by)


def hand_over(series: Series, by: User, host: User) -> None:
    """Closed games keep the organizer that their records name, and gain this one as a co-host."""
    with changing_series(series) as series:
        hosts.require_may_hand_over(series, by, host)
        former, series.organizer = series.organizer, host
        series.cohosts.remove(host)
        for game in series.sessions().filter(closed_at=None).exclude(organizer=host):
            with changing(game, even_closed=True) as game:
                hosts.replace_organizer(game, by, host)
        _admit_to_games(series, by, host)
        _dismiss_from_games(series, by, former)
        emit_in_series(series, SeriesOrganizerChanged(str(host)), by)


def dismiss_guests(series: Series) -> None:
    """Remove, from games that are over, co-hosts who do not host the series.

    Otherwise they could start a rematch weeks later, which would count for the table and draw the
    series' code to it. No host chose the removal, so the log names none.
    """
    guests = User.objects.filter(pk__in=series.sessions().values("cohosts"))
    for guest in guests.exclude(pk__in=series.cohosts.all()).exclude(pk=series.organizer_id):
        for game in series.sessions().filter(cohosts=guest).with_status():
            if game.is_closed or game.status == Status.FINISHED:
                with changing(game, even_closed=True) as game:
                    hosts.dismiss(game, None, guest)


def give_to_organizer(series: Series, successor: Session, by: User | None) -> None:
    """A game that follows one of a former organizer's belongs to the present one."""
    if successor.organizer_id == series.organizer_id:
        return
    if by and by.pk == successor.organizer_id and not series.is_hosted_by(by):
        raise Refused(_("You no longer host this game's series, so you cannot add a game to it."))
    with changing(successor) as successor:
        former = successor.main_host
        hosts.replace_organizer(successor, by, series.organizer)
        if series.cohosts.contains(former):
            hosts.admit(successor, by, former)


@receiver(cohost_leaving)
def _leave_series_too(session: Session, host: User, by: User, **kwargs: Any) -> None:
    if (series := series_of(session)) and series.is_hosted_by(host):
        remove_cohost(series, by, host)


def _admit_to_games(series: Series, by: User, host: User) -> None:
    for game in series.sessions().exclude(cohosts=host).exclude(organizer=host):
        if game.is_closed:
            # Nothing in it can change, so the line in the series' log is enough.
            game.cohosts.add(host)
            continue
        with changing(game, even_closed=True) as game:
            hosts.admit(game, by, host)


def _dismiss_from_games(series: Series, by: User, host: User) -> None:
    """Closed games too: from one of those the host could start a rematch, and so come back."""
    for game in series.sessions().filter(cohosts=host):
        with changing(game, even_closed=True) as game:
            hosts.dismiss(game, by, host)
