"""One destination's deliveries, and the buttons that steer them."""

from collections.abc import Callable

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from accounts.models import User
from common.errors import Refused
from outbox.domain import deliveries
from outbox.domain.overview import line_of, overview_of
from outbox.domain.services.kinds import message_for_testing
from outbox.models import Destination
from outbox.views.access import frame, with_destination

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
        "lines": [line_of(delivery, destination) for delivery in page],
    }
    return render(request, "outbox/deliveries.html", context)


@with_destination
def send_test(request: HttpRequest, destination: Destination, host: User) -> HttpResponse:
    test = message_for_testing(destination)
    done = _("A test message is on its way. The list below shows what becomes of it.")
    return _act(request, destination, lambda: deliveries.send_test(destination, test), done)


@with_destination
def resume(request: HttpRequest, destination: Destination, host: User) -> HttpResponse:
    skip = "skip_missed" in request.POST
    done = _("It goes on from here.") if skip else _("Trying again now.")
    return _act(
        request, destination, lambda: deliveries.resume(destination, skip_missed=skip), done
    )


@with_destination
def retry(request: HttpRequest, destination: Destination, host: User, number: int) -> HttpResponse:
    delivery = get_object_or_404(destination.deliveries, pk=number)
    return _act(request, destination, lambda: deliveries.retry(delivery), _("Trying again now."))


@with_destination
def skip(request: HttpRequest, destination: Destination, host: User, number: int) -> HttpResponse:
    delivery = get_object_or_404(destination.deliveries, pk=number)
    done = _("That message will not be sent.")
    return _act(request, destination, lambda: deliveries.skip(delivery), done)


@with_destination
def note_approval(
    request: HttpRequest, destination: Destination, host: User, number: int
) -> HttpResponse:
    delivery = get_object_or_404(destination.deliveries, pk=number)
    done = _("That message now counts as sent.")
    return _act(request, destination, lambda: deliveries.note_approval(delivery), done)


def _act(
    request: HttpRequest, destination: Destination, perform: Callable[[], None], done: str
) -> HttpResponse:
    try:
        perform()
    except Refused as refusal:
        messages.error(request, str(refusal))
    else:
        messages.success(request, done)
    return redirect(destination)
