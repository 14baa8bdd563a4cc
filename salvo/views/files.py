"""What other programs read: the spreadsheet, the Atom feed and the calendar feed."""

from datetime import timedelta
from functools import partial
from uuid import NAMESPACE_URL, uuid5

from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import timezone
from django.utils.feedgenerator import Atom1Feed
from django.utils.html import escape
from django.views.decorators.http import require_safe
from icalendar import Event

from accounts.models import User
from common.web.addresses import absolute_url
from common.web.spreadsheets import csv_response, xlsx_response
from salvo.models import Round
from salvo.queries.position import Position
from salvo.queries.summaries import report_of
from salvo.reports import spreadsheet as tracking
from salvo.views.access import MODE, moderator_page
from salvo.views.pastes import forum_of
from sessions_app.models import Session
from sessions_app.reports.calendar import reminder, write_calendar
from sessions_app.views.access import public_page

_ROUNDS_IN_FEED = 20
_REMIND_BEFORE = timedelta(hours=2)


@require_safe
@moderator_page
def workbook(request: HttpRequest, state: Position, host: User) -> HttpResponse:
    return xlsx_response(f"salvo-{state.session.code}.xlsx", tracking.sheets(state))


@require_safe
@moderator_page
def shots_csv(request: HttpRequest, state: Position, host: User) -> HttpResponse:
    return csv_response(f"salvo-{state.session.code}-shots.csv", tracking.every_shot(state))


@require_safe
@partial(public_page, mode=MODE)
def atom(request: HttpRequest, session: Session) -> HttpResponse:
    feed = Atom1Feed(
        title=session.title,
        link=absolute_url(request, session.get_absolute_url()),
        description=None,
        feed_url=absolute_url(request, request.path),
        feed_guid=f"urn:uuid:{_identify(session, 'rounds')}",
        author_name=str(session.organizer),
    )
    if session.is_locked:
        _add_rounds(request, feed, Position.of(session))
    return HttpResponse(feed.writeString("utf-8"), feed.content_type)


@require_safe
@partial(public_page, mode=MODE)
def calendar(request: HttpRequest, session: Session) -> HttpResponse:
    events = []
    running = not session.is_paused and not session.is_closed
    for each in session.rounds.all():
        is_due = each.is_open and running
        # A deadline that no longer applies is dropped, so that no reminder rings for it.
        if is_due or (each.deadline <= timezone.now() and not each.is_open):
            events.append(_event(request, session, each, remind=is_due))
    return HttpResponse(write_calendar(session, events), "text/calendar; charset=utf-8")


def _add_rounds(request: HttpRequest, feed: Atom1Feed, state: Position) -> None:
    session = state.session
    for publication in reversed(state.history[-_ROUNDS_IN_FEED:]):
        number = publication.round.number
        if publication.stands:
            post, forum = report_of(state, number), forum_of(request, state)
            title, link, moment = post.heading, forum.page_url(post), publication.created_at
            html: str = render_to_string(
                "salvo/parts/feed_entry.html",
                {"post": post, "picture_url": forum.picture_url(post)},
            )
        else:
            title, moment = f"Round {number} was undone", publication.retraction.created_at
            link = absolute_url(request, reverse("sessions:log", args=[session.code]))
            html = escape(publication.retraction.reason)
        entry = _identify(session, f"round {number}.{publication.attempt} {publication.stands}")
        feed.add_item(
            title, link, html, unique_id=f"urn:uuid:{entry}", pubdate=moment, updateddate=moment
        )


def _event(request: HttpRequest, session: Session, due: Round, *, remind: bool) -> Event:
    url = absolute_url(request, session.board_url)
    summary = f"Orders due: round {due.number} of {session.title}"
    event = Event()
    # With the same UID and a higher sequence, a calendar moves the event and does not add another.
    event.add("uid", _identify(session, f"deadline {due.number}"))
    event.add("sequence", session.revision)
    event.add("dtstamp", timezone.now())
    event.add("dtstart", due.deadline)
    event.add("summary", summary)
    event.add("description", f"{due.shots} shots each. {url}")
    event.add("url", url)
    event.add("transp", "TRANSPARENT")
    if remind:
        event.add_component(reminder(summary, _REMIND_BEFORE))
    return event


def _identify(session: Session, what: str) -> str:
    """A name that outlasts a change of the site's address."""
    return str(uuid5(NAMESPACE_URL, f"{session.code} {session.created_at.timestamp()} {what}"))
