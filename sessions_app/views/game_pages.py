"""The pages that both games have, but that each game draws for itself."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from django.forms import Form
from django.http import HttpRequest, HttpResponse

from accounts.models import User
from sessions_app.models import Entry, Session


@dataclass(frozen=True, kw_only=True)
class GamePages:
    """Its views are called after the viewer has been let in."""

    # These three exist after the lock. `dashboard_update` answers the dashboard's poll.
    dashboard: Callable[[HttpRequest, Session], HttpResponse]
    dashboard_update: Callable[[HttpRequest, Session], HttpResponse]
    undo: Callable[[HttpRequest, Session, User], HttpResponse]

    board: Callable[[HttpRequest, Session, Entry], HttpResponse]
    display: Callable[[HttpRequest, Session], HttpResponse]
    results: Callable[[HttpRequest, Session], HttpResponse]

    # The game's own settings. Its cleaned data must fit in JSON, and becomes `Session.options`.
    options_form: type[Form]
    # Those of its fields that are shown greyed out after the lock.
    options_fixed_at_lock: tuple[str, ...] = ()
    # The few settings that are asked for when a session or a practice is made. The fields have no
    # prefix and are optional: a value that is left out keeps the default. The template is given
    # the form as `game_form`.
    new_session_form: type[Form] | None = None
    new_session_template: str = "sessions/parts/game_form.html"

    # The dashboard includes this before the lock. The function is given the number of players.
    lobby_template: str
    lobby_context: Callable[[Session, int], dict[str, Any]]
    # The announcement page includes this after the lock.
    watch_template: str
    watch_context: Callable[[Session], dict[str, Any]]
    # The rules page includes this.
    rules_template: str


_pages: dict[str, GamePages] = {}


def register(mode: str, pages: GamePages) -> None:
    _pages[mode] = pages


def pages_for(mode: str) -> GamePages:
    return _pages[mode]
