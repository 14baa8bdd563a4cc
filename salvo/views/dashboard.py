"""The moderator's dashboard, which is safe on a shared screen, and the pages that are not."""

from functools import partial
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from accounts.models import User
from common.web.addresses import absolute_url, reach
from salvo import options
from salvo.queries.position import Position
from salvo.reports.charts import public_chart, revealed_chart
from salvo.reports.posts import (
    write_opening,
    write_private_message,
    write_reminder,
    write_results,
    write_undo,
)
from salvo.rules import list_cells, may_declare_draw
from salvo.views.access import moderator_page
from salvo.views.entering import paste_form
from salvo.views.summaries import (
    Paste,
    announcement_of,
    in_each_style,
    post_of,
    round_status,
    standing_of,
    standings,
)
from sessions_app.models import SeatLink, Session
from sessions_app.views.links import seat_link_url


def dashboard(request: HttpRequest, session: Session) -> HttpResponse:
    state = Position.of(session)
    context = {**_context(request, state), **_reach(request), "form": paste_form(state)}
    return render(request, "salvo/dashboard.html", context)


def dashboard_update(request: HttpRequest, session: Session) -> HttpResponse:
    return render(request, "salvo/dashboard.html#update", _context(request, Position.of(session)))


@require_safe
@moderator_page
def ocean(request: HttpRequest, state: Position, host: User) -> HttpResponse:
    game = state.game
    players = [
        {
            "standing": standing_of(state, player),
            "ships": [
                (list_cells(ship.cells), game.is_sunk(ship)) for ship in game.ocean.ships_of(player)
            ],
            "orders": list_cells(state.orders[player].cells) if player in state.orders else "",
        }
        for player in game.ocean.players
    ]
    context = {
        "session": state.session,
        "chart": revealed_chart(game, len(game.rounds), state.departed),
        "players": players,
        "round": round_status(state),
    }
    return render(request, "salvo/ocean.html", context)


@require_safe
@moderator_page
def private_messages(request: HttpRequest, state: Position, host: User) -> HttpResponse:
    session, ocean, current = state.session, state.game.ocean, announcement_of(state)
    links = SeatLink.objects.filter(ended_at=None, seat__entries__session=session)
    urls = {link.seat_id: seat_link_url(request, session, link.token) for link in links}
    players = []
    for player, entry in enumerate(state.entries, start=1):
        url, ships = urls.get(entry.seat_id), ocean.ships_of(player)
        due = current if player in state.game.active else None
        write = partial(
            write_private_message, session.title, entry.name, ships, ocean.size, due, url
        )
        players.append(
            {
                "id": entry.pk,
                "name": entry.name,
                "has_link": bool(url),
                "pastes": in_each_style(write),
            }
        )
    context = {"session": session, "players": players, **_reach(request)}
    return render(request, "salvo/messages.html", context)


def _context(request: HttpRequest, state: Position) -> dict[str, Any]:
    game, waiting = state.game, state.waiting_for
    post_label, post = _latest_post(request, state)
    rows = [
        {
            "standing": standing,
            "source": state.orders[standing.number].get_source_display()
            if standing.number in state.orders
            else "",
            "by_host": standing.number in state.entered_by_host,
            "waiting": state.round and standing.number in waiting,
            "misses": game.misses_in_a_row(standing.number),
        }
        for standing in standings(state)
    ]
    return {
        "session": state.session,
        "round": round_status(state),
        "move": state.move,
        "outcome": state.verdict and state.describe(state.verdict),
        "rows": sorted(rows, key=lambda row: not row["waiting"]),
        "sent": len(state.orders),
        "active": len(game.active),
        "resolves": options.resolves(state.session),
        "next_shots": state.round and state.round.next_shots,
        "may_draw": state.round and may_declare_draw(game),
        "chart": public_chart(game),
        "post_label": post_label,
        "post": post,
        "reminder": _reminder(request, state),
    }


def _latest_post(request: HttpRequest, state: Position) -> tuple[str, list[Paste]]:
    """What the forum should hear next, and its label."""
    session, status = state.session, round_status(state)
    url = absolute_url(request, session.get_absolute_url())
    if status and status.undone_because:
        write = partial(write_undo, session.title, status.number, status.undone_because, url)
        return f"Round {status.number} undone", in_each_style(write)
    if state.publications:
        post = post_of(request, state, len(state.publications))
        return post.heading, in_each_style(partial(write_results, post))
    if first := announcement_of(state):
        size = state.game.ocean.size
        write = partial(write_opening, session.title, state.names, size, first, url)
        return "Opening post", in_each_style(write)
    return "", []


def _reminder(request: HttpRequest, state: Position) -> list[Paste]:
    current = announcement_of(state)
    if current is None or state.is_frozen or state.deadline_has_passed or not state.waiting_for:
        return []
    url = absolute_url(request, state.session.board_url)
    return in_each_style(partial(write_reminder, state.named(state.waiting_for), current, url))


def _reach(request: HttpRequest) -> dict[str, bool]:
    return reach(absolute_url(request, "/"))
