"""Each page here serves both a session and a series. These let the hosts of either in."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from accounts.models import User
from outbox.models import Destination, Owner
from sessions_app.models import Session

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
