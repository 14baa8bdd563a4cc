"""Asking whether somebody who gives a name that a series knows is that player (R22)."""

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from sessions_app.domain.names import KnownPlayer
from sessions_app.models import Session


def ask_if_same_person(
    request: HttpRequest, session: Session, player: KnownPlayer, form: forms.Form, yes: str, no: str
) -> HttpResponse:
    """Saying yes sends the same form again, to the address `yes`. `no` has a form for a name."""
    sent = {name: value for name, value in form.cleaned_data.items() if value}
    context = {
        "session": session,
        "player": player,
        "fields": {name: str(value) for name, value in (sent | {"same_person": True}).items()},
        "yes": yes,
        "no": no,
    }
    return render(request, "sessions/same_person.html", context)
