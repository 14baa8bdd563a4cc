"""A player's switch for notifications, which static/js/site.js works."""

from http import HTTPStatus

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.utils.http import urlsafe_base64_encode
from django.utils.translation import get_language
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from accounts.domain import throttle
from common import refusals
from common.addresses import absolute_url
from outbox.domain.notifications import subscriptions
from outbox.domain.services.push import public_key
from outbox.forms import SubscriptionForm
from sessions_app.domain.devices import device_of


@require_safe
def key(request: HttpRequest) -> HttpResponse:
    return JsonResponse({"key": urlsafe_base64_encode(public_key())})


@require_POST
def turn_on(request: HttpRequest) -> HttpResponse:
    form, device = SubscriptionForm(request.POST), device_of(request)
    if form.is_valid():
        limits = {device: throttle.USUAL_LIMIT}
        with refusals.shown_on(form), throttle.rationed("notifications", limits):
            site_url = absolute_url(request, "")
            subscriptions.subscribe(device, site_url, language=get_language(), **form.cleaned_data)
            return HttpResponse(status=HTTPStatus.NO_CONTENT)
    sentences = dict.fromkeys(str(error) for errors in form.errors.values() for error in errors)
    return JsonResponse({"error": " ".join(sentences)}, status=refusals.form_status(form))


@require_POST
def turn_off(request: HttpRequest) -> HttpResponse:
    subscriptions.unsubscribe(device_of(request))
    if not request.accepts("text/html"):
        return HttpResponse(status=HTTPStatus.NO_CONTENT)
    messages.success(request, _("Notifications are off on this device."))
    return redirect("sessions:my_games")
