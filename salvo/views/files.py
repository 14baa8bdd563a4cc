"""What other programs read: the spreadsheet, the Atom feed and the calendar feed."""

from functools import partial

from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from accounts.models import User
from common.web.addresses import absolute_url
from common.web.spreadsheets import csv_response, xlsx_response
from salvo.domain import shots
from salvo.domain.position import Position
from salvo.domain.subscriptions import deadlines_calendar, rounds_feed
from salvo.views.access import MODE, moderator_page
from sessions_app.models import Session
from sessions_app.views.access import public_page


@require_safe
@moderator_page
def workbook(request: HttpRequest, position: Position, host: User) -> HttpResponse:
    return xlsx_response(f"salvo-{position.session.code}.xlsx", shots.sheets(position))


@require_safe
@moderator_page
def shots_csv(request: HttpRequest, position: Position, host: User) -> HttpResponse:
    return csv_response(f"salvo-{position.session.code}-shots.csv", shots.every_shot(position))


@require_safe
@partial(public_page, mode=MODE)
def atom(request: HttpRequest, session: Session) -> HttpResponse:
    feed = rounds_feed(session, absolute_url(request, ""))
    return HttpResponse(feed.writeString("utf-8"), feed.content_type)


@require_safe
@partial(public_page, mode=MODE)
def calendar(request: HttpRequest, session: Session) -> HttpResponse:
    content = deadlines_calendar(session, absolute_url(request, session.board_url))
    return HttpResponse(content, "text/calendar; charset=utf-8")
