"""Salvo's side of the pages that both games have."""

from typing import Any

from salvo import rules
from salvo.domain.position import Position
from salvo.forms.options import OptionsForm
from salvo.views import board, dashboard, moderating, public
from sessions_app.models import Session
from sessions_app.views.game_pages import GamePages


def _lobby_context(session: Session, players: int) -> dict[str, Any]:
    lacking = max(0, rules.MIN_PLAYERS - players)
    enough = players + lacking
    return {"lacking": lacking, "enough": enough, "setup": rules.setup_for(enough)}


PAGES = GamePages(
    dashboard=dashboard.dashboard,
    dashboard_update=dashboard.dashboard_update,
    undo=moderating.undo,
    board=board.board,
    display=public.display,
    results=public.results,
    options_form=OptionsForm,
    lobby_template="salvo/parts/lobby.html",
    lobby_context=_lobby_context,
    watch_template="salvo/parts/watch.html",
    watch_context=lambda session: public.watch_context(Position.of(session)),
    rules_template="salvo/parts/rules.html",
)
