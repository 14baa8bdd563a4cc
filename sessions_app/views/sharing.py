"""Getting the word out: links, QR codes, the poster and the calendar file."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import translation
from django.utils.http import content_disposition_header
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from accounts.models import User
from common.addresses import absolute_url
from common.errors import Refused
from sessions_app.domain.announcement import announcement_text, invitation, stated_times
from sessions_app.domain.calendar import session_calendar
from sessions_app.domain.hosts import current_sessions_of
from sessions_app.domain.sharing import preview_picture, qr_svg
from sessions_app.models import Session
from sessions_app.views.access import host_page, public_page


@require_safe
@host_page
def share(request: HttpRequest, session: Session, host: User) -> HttpResponse:
    url = _session_url(request, session)
    calendar_url = absolute_url(request, reverse("sessions:calendar", args=[session.code]))
    with translation.override(session.language):
        announcement = announcement_text(session, url)
    context = {
        "session": session,
        "url": url,
        "announcement": announcement,
        "calendar_url": calendar_url,
        "organizer_url": _permanent_url(request, session.main_host),
        "is_on_offer": Session.objects.on_offer().filter(pk=session.pk).exists(),
    }
    return render(request, "sessions/share.html", context)


@require_safe
@public_page
def poster(request: HttpRequest, session: Session) -> HttpResponse:
    context = {
        "session": session,
        "url": _session_url(request, session),
        "invitation": invitation(session),
        "times": stated_times(session),
    }
    return render(request, "sessions/poster.html", context)


@require_safe
@public_page
def qr(request: HttpRequest, session: Session) -> HttpResponse:
    return _qr_response(_session_url(request, session))


@require_safe
@public_page
def preview(request: HttpRequest, session: Session) -> HttpResponse:
    picture = preview_picture(session.code, str(session.game.label))
    return HttpResponse(picture, "image/png", headers={"Cache-Control": "max-age=86400"})


@require_safe
@public_page
def calendar(request: HttpRequest, session: Session) -> HttpResponse:
    with translation.override(session.language):
        content = session_calendar(session, _session_url(request, session))
    return HttpResponse(
        content,
        content_type="text/calendar; charset=utf-8",
        headers={"Content-Disposition": content_disposition_header(False, f"{session.code}.ics")},
    )


@require_safe
def organizer(request: HttpRequest, slug: str) -> HttpResponse:
    """The permanent link: straight to the current session when it is plain which that is."""
    host = _find_organizer(slug)
    current = current_sessions_of(host)
    if len(current) == 1:
        return redirect(current[0])
    return render(request, "sessions/organizer.html", {"organizer": host, "sessions": current})


@require_safe
def organizer_qr(request: HttpRequest, slug: str) -> HttpResponse:
    return _qr_response(_permanent_url(request, _find_organizer(slug)))


def _find_organizer(slug: str) -> User:
    host = User.objects.filter(slug=slug.lower()).first()
    if host is None:
        raise Refused(_("No organizer has that link. Check it and try again."), status=404)
    return host


def _session_url(request: HttpRequest, session: Session) -> str:
    return absolute_url(request, session.get_absolute_url())


def _permanent_url(request: HttpRequest, host: User) -> str:
    return absolute_url(request, reverse("sessions:organizer", args=[host.slug]))


def _qr_response(url: str) -> HttpResponse:
    return HttpResponse(qr_svg(url), content_type="image/svg+xml")
