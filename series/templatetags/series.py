"""What the series' pages, and its slots in the pages of lower apps, look up for themselves."""

from collections.abc import Iterable
from datetime import datetime

from django import template
from django.utils.dateformat import format as format_date
from django.utils.translation import gettext as _

from accounts.models import User
from series.domain.dates import game_after, what_is_on_in
from series.domain.players import Tonight, paper_seats_on_offer, tonight_of
from series.domain.scale import describe_countback, describe_scale
from series.domain.schedule import describe_schedule
from series.domain.table import Table, ledger_of
from series.models import Series
from sessions_app.models import Entry, Session

register = template.Library()


@register.filter
def day_in(moment: datetime, series: Series) -> str:
    """The day in the series' zone. A Friday night stays a Friday, wherever it is read."""
    # Translators: a day, in the letters of Django's `date` filter.
    return format_date(moment.astimezone(series.zone), _("D j M Y"))


register.filter(describe_schedule)
register.filter(describe_scale)
register.filter(describe_countback)
register.simple_tag(game_after)
register.simple_tag(what_is_on_in)
register.simple_tag(paper_seats_on_offer)


@register.filter
def hosted_series(host: User) -> Iterable[Series]:
    return Series.objects.hosted_by(host)


@register.simple_tag
def listed_series(organizer: User | None) -> Iterable[Series]:
    """Not those with a game on offer, which the same page lists as a game."""
    games = Session.objects.on_offer().values("pk")
    offered = Series.objects.on_offer().exclude(nights__memberships__session__in=games)
    offered = offered.order_by("title")
    return offered.filter(organizer=organizer) if organizer else offered


@register.simple_tag
def points_tonight(series: Series, session: Session, entry: Entry) -> Tonight | None:
    return tonight_of(series, session, entry) if session.is_locked and session.outcome() else None


@register.simple_tag
def table_for_screen(series: Series, session: Session) -> Table:
    return ledger_of(series).table_with(session)


@register.simple_tag
def next_listed_date() -> tuple[datetime, Series] | None:
    """The first to come of all the listed series' next starts."""
    starts = ((what_is_on_in(series).next_start, series) for series in Series.objects.on_offer())
    dated = [(start, series) for start, series in starts if start]
    return min(dated, key=lambda each: each[0], default=None)
