"""A form that is sent twice, by a double click or a retry, makes one change and shows its result.

A form takes part by containing the `{% once %}` tag, which adds a random token. The first POST with
that token and those fields runs the view. If the view answers with a redirect, the redirect and its
messages are stored, and a repeat is given them instead of running the view. Any other answer is a
refusal or a preview, which changed nothing, so that form may be sent again.

A form without the tag always runs its view.

No transaction is open while the view runs, so a slow view delays no game.
"""

import json
import secrets
import time
from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta

from django import template
from django.contrib import messages
from django.db import IntegrityError, transaction
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.html import format_html
from django_htmx.http import HttpResponseClientRedirect

from accounts.models import SentForm
from common.times import latest_believable

FIELD = "once"

_REMEMBERED_FOR = timedelta(days=1)
# A first POST that has stored no answer by now has died with its process.
_ABANDONED_AFTER = timedelta(seconds=30)
_SECONDS_BETWEEN_LOOKS = 0.05

Handler = Callable[[HttpRequest], HttpResponse]


register = template.Library()


@register.simple_tag
def once() -> str:
    return format_html('<input type="hidden" name="{}" value="{}">', FIELD, secrets.token_hex(16))


def middleware(get_response: Handler) -> Handler:
    """Goes after Django's authentication and messages middleware."""

    def answer(request: HttpRequest) -> HttpResponse:
        if request.method != "POST" or not request.POST.get(FIELD):
            return get_response(request)
        sent, is_first = _take_turn(_key_of(request))
        if not is_first:
            return _repeat_answer(request, sent)
        response = get_response(request)
        if location := response.get("HX-Redirect") or response.get("Location"):
            sent.location, sent.messages = location, _waiting_messages(request)
            sent.save()
        else:
            sent.delete()
        return response

    return answer


def _key_of(request: HttpRequest) -> str:
    """The fields count too: somebody who goes back and edits the form means a second change."""
    fields = sorted(item for item in request.POST.lists() if item[0] != "csrfmiddlewaretoken")
    files = [
        (file.name, file.size) for field in request.FILES for file in request.FILES.getlist(field)
    ]
    form = json.dumps([request.user.pk, request.get_full_path(), fields, files])
    return salted_hmac("accounts.once", form, algorithm="sha256").hexdigest()


def _take_turn(key: str) -> tuple[SentForm, bool]:
    """The row of this form, and whether it is new. Waits while an earlier POST is at work."""
    SentForm.objects.filter(sent_at__lt=timezone.now() - _REMEMBERED_FOR).delete()
    while True:
        with suppress(IntegrityError), transaction.atomic():
            return SentForm.objects.create(key=key), True
        while sent := SentForm.objects.filter(key=key).first():
            if sent.location:
                return sent, False
            now = timezone.now()
            if now - _ABANDONED_AFTER <= sent.sent_at <= latest_believable(now):
                time.sleep(_SECONDS_BETWEEN_LOOKS)
            else:
                SentForm.objects.filter(pk=sent.pk, location="").delete()


def _repeat_answer(request: HttpRequest, sent: SentForm) -> HttpResponse:
    # The browser has the messages already if the first answer reached it.
    waiting = _waiting_messages(request)
    for level, text in sent.messages:
        if [level, text] not in waiting:
            messages.add_message(request, level, text)
    is_htmx = "HX-Request" in request.headers
    return (HttpResponseClientRedirect if is_htmx else HttpResponseRedirect)(sent.location)


def _waiting_messages(request: HttpRequest) -> list[list[int | str]]:
    storage = messages.get_messages(request)
    waiting: list[list[int | str]] = [[message.level, str(message)] for message in storage]
    storage.used = False  # type: ignore[union-attr]  # Reading them would otherwise clear them.
    return waiting
