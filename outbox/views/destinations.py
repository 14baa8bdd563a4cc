"""Listing, adding, changing and removing destinations."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from accounts.models import User
from common.errors import Refused
from common.web.addresses import absolute_url, reach
from common.web.status import form_status
from outbox.domain import destinations
from outbox.domain.overview import overview_of
from outbox.forms.destinations import DestinationForm
from outbox.models import Destination, Owner
from outbox.views.access import frame, with_destination
from sessions_app.models import Session
from sessions_app.views.confirming import posted

Kind = Destination.Kind


def list_and_add(request: HttpRequest, owner: Owner, host: User) -> HttpResponse:
    kind = request.POST.get("kind", "")
    kind = kind if kind in Kind.values else Kind.DISCORD.value
    form = DestinationForm(posted(request), owner, kind)
    site_url = absolute_url(request, "")
    if form.is_valid():
        try:
            destinations.add(owner, host, kind, form.access(), form.topics(), site_url)
        except Refused as refusal:
            form.add_error(None, str(refusal))
        else:
            messages.success(request, _("The destination was added. Try it with a test message."))
            return redirect(Destination.list_url(owner))
    hearing = Destination.objects.hearing(owner).select_related("session", "series", "set_by")
    cards = [overview_of(each, host, seen_from=owner) for each in hearing]
    session = owner if isinstance(owner, Session) else None
    context = {
        **frame(owner),
        **reach(site_url),
        "cards": cards,
        "is_full": sum(card.is_own for card in cards) >= destinations.MOST_DESTINATIONS,
        "most": destinations.MOST_DESTINATIONS,
        "successor": session and session.next_session(),
        "form": form,
        "forms": [
            form if each == kind else DestinationForm(None, owner, each) for each in Kind.values
        ],
    }
    return render(request, "outbox/destinations.html", context, status=form_status(form))


@with_destination
def change(request: HttpRequest, destination: Destination, host: User) -> HttpResponse:
    form = DestinationForm(posted(request), destination.owner, destination.kind, destination)
    if form.is_valid():
        site_url = absolute_url(request, "")
        try:
            destinations.change(destination, host, form.access(), form.topics(), site_url)
        except Refused as refusal:
            form.add_error(None, str(refusal))
        else:
            messages.success(request, _("The destination was saved."))
            return redirect(destination)
    context = {**frame(destination.owner), "destination": destination, "form": form}
    return render(request, "outbox/change.html", context, status=form_status(form))


@with_destination
def remove(request: HttpRequest, destination: Destination, host: User) -> HttpResponse:
    if request.method == "POST":
        destinations.remove(destination, host)
        messages.success(request, _("The destination was removed."))
        return redirect(Destination.list_url(destination.owner))
    context = {**frame(destination.owner), "destination": destination}
    return render(request, "outbox/remove.html", context)


@with_destination
def replace_secret(request: HttpRequest, destination: Destination, host: User) -> HttpResponse:
    if request.method == "POST":
        try:
            destinations.replace_secret(destination, host)
        except Refused as refusal:
            messages.error(request, str(refusal))
        return redirect(destination)
    context = {**frame(destination.owner), "destination": destination}
    return render(request, "outbox/secret.html", context)
