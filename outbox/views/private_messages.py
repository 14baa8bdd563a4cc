"""Sending Salvo's players their ships on a forum: choose, look at the preview, confirm."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from accounts.models import User
from common import refusals
from common.addresses import reach
from common.refusals import form_status
from outbox.domain.private_messages import drafts_for, forums_for, recipients, seal_of, send
from outbox.forms import RecipientsForm
from outbox.models import Destination
from outbox.views.destinations import frame
from sessions_app.models import Session
from sessions_app.views.confirming import posted


def private_messages(request: HttpRequest, session: Session, host: User, pk: int) -> HttpResponse:
    forum = next((each for each in forums_for(session, host) if each.pk == pk), None)
    if forum is None:
        words = _(
            "Private messages need a Discourse destination, and a Salvo game that is in play."
        )
        messages.warning(request, words)
        return redirect(Destination.list_url(session))
    form = RecipientsForm(posted(request), recipients(session, host, forum))
    context = {**frame(session), "forum": forum, "form": form, **reach(forum.origin)}
    if form.is_valid() and "edit" not in request.POST:
        drafts = drafts_for(session, forum, form.addressed())
        seal, seen = seal_of(forum, drafts), request.POST.get("seal")
        if seen != seal:
            context |= {"drafts": drafts, "seal": seal, "has_changed": bool(seen)}
            return render(request, "outbox/private_preview.html", context)
        with refusals.shown_on(form):
            send(session, forum, host, drafts)
            words = ngettext(
                "%(count)s private message is on its way.",
                "%(count)s private messages are on their way.",
                len(drafts),
            )
            messages.success(request, words % {"count": len(drafts)})
            return redirect(forum)
    return render(request, "outbox/private_messages.html", context, status=form_status(form))
