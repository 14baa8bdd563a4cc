"""One destination's deliveries, and the buttons that steer them."""

from collections.abc import Callable

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.functional import Promise
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from common.web import refusals
from outbox.domain import deliveries
from outbox.domain.destinations import overview_of
from outbox.models import Delivery, Destination
from outbox.views.destinations import View, frame, with_destination

_PAGE_SIZE = 50


@with_destination
def history(request: HttpRequest, destination: Destination, host: User) -> HttpResponse:
    newest_first = destination.deliveries.defer("text", "picture").select_related("session")
    if only_set_aside := "aside" in request.GET:
        newest_first = newest_first.set_aside()
    page = Paginator(newest_first.order_by("-pk"), _PAGE_SIZE).get_page(request.GET.get("page"))
    context = {
        **frame(destination.owner),
        "destination": destination,
        "card": overview_of(destination, host, seen_from=destination.owner),
        "only_set_aside": only_set_aside,
        "page": page,
        "lines": [deliveries.line_of(delivery, destination) for delivery in page],
    }
    return render(request, "outbox/deliveries.html", context)


@with_destination
def send_test(request: HttpRequest, destination: Destination, host: User) -> HttpResponse:
    with refusals.as_message(request):
        deliveries.send_test(destination)
        done = _("A test message is on its way. The list below shows what becomes of it.")
        messages.success(request, done)
    return redirect(destination)


@with_destination
def resume(request: HttpRequest, destination: Destination, host: User) -> HttpResponse:
    skip = "skip_missed" in request.POST
    with refusals.as_message(request):
        deliveries.resume(destination, skip_missed=skip)
        messages.success(request, _("It goes on from here.") if skip else _("Trying again now."))
    return redirect(destination)


def _button(perform: Callable[[Delivery], None], done: Promise) -> View:
    """The view behind a button on one delivery."""

    @with_destination
    def view(
        request: HttpRequest, destination: Destination, host: User, number: int
    ) -> HttpResponse:
        with refusals.as_message(request):
            perform(get_object_or_404(destination.deliveries, pk=number))
            messages.success(request, str(done))
        return redirect(destination)

    return view


retry = _button(deliveries.retry, _("Trying again now."))
skip = _button(deliveries.skip, _("That message will not be sent."))
note_approval = _button(deliveries.note_approval, _("That message now counts as sent."))
