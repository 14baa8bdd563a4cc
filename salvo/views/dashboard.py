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
from common.addresses import absolute_url
from common.spreadsheets import csv_response, xlsx_response
from salvo.domain import shots
from salvo.domain.board import own_ships
from salvo.domain.charts import known_chart, revealed_chart
from salvo.domain.orders.allowed import (
    can_be_withdrawn,
    is_ready_to_publish,
    with_orders_left_ahead,
)
from salvo.domain.position import Position
from salvo.domain.posts.forum import Forum
from salvo.domain.substitutes import why_no_substitutes
from salvo.domain.summaries import (
    Standing,
    describe_ending,
    round_status,
    standing_of,
    survivors_first,
)
from salvo.forms import PasteForm
from salvo.rules.game import may_declare_draw
from salvo.views.access import moderator_page
from sessions_app.domain.links import links_for
from sessions_app.domain.record import closing_fingerprint_of
from sessions_app.models import Session
from sessions_app.views.links import seat_link_url

# Saved orders and replaced links wake only dashboards, so the pages that show them look again.
_LOOK_AGAIN_AFTER = timedelta(seconds=5)


def dashboard(request: HttpRequest, session: Session) -> HttpResponse:
    position = Position.of(session)
    rows = [_player_row(position, standing) for standing in survivors_first(position)]
    context = {
        "session": session,
        "form": PasteForm(None, position),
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
        "chart": known_chart(position),
        **_posts(Forum(position, absolute_url(request, ""))),
    }
    return render(request, "salvo/dashboard.html", context)


@require_safe
@moderator_page
def ocean(request: HttpRequest, position: Position, host: User) -> HttpResponse:
    players = [
        {
            "standing": standing_of(position, player),
            # A player who has left takes their ships with them.
            "ships": [] if player in position.departed else own_ships(position, player),
            "orders": position.orders.get(player),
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
    session, forum = position.session, Forum(position, absolute_url(request, ""))
    tokens = links_for(session, host)
    players = []
    for player, entry in enumerate(position.entries, start=1):
        url = seat_link_url(request, session, tokens[entry.pk]) if entry.pk in tokens else ""
        name = position.playing_name(player)
        write = partial(Forum.private_message, player=player, seat_url=url)
        players.append(
            {
                "id": str(entry.pk),
                "name": name,
                "label": _("To %(name)s") % {"name": name},
                "has_link": bool(url),
                "versions": forum.in_each_style(write),
            }
        )
    look_again_at = timezone.now() + _LOOK_AGAIN_AFTER
    context = {"session": session, "players": players, "look_again_at": look_again_at}
    return render(request, "salvo/messages.html", context)


@require_safe
@moderator_page
def workbook(request: HttpRequest, position: Position, host: User) -> HttpResponse:
    return xlsx_response(f"salvo-{position.session.code}.xlsx", shots.sheets(position))


@require_safe
@moderator_page
def shots_csv(request: HttpRequest, position: Position, host: User) -> HttpResponse:
    return csv_response(f"salvo-{position.session.code}-shots.csv", shots.every_shot(position))


def _player_row(position: Position, standing: Standing) -> dict[str, Any]:
    player = standing.number
    is_waiting = position.round is not None and player in position.waiting_for
    return {
        "standing": standing,
        "source": player in position.orders and position.orders[player].get_source_display(),
        "by_host": can_be_withdrawn(position, player),
        "waiting": is_waiting,
        "misses": is_waiting and position.playing.misses_in_a_row(player),
    }


def _posts(forum: Forum) -> dict[str, Any]:
    label, latest = forum.latest_post()
    posts = {"post_label": label, "post": latest}
    current = round_status(forum.position)
    if current and current.takes_orders and forum.position.waiting_for:
        posts["reminder"] = forum.in_each_style(partial(Forum.reminder, current=current))
    if fingerprint := closing_fingerprint_of(forum.session):
        posts["closing"] = forum.in_each_style(partial(Forum.closing, fingerprint=fingerprint))
    return posts
