"""Choosing the number of lives (R18)."""

from django.utils.translation import gettext as _

from accounts.models import User
from common.errors import Refused
from sessions_app.models import Session
from sessions_app.services.sessions import change_settings


def choose_lives(session: Session, by: User, lives: int) -> None:
    """It changes the announcement, so the players who have joined are told."""
    if session.is_locked:
        raise Refused(_("The roster is locked, so the number of lives cannot change."))
    change_settings(session, by, {"options": {"lives": lives}})
