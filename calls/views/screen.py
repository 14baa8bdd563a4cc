"""The big screen, for a hall or a video stream."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from calls.domain import commentary, gunners
from calls.domain.fleets import calls_grid
from calls.domain.playoffs import awaits_playoff
from calls.domain.position import Position, shared_position
from calls.domain.rivals import wall_of
from sessions_app.domain.nights import main_game_of
from sessions_app.models import Session
from sessions_app.views.screen import ending_scene, lobby_scene

_GUNNERS_SHOWN = 5


def display(request: HttpRequest, session: Session) -> HttpResponse:
    position, outcome = shared_position(session), session.outcome()
    context: dict[str, Any] = {"session": session, "format": position.format}
    if not session.is_locked:
        context |= lobby_scene(request, session)
    elif outcome and position.winner:
        context |= {"outcome": outcome, "champion": outcome.winner, **ending_scene(session)}
        context["top_gunners"] = gunners.honour(Position(main_game_of(session)))
    else:
        context |= {"scene": "play", "outcome": outcome, **_in_play(position)}
        context["awaits_playoff"] = awaits_playoff(position, outcome)
    return render(request, "calls/display.html", context)


def _in_play(position: Position) -> dict[str, Any]:
    return {
        **commentary.latest_call(position),
        "commentary": position.commentary and commentary.under_its_moment(position.commentary),
        "undone": position.history.just_undone,
        "grid": calls_grid(position.history.calls),
        "wall": wall_of(position),
        "gunners": gunners.leading_gunners(position)[:_GUNNERS_SHOWN],
        "top_gunners": gunners.honour(position),
        "lives": range(position.format.lives),
    }
