"""What anyone may see: the chart, the results, each round, the feeds and, at last, the replay."""

from datetime import datetime
from itertools import groupby
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import translation
from django.utils.translation import gettext as _
from django.views.decorators.http import conditional_page, require_safe

from common.addresses import absolute_url
from common.cache import BoundedCache
from common.errors import Refused
from salvo.domain.charts import known_chart, revealed_chart
from salvo.domain.position import Position
from salvo.domain.posts.forum import Forum
from salvo.domain.posts.picture import draw_round
from salvo.domain.shots import shots_of, sinkings_in
from salvo.domain.subscriptions import deadlines_calendar, rounds_feed
from salvo.domain.summaries import (
    describe_ending,
    report_of,
    round_lines,
    round_status,
    standing_of,
    standings_with_places,
)
from salvo.models import Publication
from salvo.views.access import spectator_page
from sessions_app.domain.nights import result_shown_for
from sessions_app.models import Session
from sessions_app.views.access import public_page
from sessions_app.views.screen import ending_scene, lobby_scene

# Results lists this many of the latest rounds, unless it is asked for all of them.
_LATEST_ROUNDS = 10

_pictures: BoundedCache[tuple[str, int, datetime, str], bytes] = BoundedCache(size=64)


def watch_context(position: Position) -> dict[str, Any]:
    published = len(position.publications)
    return {
        "session": position.session,
        "round": round_status(position),
        "chart": known_chart(position),
        "latest": position.bulletin(published) if published else None,
        "survivors": [position.label(player) for player in position.game.active],
        "outcome": describe_ending(position),
    }


def display(request: HttpRequest, session: Session) -> HttpResponse:
    context: dict[str, Any] = {"session": session}
    if session.is_locked:
        position = Position.of(session)
        context |= watch_context(position) | _places_context(position)
        in_play = {"scene": "play", "origin": absolute_url(request, "")}
        context |= ending_scene(session) if position.is_decided else in_play
    else:
        context |= lobby_scene(request, session)
    return render(request, "salvo/display.html", context)


def results(request: HttpRequest, session: Session) -> HttpResponse:
    context: dict[str, Any] = {"session": session}
    if session.is_locked:
        position = Position.of(session)
        lines = round_lines(
            position, None if request.GET.get("rounds") == "all" else _LATEST_ROUNDS
        )
        context |= _places_context(position) | {
            "round": round_status(position),
            "outcome": describe_ending(position),
            "podium": result_shown_for(session).podium if position.is_decided else [],
            "left": [len(each.survivors) for each in position.game.rounds],
            "rounds": lines,
            "published": len(position.publications),
        }
    return render(request, "salvo/results.html", context)


@require_safe
@spectator_page
def round_page(request: HttpRequest, position: Position, number: int) -> HttpResponse:
    publication = _publication(position, number)
    forum, report = Forum(position, absolute_url(request, "")), report_of(position, number)
    context = {
        "session": position.session,
        "report": report,
        "picture_url": forum.picture_url(report),
        "published_at": publication.created_at,
        "versions": forum.results_of_round(number),
        "previous": number - 1,
        "following": number + 1 if number < len(position.publications) else None,
    }
    return render(request, "salvo/round.html", context)


@require_safe
@conditional_page
@spectator_page
def picture(request: HttpRequest, position: Position, number: int) -> HttpResponse:
    session, publication = position.session, _publication(position, number)
    code, corrected = session.code, publication.attempt > 1
    with translation.override(session.language):
        png = _pictures.get(
            (code, publication.pk, publication.created_at, session.language),
            lambda: draw_round(position.bulletin(number), code, corrected=corrected),
        )
    # Not for long, since an undo changes it.
    return HttpResponse(png, "image/png", headers={"Cache-Control": "public, max-age=60"})


@require_safe
@spectator_page
def replay(request: HttpRequest, position: Position) -> HttpResponse:
    if not position.session.is_closed:
        raise Refused(
            _("The ocean stays hidden until the moderator closes the session."), status=404
        )
    game = position.game
    steps = range(len(game.rounds) + 1)
    number = next((step for step in steps if str(step) == request.GET.get("round")), 0)
    fired = groupby(shots_of(position, number) if number else (), key=lambda shot: shot.player)
    context = {
        "session": position.session,
        "number": number,
        "steps": steps,
        "following": number + 1 if number + 1 in steps else None,
        "chart": revealed_chart(
            position, number, game.rounds[number - 1].departed if number else ()
        ),
        "players": [standing_of(position, player) for player in game.ocean.players],
        "fired": [
            (position.label(player, in_round=number), list(shots)) for player, shots in fired
        ],
        "sinkings": [line for result in game.rounds for line in sinkings_in(position, result)],
    }
    return render(request, "salvo/replay.html", context)


@require_safe
@public_page
def atom(request: HttpRequest, session: Session) -> HttpResponse:
    feed = rounds_feed(session, absolute_url(request, ""))
    return HttpResponse(feed.writeString("utf-8"), feed.content_type)


@require_safe
@public_page
def calendar(request: HttpRequest, session: Session) -> HttpResponse:
    content = deadlines_calendar(session, absolute_url(request, session.board_url))
    return HttpResponse(content, "text/calendar; charset=utf-8")


def _places_context(position: Position) -> dict[str, Any]:
    standings = standings_with_places(position)
    return {
        "standings": standings,
        "champion": next((each for each in standings if each.is_champion), None),
        "is_decided": position.is_decided,
    }


def _publication(position: Position, number: int) -> Publication:
    if 1 <= number <= len(position.publications):
        return position.publications[number - 1]
    words = _("Round %(round)s has not been published.")
    if any(each.round.number == number for each in position.history):
        words = _("Round %(round)s was undone, and has not been published again.")
    raise Refused(words % {"round": number}, status=404)
