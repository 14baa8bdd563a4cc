"""The moderator's dashboard, which is safe on a shared screen, and the pages that are not."""

from functools import partial
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import translation
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from accounts.models import User
from common.web.addresses import absolute_url, reach
from salvo.queries.orders import can_be_withdrawn
from salvo.queries.position import Position
from salvo.queries.summaries import describe_ending, report_of, round_status, standing_of, standings
from salvo.reports.charts import public_chart, revealed_chart
from salvo.rules import list_cells, may_declare_draw
from salvo.views.access import moderator_page
from salvo.views.entering import paste_form
from salvo.views.pastes import Paste, forum_of, in_each_style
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
    session, forum = state.session, forum_of(request, state)
    links = SeatLink.objects.filter(ended_at=None, seat__entries__session=session)
    urls = {link.seat_id: seat_link_url(request, session, link.token) for link in links}
    players = []
    for entry in state.entries:
        url = urls.get(entry.seat_id, "")
        write = partial(forum.private_message, entry.pk, seat_url=url)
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
            "by_host": can_be_withdrawn(state, standing.number),
            "waiting": state.round and standing.number in waiting,
            "misses": state.playing.misses_in_a_row(standing.number),
        }
        for standing in standings(state)
    ]
    return {
        "session": state.session,
        "round": round_status(state),
        "move": state.move,
        "outcome": describe_ending(state),
        "rows": sorted(rows, key=lambda row: not row["waiting"]),
        "sent": len(state.orders),
        "active": len(state.playing.active),
        "resolves": state.options.resolves,
        "next_shots": state.round and state.round.next_shots,
        "may_draw": state.round and may_declare_draw(game),
        "chart": public_chart(game),
        "post_label": post_label,
        "post": post,
        "reminder": _reminder(request, state),
    }


def _latest_post(request: HttpRequest, state: Position) -> tuple[str, list[Paste]]:
    """What the forum should hear next, and its label."""
    forum, status = forum_of(request, state), round_status(state)
    if status and status.undone_because:
        write = partial(forum.undo, status.number, status.undone_because)
        return _("Round %(round)s undone") % {"round": status.number}, in_each_style(write)
    if state.publications:
        with translation.override(state.session.language):
            report = report_of(state, len(state.publications))
        return report.heading, in_each_style(partial(forum.results, report))
    if status:
        return _("Opening post"), in_each_style(partial(forum.opening, status))
    return "", []


def _reminder(request: HttpRequest, state: Position) -> list[Paste]:
    forum = forum_of(request, state)
    if not (forum.open_round and forum.missing_orders):
        return []
    return in_each_style(partial(forum.reminder, forum.open_round, with_names=True))


def _reach(request: HttpRequest) -> dict[str, bool]:
    return reach(absolute_url(request, "/"))
