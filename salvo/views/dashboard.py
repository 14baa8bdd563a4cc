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
from common.addresses import absolute_url, reach
from common.spreadsheets import csv_response, xlsx_response
from salvo.domain import shots
from salvo.domain.board import ships_in_ocean
from salvo.domain.charts import public_chart, revealed_chart
from salvo.domain.orders.allowed import (
    can_be_withdrawn,
    is_ready_to_publish,
    with_orders_left_ahead,
)
from salvo.domain.position import Position
from salvo.domain.substitutes import why_no_substitutes
from salvo.domain.summaries import (
    Standing,
    describe_ending,
    round_status,
    standing_of,
    survivors_first,
)
from salvo.forms import PasteForm
from salvo.rules import list_cells, may_declare_draw
from salvo.views.access import moderator_page
from salvo.views.texts_to_copy import StyledText, forum_of, in_each_style
from sessions_app.domain.links import links_for
from sessions_app.domain.record import closing_fingerprint_of
from sessions_app.models import Session
from sessions_app.views.links import seat_link_url

# Saved orders and replaced links wake only dashboards, so the pages that show them look again.
_LOOK_AGAIN_AFTER = timedelta(seconds=5)


def dashboard(request: HttpRequest, session: Session) -> HttpResponse:
    position = Position.of(session)
    context = {**_context(request, position), **_reach(request), "form": PasteForm(None, position)}
    return render(request, "salvo/dashboard.html", context)


@require_safe
@moderator_page
def ocean(request: HttpRequest, position: Position, host: User) -> HttpResponse:
    players = [
        {
            "standing": standing_of(position, player),
            "ships": ships_in_ocean(position, player),
            "orders": list_cells(position.orders[player].cells)
            if player in position.orders
            else "",
        }
        for player in position.game.ocean.players
    ]
    context = {
        "session": position.session,
        "chart": revealed_chart(position, len(position.publications), position.departed),
        "players": players,
        "round": round_status(position),
        "look_again_at": timezone.now() + _LOOK_AGAIN_AFTER,
    }
    return render(request, "salvo/ocean.html", context)


@require_safe
@moderator_page
def private_messages(request: HttpRequest, position: Position, host: User) -> HttpResponse:
    session, forum = position.session, forum_of(request, position)
    tokens = links_for(session, host)
    players = []
    for player, entry in enumerate(position.entries, start=1):
        url = seat_link_url(request, session, tokens[entry.pk]) if entry.pk in tokens else ""
        name = position.substitutes.get(player, entry.name)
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


@require_safe
@moderator_page
def workbook(request: HttpRequest, position: Position, host: User) -> HttpResponse:
    return xlsx_response(f"salvo-{position.session.code}.xlsx", shots.sheets(position))


@require_safe
@moderator_page
def shots_csv(request: HttpRequest, position: Position, host: User) -> HttpResponse:
    return csv_response(f"salvo-{position.session.code}-shots.csv", shots.every_shot(position))


def _context(request: HttpRequest, position: Position) -> dict[str, Any]:
    post = forum_of(request, position).latest_post()
    rows = [_player_row(position, standing) for standing in survivors_first(position)]
    return {
        "session": position.session,
        "round": round_status(position),
        "move": position.move,
        "outcome": describe_ending(position),
        "rows": sorted(rows, key=lambda row: not row["waiting"]),
        "sent": len(position.orders),
        "active": len(position.playing.active),
        "options": position.options,
        "next_shots": position.round and position.round.next_shots,
        "left_ahead": position.named(with_orders_left_ahead(position)),
        "may_draw": position.round and may_declare_draw(position.game),
        "may_substitute": not why_no_substitutes(position),
        "is_ready_to_publish": is_ready_to_publish(position),
        "chart": public_chart(position),
        "post_label": post.label if post else "",
        "post": in_each_style(post.write) if post else [],
        "closing": _closing(request, position),
        "reminder": _reminder(request, position),
    }


def _player_row(position: Position, standing: Standing) -> dict[str, Any]:
    player = standing.number
    is_waiting = position.round is not None and player in position.waiting_for
    return {
        "standing": standing,
        "label": position.label(player),
        "source": player in position.orders and position.orders[player].get_source_display(),
        "by_host": can_be_withdrawn(position, player),
        "waiting": is_waiting,
        "misses": is_waiting and position.playing.misses_in_a_row(player),
    }


def _reminder(request: HttpRequest, position: Position) -> list[StyledText]:
    forum = forum_of(request, position)
    if not (forum.open_round and forum.missing_orders):
        return []
    return in_each_style(partial(forum.reminder, forum.open_round, with_names=True))


def _closing(request: HttpRequest, position: Position) -> list[StyledText]:
    fingerprint = closing_fingerprint_of(position.session)
    return (
        in_each_style(partial(forum_of(request, position).closing, fingerprint))
        if fingerprint
        else []
    )


def _reach(request: HttpRequest) -> dict[str, bool]:
    return reach(absolute_url(request, "/"))
