"""The announcement page, and joining."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from accounts.models import User
from common.errors import Refused
from common.web.status import form_status
from sessions_app.engines import engine_for
from sessions_app.forms.actions import JoinForm
from sessions_app.models import Session
from sessions_app.queries import devices
from sessions_app.queries.joining import Visitor, offer_to, visitor_of
from sessions_app.services import roster
from sessions_app.views.access import public_page, remembers_device
from sessions_app.views.boards import board_url, seat_context
from sessions_app.views.confirming import get_or_post
from sessions_app.views.game_pages import pages_for

__all__ = ["board_url", "seat_context"]


@require_safe
@remembers_device
@public_page
def announcement(request: HttpRequest, session: Session) -> HttpResponse:
    return _page(request, session, JoinForm(None, session))


@get_or_post
@remembers_device
@public_page
def join(request: HttpRequest, session: Session) -> HttpResponse:
    if request.method != "POST":
        return redirect(session)
    form, taken_name = JoinForm(request.POST, session), ""
    if form.is_valid():
        try:
            entry = roster.join(session, devices.device_of(request), **form.cleaned_data)
        except Refused as refusal:
            form.add_error("name", str(refusal))
            taken_name = refusal.name if isinstance(refusal, roster.NameTaken) else ""
        else:
            return redirect(board_url(session, entry))
    return _page(request, session, form, taken_name)


def _page(
    request: HttpRequest, session: Session, form: JoinForm, taken_name: str = ""
) -> HttpResponse:
    is_known = not devices.is_newcomer(request)
    visitor = visitor_of(session, devices.device_of(request)) if is_known else Visitor()
    offer, pages = offer_to(visitor, session), pages_for(session.mode)
    form.initial["name"] = offer.name
    is_host = isinstance(request.user, User) and session.is_hosted_by(request.user)
    context = {
        "session": session,
        "form": form,
        "taken_name": taken_name,
        "visitor": visitor,
        "offer": offer,
        "host_may_not_play": is_host and not session.game.hosts_may_play and not session.practice,
        # An open page moves on to a restart or playoff. One that is opened later stays readable.
        "follow": "" if session.next_session() else session.board_url,
        "options": engine_for(session.mode).describe_options(session),
        "watch_template": pages.watch_template,
        **(pages.watch_context(session) if session.is_locked else {}),
    }
    return render(request, "sessions/announcement.html", context, status=form_status(form))
