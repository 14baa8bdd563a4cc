"""What a series adds to the pages of the apps below it.

For a session that is in no series, each tag takes at most one cheap query and draws nothing.
"""

from collections.abc import Iterable
from datetime import datetime
from typing import Any

from django import template
from django.template.context import Context
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.dateformat import format as format_date
from django.utils.translation import gettext as _

from accounts.models import User
from series.domain import lookups
from series.domain.dates import what_is_on_in
from series.domain.players import paper_seats_on_offer, tonight_of
from series.domain.schedule import describe_schedule
from series.domain.table import ledger_of
from series.models import Series
from sessions_app.extensions import SeriesLink
from sessions_app.models import Entry, Session

register = template.Library()


@register.filter
def day_in(moment: datetime, series: Series) -> str:
    """The day in the series' zone. A Friday night stays a Friday, wherever it is read."""
    # Translators: a day, in the letters of Django's `date` filter.
    return format_date(moment.astimezone(series.zone), _("D j M Y"))


@register.simple_tag
def series_link(session: Session) -> SeriesLink | None:
    """Use it with `as`, to show the permanent code and link in place of the game's own."""
    membership = lookups.membership_of(session)
    return membership[0] if membership else None


@register.simple_tag
def with_series_codes(sessions: Iterable[Session]) -> list[tuple[Session, str | None]]:
    """For a list: each session with the code of its series, all in one query."""
    listed = list(sessions)
    codes = lookups.series_codes(listed)
    return [(session, codes.get(session.pk)) for session in listed]


@register.simple_tag
def series_note(session: Session) -> str:
    """For public pages: whether the game counts, and a link to the table. It is safe to cache."""
    membership = lookups.membership_of(session)
    if membership is None:
        return ""
    return _draw("note", link=membership[0], is_friendly=membership[1])


@register.simple_tag
def series_cohosts_note(session: Session) -> str:
    link = series_link(session)
    return _draw("cohosts_note", link=link) if link else ""


@register.simple_tag(takes_context=True)
def series_dashboard(context: Context, session: Session) -> str:
    """For the top of a dashboard before the lock and after the close. It has forms."""
    if session.is_locked and not session.is_closed:
        return ""
    membership = lookups.membership_of(session)
    series = lookups.series_of(session) if membership else None
    if not (membership and series):
        return ""
    return _draw(
        "dashboard",
        series=series,
        session=session,
        is_friendly=membership[1],
        finished=what_is_on_in(series).finished,
        paper_names=paper_seats_on_offer(series, session),
        csrf_token=context.get("csrf_token"),
    )


@register.simple_tag
def series_points(session: Session, entry: Entry) -> str:
    """For a board: the points won and the place in the table. It keeps itself up to date."""
    if lookups.membership_of(session) is None:
        return ""
    series = lookups.series_of(session) if session.is_locked and session.outcome() else None
    return _draw(
        "points",
        url=f"{reverse('series:board_points', args=[session.code])}?player={entry.pk}",
        revision=session.revision,
        series=series,
        tonight=tonight_of(series, session, entry) if series else None,
    )


@register.simple_tag
def series_screen(session: Session, rows: int = 8) -> str:
    """For a big screen: the top of the table, and the next date once this game is over."""
    series = lookups.series_of(session) if lookups.membership_of(session) else None
    if series is None:
        return ""
    ledger = ledger_of(series)
    night = ledger.night_of(session)
    table = (night and ledger.table_of(night.season)) or ledger.current
    if not table.players:
        return ""
    return _draw(
        "screen",
        series=series,
        table=table,
        rows=table.rows[:rows],
        next_start=what_is_on_in(series).next_start if session.is_locked else None,
    )


@register.simple_tag
def listed_series(organizer: User | None = None) -> str:
    """For the home page, or for one organizer's page."""
    offered = Series.objects.on_offer().order_by("title")
    if organizer:
        offered = offered.filter(organizer=organizer)
    rows = [(series, describe_schedule(series)) for series in offered]
    return _draw("listed", rows=rows) if rows else ""


@register.simple_tag
def hosted_series(host: User) -> str:
    """For a host's list of sessions."""
    rows = [(series, describe_schedule(series)) for series in Series.objects.hosted_by(host)]
    return _draw("hosted", rows=rows)


def _draw(part: str, **context: Any) -> str:
    return render_to_string(f"series/parts/{part}.html", context)
