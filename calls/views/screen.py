"""The big screen, for a hall or a video stream."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from calls.domain import commentary
from calls.domain.fleets import calls_grid
from calls.domain.playoffs import awaits_playoff
from calls.domain.position import Position, shared_position
from calls.domain.wall import podium_of, wall_of
from common.addresses import absolute_url
from sessions_app.domain.nights import result_shown_for
from sessions_app.models import Session

_NEWEST_NAMES = 44


def display(request: HttpRequest, session: Session) -> HttpResponse:
    position, outcome = shared_position(session), session.outcome()
    context: dict[str, Any] = {"session": session, "format": position.format}
    if not session.is_locked:
        context |= {"scene": "lobby", **_lobby(request, session)}
    elif outcome and position.winner:
        context |= {"scene": "champion", "outcome": outcome, **_ending(position)}
    else:
        context |= {"scene": "play", "outcome": outcome, **_in_play(position)}
        context["awaits_playoff"] = awaits_playoff(position, outcome)
    return render(request, "calls/display.html", context)


def _lobby(request: HttpRequest, session: Session) -> dict[str, Any]:
    names = session.entries.order_by("-pk").values_list("name", flat=True)
    players = session.entries.count()
    return {
        "address": absolute_url(request, "").partition("://")[2],
        "players": players,
        "newest": list(names[:_NEWEST_NAMES]),
        "earlier": max(0, players - _NEWEST_NAMES),
    }


def _in_play(position: Position) -> dict[str, Any]:
    return {
        **commentary.latest_call(position),
        "undone": position.history.just_undone,
        "grid": calls_grid(position.history.calls),
        "wall": wall_of(position),
        "lives": range(position.format.lives),
    }


def _ending(position: Position) -> dict[str, Any]:
    night = result_shown_for(position.session)
    return {"podium": podium_of(night), "fleets": len(night.players)}
