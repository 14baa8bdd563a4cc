"""Starting the autopilot, changing its pace and pausing it (R24)."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from accounts.models import User
from calls.domain.autopilot import set_pace
from calls.forms import AutopilotForm
from calls.views.access import host_page
from calls.views.dashboard import after_action, answer_with_update
from common import refusals
from common.errors import Refused
from sessions_app.models import Session
from sessions_app.views.confirming import get_or_post


@get_or_post
@host_page
def autopilot(request: HttpRequest, session: Session, host: User) -> HttpResponse:
    if request.method != "POST":
        return redirect(session.dashboard_url)
    form = AutopilotForm(request.POST)
    with refusals.Attempt() as attempt:
        if not form.is_valid():
            raise Refused(next(iter(form.errors.values()))[0])
        set_pace(session, host, **form.cleaned_data)
        return after_action(request, session)
    return answer_with_update(request, session, "ready", refused=True, error=attempt.refusal)
