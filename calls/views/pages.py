"""The radio game's side of the pages that both games have."""

from calls.forms import FormatForm, OptionsForm
from calls.rules.formats import LIVES, Format
from calls.views import board, calling, dashboard, public, results, screen
from sessions_app.views.game_pages import GamePages

PAGES = GamePages(
    dashboard=dashboard.dashboard,
    dashboard_update=dashboard.update,
    undo=calling.undo,
    board=board.board,
    display=screen.display,
    results=results.results,
    options_form=OptionsForm,
    options_fixed_at_lock=("lives", "playoff_lives"),
    new_session_form=FormatForm,
    new_session_template="calls/parts/format_fields.html",
    lobby_template="calls/parts/forecast.html",
    lobby_context=lambda session, players: {
        "format": Format.of(session.options),
        "all_lives": LIVES,
    },
    watch_template="calls/parts/watch.html",
    watch_context=public.watch_context,
    rules_template="calls/parts/rules.html",
)
