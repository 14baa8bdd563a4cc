"""Adding and removing co-hosts. The route gives the change: a session's, or a series'."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _

from accounts.models import User
from common import refusals
from common.addresses import absolute_url
from common.errors import Refused
from common.refusals import form_status
from sessions_app.domain.hosts import Change
from sessions_app.forms.hosts import CohostForm
from sessions_app.models import Hosted, Session
from sessions_app.views.confirming import Question, confirm, get_or_post, posted


@get_or_post
def cohosts(request: HttpRequest, hosted: Hosted, host: User, add: Change) -> HttpResponse:
    form = CohostForm(posted(request), hosted)
    if form.is_valid():
        cohost = form.cleaned_data["host"]
        with refusals.shown_on(form):
            add(hosted, host, cohost)
            done = _("%(host)s can now run %(title)s from their own device.")
            messages.success(request, done % {"host": cohost, "title": hosted})
            return redirect(hosted.cohosts_url)
    context = {
        "hosted": hosted,
        "session": hosted if isinstance(hosted, Session) else None,
        "form": form,
        "cohosts": hosted.cohosts.order_by("folded_username"),
        "is_organizer": host == hosted.organizer,
        "dashboard_url": absolute_url(request, hosted.dashboard_url),
    }
    return render(request, "sessions/cohosts.html", context, status=form_status(form))


@get_or_post
def remove(
    request: HttpRequest, hosted: Hosted, host: User, slug: str, dismiss: Change
) -> HttpResponse:
    cohost = User.objects.filter(slug=slug).first()
    if cohost is None:
        raise Refused(_("There is no such host."), status=404)
    in_series = not isinstance(hosted, Session) or hosted.parent
    effects = [
        _("A co-host of the series loses the series and all its games.") if in_series else "",
        _("Players' private links are replaced. Those who already have their board keep it."),
    ]
    if cohost == host:
        loss = _("You lose this dashboard at once. Only the organizer can add you again.")
        heading, button, done = _("Step down as co-host?"), _("Step down"), _("You stepped down.")
        back = reverse("sessions:mine")
    else:
        loss = _(
            "They lose this dashboard at once, on every device. What they did stays in the log."
        )
        heading, button = _("Remove %(host)s as co-host?") % {"host": cohost}, _("Remove")
        done, back = _("%(host)s is no longer a co-host.") % {"host": cohost}, hosted.cohosts_url
    question = Question(heading, " ".join([loss, *effects]), button, grave=True, done=done)
    return confirm(
        request, hosted, question, lambda _data: dismiss(hosted, host, cohost), back=back
    )
