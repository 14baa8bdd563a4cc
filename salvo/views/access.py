"""Letting people in to the pages that only a locked game of Salvo has."""

from functools import wraps
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.utils.functional import Promise
from django.utils.translation import gettext_lazy as _

from common.errors import Refused
from salvo.domain.position import Position
from sessions_app.models import Session
from sessions_app.views.access import View, host_page, public_page


def moderator_page(view: View) -> View:
    """For the hosts: `view(request, position, host)`."""
    return host_page(_with_position(view, _("Lock the roster first."), 409))


def spectator_page(view: View) -> View:
    """For anyone: `view(request, position)`."""
    return public_page(_with_position(view, _("This game has not started."), 404))


def _with_position(view: View, too_early: Promise, status: int) -> View:
    @wraps(view)
    def load(request: HttpRequest, session: Session, *args: Any, **kwargs: Any) -> HttpResponse:
        if not session.is_locked:
            raise Refused(too_early, status=status)
        return view(request, Position.of(session), *args, **kwargs)

    return load
