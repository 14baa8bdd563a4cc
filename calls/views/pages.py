"""The radio game's side of the pages that both games have."""

from typing import Any

from calls.forms import OptionsForm
from calls.queries.forecast import forecast
from calls.views import board, calling, dashboard, public
from sessions_app.models import Session
from sessions_app.views.game_pages import GamePages


def _lobby_context(session: Session, players: int) -> dict[str, Any]:
    if not players:
        return {}
    expected = forecast(players)
    return {
        "outlooks": [("Logical caller", expected.with_caller), ("At random", expected.at_random)]
    }


PAGES = GamePages(
    dashboard=dashboard.dashboard,
    dashboard_update=dashboard.update,
    undo=calling.undo,
    board=board.board,
    display=public.display,
    results=public.results,
    options_form=OptionsForm,
    lobby_template="calls/parts/forecast.html",
    lobby_context=_lobby_context,
    watch_template="calls/parts/watch.html",
    watch_context=public.watch_context,
    rules_template="calls/parts/rules.html",
)
