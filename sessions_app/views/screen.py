"""The big screen's scenes that both games share: the lobby and the ending."""

from typing import Any

from django.http import HttpRequest

from common.addresses import absolute_url
from sessions_app.domain.nights import result_shown_for
from sessions_app.models import Session

_NEWEST_NAMES = 44


def lobby_scene(request: HttpRequest, session: Session) -> dict[str, Any]:
    names = session.entries.order_by("-pk").values_list("name", flat=True)
    players = session.entries.count()
    return {
        "scene": "lobby",
        "address": absolute_url(request, "").partition("://")[2],
        "has_room": session.takes_registrations and players < session.roster_limit,
        "players": players,
        "newest": list(names[:_NEWEST_NAMES]),
        "earlier": max(0, players - _NEWEST_NAMES),
    }


def ending_scene(session: Session) -> dict[str, Any]:
    night = result_shown_for(session)
    return {"scene": "ending", "podium": night.podium, "fleets": len(night.players)}
