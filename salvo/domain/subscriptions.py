"""What a player can subscribe to: the rounds as an Atom feed, and the deadlines as a calendar."""

from collections.abc import Iterator
from datetime import date, datetime, timedelta
from typing import Any
from uuid import NAMESPACE_URL, uuid5

from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import timezone, translation
from django.utils.feedgenerator import Atom1Feed
from django.utils.html import escape
from django.utils.translation import gettext as _
from icalendar import Event

from salvo.domain.position import Position, options_of
from salvo.domain.posts.forum import Forum, describe_round
from salvo.domain.summaries import report_of
from salvo.models import Round
from sessions_app.domain.calendar import calendar_event, write_calendar
from sessions_app.models import Session

_REMIND_BEFORE = timedelta(hours=2)
# A calendar app looks at a subscription only about once a day, by when a round may be over. So
# the calendar also holds this many deadlines of rounds that have not opened yet.
_EXPECTED = 7
_ROUNDS_IN_FEED = 20


def deadlines_calendar(session: Session, url: str) -> bytes:
    """It is never empty, since some apps refuse a calendar that is."""
    with translation.override(session.language):
        return write_calendar(session, list(_events(session, url)) or [_stand_in(session, url)])


def lasting_id(session: Session, what: str) -> str:
    """A name for a calendar's event or a feed's entry, which outlasts a change of address."""
    return str(uuid5(NAMESPACE_URL, f"{session.code} {session.created_at.timestamp()} {what}"))


def rounds_feed(session: Session, origin: str) -> Atom1Feed:
    """`origin` is the site's address, with no slash at its end."""
    feed = Atom1Feed(
        title=session.title,
        link=origin + session.get_absolute_url(),
        description=None,
        language=session.language,
        feed_url=origin + reverse("salvo:atom", args=[session.code]),
        feed_guid=f"urn:uuid:{lasting_id(session, 'rounds')}",
        author_name=session.host_name,
    )
    if session.is_locked:
        with translation.override(session.language):
            _add_rounds(feed, Forum(Position.of(session), origin))
    return feed


def _events(session: Session, url: str) -> Iterator[Event]:
    now, running = timezone.now(), not session.is_paused and not session.is_closed
    if running and not session.is_locked and session.starts_at:
        yield from _expected(session, url, 1, max(now, session.starts_at))
    for each in session.rounds.all():
        if each.is_open and running:
            yield _deadline(session, url, each, remind_before=_REMIND_BEFORE)
            yield from _expected(session, url, each.number + 1, max(now, each.deadline))
        # Any other deadline that is still ahead no longer applies, and must not ring.
        elif each.deadline <= now and not each.is_open:
            yield _deadline(session, url, each)


def _deadline(session: Session, url: str, due: Round, **more: Any) -> Event:
    names = {"round": due.number, "title": session.title}
    summary = _("Orders due: round %(round)s of %(title)s") % names
    more["description"] = _("%(shots)s shots each. %(url)s") % {"shots": due.shots, "url": url}
    return _event(session, url, f"deadline {due.number}", due.deadline, summary=summary, **more)


def _expected(session: Session, url: str, first: int, opens: datetime) -> Iterator[Event]:
    cadence = options_of(session).cadence
    caution = _("This round has not opened yet, so its deadline may move. %(url)s") % {"url": url}
    alike = {"description": caution, "status": "TENTATIVE", "remind_before": _REMIND_BEFORE}
    for number in range(first, first + _EXPECTED):
        opens = cadence.deadline_after(opens)
        names = {"round": number, "title": session.title}
        summary = _("Orders expected to be due: round %(round)s of %(title)s") % names
        yield _event(session, url, f"deadline {number}", opens, summary=summary, **alike)


def _stand_in(session: Session, url: str) -> Event:
    day = session.created_at.astimezone(session.zone).date()
    summary = _("%(title)s: no deadline is running") % {"title": session.title}
    return _event(session, url, "no deadline", day, summary=summary)


def _event(session: Session, url: str, what: str, start: date, **more: Any) -> Event:
    uid, version = lasting_id(session, what), session.revision
    return calendar_event(start, uid=uid, sequence=version, url=url, transp="TRANSPARENT", **more)


def _add_rounds(feed: Atom1Feed, forum: Forum) -> None:
    session = forum.session
    for publication in reversed(forum.position.history[-_ROUNDS_IN_FEED:]):
        number = publication.round.number
        if publication.stands:
            report = report_of(forum.position, number)
            title, link, moment = report.heading, forum.page_url(report), publication.created_at
            sequel = report.ending
            if report.next_round:
                sequel = describe_round(report.next_round, forum.style, session.zone)
            context = {"report": report, "picture_url": forum.picture_url(report), "sequel": sequel}
            html: str = render_to_string("salvo/parts/feed_entry.html", context)
        else:
            title = _("Round %(round)s was undone") % {"round": number}
            link = forum.origin + reverse("sessions:log", args=[session.code])
            html, moment = escape(publication.retraction.reason), publication.retraction.created_at
        entry = lasting_id(session, f"round {number}.{publication.attempt} {publication.stands}")
        feed.add_item(
            title, link, html, unique_id=f"urn:uuid:{entry}", pubdate=moment, updateddate=moment
        )
