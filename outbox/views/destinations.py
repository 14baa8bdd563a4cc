"""Listing, adding, changing and removing the destinations of a session or a series."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from accounts.models import User
from common.web import refusals
from common.web.addresses import absolute_url, reach
from common.web.status import form_status
from outbox.domain import destinations
from outbox.forms import DestinationForm
from outbox.models import Destination, Owner
from sessions_app.models import Session
from sessions_app.views.confirming import posted

View = Callable[..., HttpResponse]


def with_destination(view: View) -> View:
    """Turns `view(request, destination, host)` into one that takes its owner and its id."""

    @wraps(view)
    def load(
        request: HttpRequest, owner: Owner, host: User, pk: int, **kwargs: Any
    ) -> HttpResponse:
        destination = owner.destinations.filter(pk=pk).first()
        if destination is None:
            words = _("That destination has been removed, or has moved on to the next game.")
            messages.warning(request, words)
            return redirect(Destination.list_url(owner))
        return view(request, destination, host, **kwargs)

    return load


def frame(owner: Owner) -> dict[str, Any]:
    """The context that the hosts' frame of a session, or of a series, needs."""
    sort, template = ("session", "sessions") if isinstance(owner, Session) else ("series", "series")
    return {
        sort: owner,
        "owner": owner,
        "frame": f"{template}/host_page.html",
        "list_url": Destination.list_url(owner),
    }


def list_and_add(request: HttpRequest, owner: Owner, host: User) -> HttpResponse:
    kind = request.POST.get("kind", "")
    kind = kind if kind in Destination.Kind.values else Destination.Kind.values[0]
    form = DestinationForm(posted(request), owner, kind)
    site_url = absolute_url(request, "")
    if form.is_valid():
        with refusals.shown_on(form):
            destinations.add(owner, host, kind, form.access(), form.topics(), site_url)
            messages.success(request, _("The destination was added. Try it with a test message."))
            return redirect(Destination.list_url(owner))
    hearing = Destination.objects.hearing(owner).select_related("session", "series", "set_by")
    cards = [destinations.overview_of(each, host, seen_from=owner) for each in hearing]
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
            form if each == kind else DestinationForm(None, owner, each)
            for each in Destination.Kind.values
        ],
    }
    return render(request, "outbox/destinations.html", context, status=form_status(form))


@with_destination
def change(request: HttpRequest, destination: Destination, host: User) -> HttpResponse:
    form = DestinationForm(posted(request), destination.owner, destination.kind, destination)
    if form.is_valid():
        site_url = absolute_url(request, "")
        with refusals.shown_on(form):
            destinations.change(destination, host, form.access(), form.topics(), site_url)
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
        with refusals.as_message(request):
            destinations.replace_secret(destination, host)
        return redirect(destination)
    context = {**frame(destination.owner), "destination": destination}
    return render(request, "outbox/secret.html", context)
