"""Adding and removing co-hosts."""

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from accounts.models import User
from common.errors import Refused
from common.web.addresses import absolute_url
from common.web.status import form_status
from sessions_app.forms.cohosts import CohostForm
from sessions_app.models import Session
from sessions_app.services.cohosts import add_cohost, remove_cohost
from sessions_app.views.access import host_page
from sessions_app.views.confirming import Question, confirm, get_or_post, posted


@get_or_post
@host_page
def cohosts(request: HttpRequest, session: Session, host: User) -> HttpResponse:
    form = CohostForm(posted(request), session)
    if form.is_valid():
        cohost = form.cleaned_data["host"]
        try:
            add_cohost(session, host, cohost)
        except Refused as refusal:
            form.add_error(None, str(refusal))
        else:
            messages.success(request, f"{cohost} can now run this session from their own device.")
            return redirect("sessions:cohosts", session.code)
    context = {
        "session": session,
        "form": form,
        "cohosts": session.cohosts.order_by("folded_username"),
        "is_organizer": host == session.organizer,
        "dashboard_url": absolute_url(request, session.dashboard_url),
    }
    return render(request, "sessions/cohosts.html", context, status=form_status(form))


@get_or_post
@host_page
def remove(request: HttpRequest, session: Session, host: User, slug: str) -> HttpResponse:
    cohost = User.objects.filter(slug=slug).first()
    if cohost is None:
        raise Http404("There is no such host.")
    if cohost == host:
        text = "You lose this dashboard at once. Only the organizer can add you again."
        question = Question("Step down as co-host?", text, "Step down", done="You stepped down.")
        back = reverse("sessions:mine")
    else:
        text = "They lose this dashboard at once, on every device. What they did stays in the log."
        done = f"{cohost} is no longer a co-host."
        question = Question(f"Remove {cohost} as co-host?", text, "Remove", grave=True, done=done)
        back = reverse("sessions:cohosts", args=[session.code])
    return confirm(
        request, session, question, lambda _: remove_cohost(session, host, cohost), back=back
    )
