"""What anyone may see: the chart, the results, each round and, after the close, the replay."""

from datetime import datetime
from functools import partial
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.cache import get_conditional_response, set_response_etag
from django.views.decorators.http import require_safe

from common.cache import BoundedCache
from common.web.addresses import absolute_url
from salvo.models import Publication
from salvo.queries.position import Position
from salvo.queries.summaries import describe_ending, report_of, round_status, standing_of, standings
from salvo.reports.charts import public_chart, revealed_chart
from salvo.reports.picture import draw_round
from salvo.reports.spreadsheet import shots_of
from salvo.rules import list_cells
from salvo.views.access import spectator_page
from salvo.views.pastes import forum_of, in_each_style
from sessions_app.models import Session
from sessions_app.views.access import is_htmx

_pictures: BoundedCache[tuple[str, int, datetime], bytes] = BoundedCache(size=64)


def watch_context(state: Position) -> dict[str, Any]:
    published = len(state.publications)
    return {
        "session": state.session,
        "round": round_status(state),
        "chart": public_chart(state.game),
        "latest": state.bulletin(published) if published else None,
        "survivors": state.named(state.game.active),
        "outcome": describe_ending(state),
    }


@require_safe
@spectator_page
def chart(request: HttpRequest, state: Position) -> HttpResponse:
    """The announcement page's part that follows the game."""
    return render(request, "salvo/parts/watch.html#chart", watch_context(state))


def display(request: HttpRequest, session: Session) -> HttpResponse:
    game = watch_context(Position.of(session)) if session.is_locked else {}
    context = {**game, "session": session, "url": absolute_url(request, session.get_absolute_url())}
    template = "salvo/display.html#screen" if is_htmx(request) else "salvo/display.html"
    return render(request, template, context)


def results(request: HttpRequest, session: Session) -> HttpResponse:
    context: dict[str, Any] = {"session": session}
    if session.is_locked:
        state = Position.of(session)
        context |= {
            "round": round_status(state),
            "standings": standings(state),
            "bulletins": [
                state.bulletin(number) for number in range(len(state.publications), 0, -1)
            ],
        }
    template = "salvo/results.html#results" if is_htmx(request) else "salvo/results.html"
    return render(request, template, context)


@require_safe
@spectator_page
def round_page(request: HttpRequest, state: Position, number: int) -> HttpResponse:
    publication = _publication(state, number)
    post, forum = report_of(state, number), forum_of(request, state)
    context = {
        "session": state.session,
        "post": post,
        "attempt": publication.attempt,
        "published_at": publication.created_at,
        "pastes": in_each_style(partial(forum.results, post)),
        "picture_url": forum.picture_url(post),
        "previous": number - 1,
        "following": number + 1 if number < len(state.publications) else None,
    }
    return render(request, "salvo/round.html", context)


@require_safe
@spectator_page
def picture(request: HttpRequest, state: Position, number: int) -> HttpResponse:
    publication, code = _publication(state, number), state.session.code
    png = _pictures.get(
        (code, publication.pk, publication.created_at),
        lambda: draw_round(state.bulletin(number), code, corrected=publication.attempt > 1),
    )
    # Not for long, since an undo changes it.
    response = HttpResponse(png, "image/png", headers={"Cache-Control": "public, max-age=60"})
    set_response_etag(response)
    return get_conditional_response(request, response["ETag"], response=response) or response


@require_safe
@spectator_page
def replay(request: HttpRequest, state: Position) -> HttpResponse:
    if not state.session.is_closed:
        raise Http404("The ocean stays hidden until the moderator closes the session.")
    game = state.game
    steps = range(len(game.rounds) + 1)
    number = next((step for step in steps if str(step) == request.GET.get("round")), 0)
    departed = game.rounds[number - 1].departed if number else ()
    fired: dict[str, list[Any]] = {}
    for shot in shots_of(state, number) if number else ():
        fired.setdefault(shot.player, []).append(shot)
    context = {
        "session": state.session,
        "number": number,
        "steps": steps,
        "following": number + 1 if number + 1 in steps else None,
        "chart": revealed_chart(game, number, departed),
        "players": [standing_of(state, player) for player in game.ocean.players],
        "fired": list(fired.items()),
        "sinkings": [
            {
                "round": result.number,
                "owner": state.name(sinking.ship.owner),
                "cells": list_cells(sinking.ship.cells),
                "by": state.named(sinking.by),
            }
            for result in game.rounds
            for wave in result.waves
            for sinking in wave.sinkings
        ],
    }
    return render(request, "salvo/replay.html", context)


def _publication(state: Position, number: int) -> Publication:
    if 1 <= number <= len(state.publications):
        return state.publications[number - 1]
    if any(each.round.number == number for each in state.history):
        raise Http404(f"Round {number} was undone, and has not been published again.")
    raise Http404(f"Round {number} has not been published.")
