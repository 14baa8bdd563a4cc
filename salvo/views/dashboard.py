"""The moderator's dashboard, which is safe on a shared screen, and the pages that are not."""

from datetime import timedelta
from functools import partial
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from accounts.models import User
from common.web.addresses import absolute_url, reach
from salvo.forms.orders import PasteForm
from salvo.queries.board import ships_in_ocean
from salvo.queries.orders import can_be_withdrawn, is_ready_to_publish, why_no_substitutes
from salvo.queries.position import Position
from salvo.queries.summaries import (
    Standing,
    describe_ending,
    round_status,
    standing_of,
    standings,
)
from salvo.reports.charts import public_chart, revealed_chart
from salvo.rules import list_cells, may_declare_draw
from salvo.views.access import moderator_page
from salvo.views.texts_to_copy import StyledText, forum_of, in_each_style
from sessions_app.models import Session
from sessions_app.queries.seats import links_for
from sessions_app.records.export import closing_fingerprint_of
from sessions_app.views.links import seat_link_url

# Saved orders and replaced links wake only dashboards, so the pages that show them look again.
_LOOK_AGAIN_AFTER = timedelta(seconds=5)


def dashboard(request: HttpRequest, session: Session) -> HttpResponse:
    state = Position.of(session)
    context = {**_context(request, state), **_reach(request), "form": PasteForm(None, state)}
    return render(request, "salvo/dashboard.html", context)


def dashboard_update(request: HttpRequest, session: Session) -> HttpResponse:
    return render(request, "salvo/dashboard.html#update", _context(request, Position.of(session)))


@require_safe
@moderator_page
def ocean(request: HttpRequest, state: Position, host: User) -> HttpResponse:
    players = [
        {
            "standing": standing_of(state, player),
            "ships": ships_in_ocean(state, player),
            "orders": list_cells(state.orders[player].cells) if player in state.orders else "",
        }
        for player in state.game.ocean.players
    ]
    context = {
        "session": state.session,
        "chart": revealed_chart(state, len(state.publications), state.departed),
        "players": players,
        "round": round_status(state),
        "look_again_at": timezone.now() + _LOOK_AGAIN_AFTER,
    }
    return render(request, "salvo/ocean.html", context)


@require_safe
@moderator_page
def private_messages(request: HttpRequest, state: Position, host: User) -> HttpResponse:
    session, forum = state.session, forum_of(request, state)
    tokens = links_for(session, host)
    players = []
    for player, entry in enumerate(state.entries, start=1):
        url = seat_link_url(request, session, tokens[entry.pk]) if entry.pk in tokens else ""
        name = state.substitutes.get(player, entry.name)
        players.append(
            {
                "id": str(entry.pk),
                "name": name,
                "label": _("To %(name)s") % {"name": name},
                "has_link": bool(url),
                "versions": in_each_style(partial(forum.private_message, entry.pk, seat_url=url)),
            }
        )
    look_again_at = timezone.now() + _LOOK_AGAIN_AFTER
    context = {"session": session, "players": players, "look_again_at": look_again_at}
    return render(request, "salvo/messages.html", context | _reach(request))


def _context(request: HttpRequest, state: Position) -> dict[str, Any]:
    post = forum_of(request, state).latest_post()
    rows = [_player_row(state, standing) for standing in standings(state)]
    return {
        "session": state.session,
        "round": round_status(state),
        "move": state.move,
        "outcome": describe_ending(state),
        "rows": sorted(rows, key=lambda row: not row["waiting"]),
        "sent": len(state.orders),
        "active": len(state.playing.active),
        "options": state.options,
        "shows_sunk": state.options.announced_sinkings,
        "next_shots": state.round and state.round.next_shots,
        "may_draw": state.round and may_declare_draw(state.game),
        "may_substitute": not why_no_substitutes(state),
        "is_ready_to_publish": is_ready_to_publish(state),
        "chart": public_chart(state),
        "post_label": post.label if post else "",
        "post": in_each_style(post.write) if post else [],
        "closing": _closing(request, state),
        "reminder": _reminder(request, state),
    }


def _player_row(state: Position, standing: Standing) -> dict[str, Any]:
    player = standing.number
    is_waiting = state.round is not None and player in state.waiting_for
    return {
        "standing": standing,
        "label": state.label(player),
        "source": player in state.orders and state.orders[player].get_source_display(),
        "by_host": can_be_withdrawn(state, player),
        "waiting": is_waiting,
        "misses": is_waiting and state.playing.misses_in_a_row(player),
    }


def _reminder(request: HttpRequest, state: Position) -> list[StyledText]:
    forum = forum_of(request, state)
    if not (forum.open_round and forum.missing_orders):
        return []
    return in_each_style(partial(forum.reminder, forum.open_round, with_names=True))


def _closing(request: HttpRequest, state: Position) -> list[StyledText]:
    fingerprint = closing_fingerprint_of(state.session)
    return (
        in_each_style(partial(forum_of(request, state).closing, fingerprint)) if fingerprint else []
    )


def _reach(request: HttpRequest) -> dict[str, bool]:
    return reach(absolute_url(request, "/"))
