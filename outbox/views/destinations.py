"""The list of a session's or a series' destinations, and each one's page and buttons."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from accounts.models import User
from common import refusals
from common.addresses import absolute_url
from common.refusals import form_status
from outbox.domain import deliveries, destinations
from outbox.forms import DestinationForm
from outbox.models import Destination, Owner
from sessions_app.models import Session
from sessions_app.views.confirming import posted

View = Callable[..., HttpResponse]
_PAGE_SIZE = 50


def with_destination(view: Callable[..., HttpResponse | None]) -> View:
    """Turns `view(request, destination, host)` into one that takes its owner and its id.

    A button's view returns nothing. It leads, as a refusal does, to the destination's page.
    """

    @wraps(view)
    def load(
        request: HttpRequest, owner: Owner, host: User, pk: int, **kwargs: Any
    ) -> HttpResponse:
        destination = owner.destinations.filter(pk=pk).first()
        if destination is None:
            words = _("That destination has been removed, or has moved on to the next game.")
            messages.warning(request, words)
            return redirect(Destination.list_url(owner))
        with refusals.as_message(request):
            return view(request, destination, host, **kwargs) or redirect(destination)
        return redirect(destination)

    return load


def frame(owner: Owner) -> dict[str, Any]:
    """The context that the hosts' frame of a session, or of a series, needs."""
    return {
        "session" if isinstance(owner, Session) else "series": owner,
        "owner": owner,
        "frame": f"{owner.template_folder}/host_page.html",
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
        destinations.replace_secret(destination, host)
        return redirect(destination)
    context = {**frame(destination.owner), "destination": destination}
    return render(request, "outbox/secret.html", context)


@with_destination
def history(request: HttpRequest, destination: Destination, host: User) -> HttpResponse:
    newest_first = destination.deliveries.defer("text", "picture").select_related("session")
    if only_set_aside := "aside" in request.GET:
        newest_first = newest_first.set_aside()
    page = Paginator(newest_first.order_by("-pk"), _PAGE_SIZE).get_page(request.GET.get("page"))
    context = {
        **frame(destination.owner),
        "destination": destination,
        "card": destinations.overview_of(destination, host, seen_from=destination.owner),
        "only_set_aside": only_set_aside,
        "page": page,
        "lines": [deliveries.line_of(delivery, destination) for delivery in page],
    }
    return render(request, "outbox/deliveries.html", context)


@with_destination
def send_test(request: HttpRequest, destination: Destination, host: User) -> None:
    deliveries.send_test(destination)
    done = _("A test message is on its way. The list below shows what becomes of it.")
    messages.success(request, done)


@with_destination
def resume(request: HttpRequest, destination: Destination, host: User) -> None:
    skip = "skip_missed" in request.POST
    deliveries.resume(destination, skip_missed=skip)
    messages.success(request, _("It goes on from here.") if skip else _("Trying again now."))


@with_destination
def retry(request: HttpRequest, destination: Destination, host: User, number: int) -> None:
    deliveries.retry(get_object_or_404(destination.deliveries, pk=number))
    messages.success(request, _("Trying again now."))


@with_destination
def skip(request: HttpRequest, destination: Destination, host: User, number: int) -> None:
    deliveries.skip(get_object_or_404(destination.deliveries, pk=number))
    messages.success(request, _("That message will not be sent."))


@with_destination
def note_approval(request: HttpRequest, destination: Destination, host: User, number: int) -> None:
    deliveries.note_approval(get_object_or_404(destination.deliveries, pk=number))
    messages.success(request, _("That message now counts as sent."))
