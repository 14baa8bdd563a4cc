"""Adding and removing co-hosts."""

from dataclasses import replace

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from accounts.models import User
from common.errors import Refused
from common.web.addresses import absolute_url
from common.web.status import form_status
from common.words import number
from sessions_app.forms.cohosts import CohostForm
from sessions_app.models import Session
from sessions_app.queries.seats import links_for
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
            done = _("%(host)s can now run this session from their own device.")
            messages.success(request, done % {"host": cohost})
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
        raise Http404(_("There is no such host."))
    if cohost == host:
        text = _("You lose this dashboard at once. Only the organizer can add you again.")
        question = Question(
            _("Step down as co-host?"), text, _("Step down"), done=_("You stepped down.")
        )
        back = reverse("sessions:mine")
    else:
        text = _(
            "They lose this dashboard at once, on every device. What they did stays in the log."
        )
        heading = _("Remove %(host)s as co-host?") % {"host": cohost}
        done = _("%(host)s is no longer a co-host.") % {"host": cohost}
        question = Question(heading, text, _("Remove"), grave=True, done=done)
        back = reverse("sessions:cohosts", args=[session.code])
    if links := len(links_for(session, host)):
        replaced = ngettext(
            "%(count)s private link is replaced. Players who already have their board keep it.",
            "%(count)s private links are replaced. Players who already have their board keep it.",
            links,
        )
        question = replace(question, text=f"{question.text} {replaced % {'count': number(links)}}")
    return confirm(
        request, session, question, lambda _data: remove_cohost(session, host, cohost), back=back
    )
