"""The pace of the site's own calls: a host sets it (R24), and a try-out can be hurried (R25)."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from accounts.models import User
from calls.domain.autopilot import set_pace
from calls.domain.calling import draw_call
from calls.forms import AutopilotForm
from calls.views.dashboard import after_action, answer_with_update
from common import refusals
from common.errors import Refused
from sessions_app.models import Entry, Session
from sessions_app.views.access import host_page, is_htmx, player_page
from sessions_app.views.confirming import get_or_post


@get_or_post
@host_page
def autopilot(request: HttpRequest, session: Session, host: User) -> HttpResponse:
    if request.method != "POST":
        return redirect(session.dashboard_url)
    with refusals.Attempt() as attempt:
        set_pace(session, host, **refusals.cleaned(AutopilotForm(request.POST)))
        return after_action(request, session)
    return answer_with_update(request, session, "ready", refused=True, error=attempt.refusal)


@require_POST
@player_page
def hurry(request: HttpRequest, session: Session, entry: Entry) -> HttpResponse:
    if not session.is_tryout:
        raise Refused(_("Only a try-out can be hurried."))
    # It is refused only once the game is over, which the board then shows.
    with refusals.Attempt():
        draw_call(session, None)
    return HttpResponse(status=204) if is_htmx(request) else redirect(session.board_url)
