"""The moderator's moves: publishing, undoing, the deadline, the shots, a draw, a substitute."""

from datetime import timedelta
from functools import wraps
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import User
from common.errors import Refused
from common.words import list_words
from salvo.domain import deadlines, rounds, substitutes
from salvo.domain.position import Position, Stale
from salvo.domain.rounds import preview_of
from salvo.domain.substitutes import why_no_substitutes
from salvo.domain.summaries import round_status
from salvo.domain.timetable import (
    earliest_deadline,
    next_shots_range,
    planned_shots,
)
from salvo.forms import DeadlineForm, NextShotsForm, PublishForm, SubstituteForm
from salvo.rules.game import QUIET_ROUNDS_FOR_DRAW
from salvo.views.access import moderator_page
from sessions_app.forms.lifecycle import MoveForm, ReasonForm
from sessions_app.models import Session
from sessions_app.views.access import View
from sessions_app.views.confirming import Question, confirm, get_or_post, posted


def _move_page(view: View) -> View:
    """For a move in the round that is being played. Once the game is over there is none."""

    @wraps(view)
    def admit(request: HttpRequest, position: Position, host: User) -> HttpResponse:
        if position.round:
            return view(request, position, host)
        messages.warning(request, _("The game is over, so nothing was changed."))
        return redirect(position.session.dashboard_url)

    return get_or_post(moderator_page(admit))


@_move_page
def resolve(request: HttpRequest, position: Position, host: User) -> HttpResponse:
    session, number = position.session, {"round": position.round_number}

    def publish(data: dict[str, Any]) -> None:
        try:
            rounds.publish(session, host, **data)
        except Stale as refusal:
            # This goes back to the dashboard. Showing the next round's preview instead would
            # leave a second click one step from publishing that round too.
            messages.warning(request, str(refusal))
        else:
            words = _("Round %(round)s is published. Copy its post to the forum.")
            messages.success(request, words % number)

    heading, button = _("Preview of round %(round)s"), _("Publish round %(round)s")
    question = Question(heading % number, "", button % number)
    form = PublishForm(posted(request), planned_shots(position), next_shots_range(position))
    template, preview = "salvo/resolve.html", preview_of(position)
    return confirm(request, session, question, publish, form, template=template, preview=preview)


def undo(request: HttpRequest, session: Session, host: User) -> HttpResponse:
    latest = session.game.position(session)
    question = Question(
        _("Undo round %(round)s?") % {"round": latest} if latest else _("Undo the latest round?"),
        _(
            "Everybody has seen its results, so its orders stay frozen. You can correct named "
            "players’ orders, which the public log records, and then publish it again. Nothing "
            "else changes, and random shots come out the same."
        ),
        _("Undo the round"),
        grave=True,
        done=_("The round is undone. Correct what was wrong, then publish it again."),
    )
    return confirm(
        request,
        session,
        question,
        lambda data: rounds.undo(session, host, data["reason"], data["move"]),
        ReasonForm(posted(request)),
    )


@_move_page
def extend(request: HttpRequest, position: Position, host: User) -> HttpResponse:
    assert position.round is not None
    session, start = position.session, max(position.round.deadline, timezone.now())
    quick = {
        _("Add 1 hour"): start + timedelta(hours=1),
        _("Add 6 hours"): start + timedelta(hours=6),
        # A day on the wall clock, so that 19:00 stays 19:00 when the clocks change.
        _("Add 1 day"): start.astimezone(session.zone) + timedelta(days=1),
    }
    suggested = position.options.cadence.deadline_after(start)
    question = Question(
        _("Extend the deadline of round %(round)s") % {"round": position.round_number},
        _("Every page and the calendar feed follow, and players can send orders until then."),
        _("Set the deadline"),
        done=_("The deadline has moved."),
    )
    return confirm(
        request,
        session,
        question,
        lambda data: deadlines.change_deadline(session, host, data["deadline"], data["move"]),
        DeadlineForm(posted(request), session, deadline=suggested),
        template="salvo/extend.html",
        round=round_status(position),
        quick=quick,
        move=position.move,
        earliest=earliest_deadline(session, position.round),
    )


@_move_page
def plan_shots(request: HttpRequest, position: Position, host: User) -> HttpResponse:
    question = Question(
        _("Shots in round %(round)s") % {"round": position.round_number + 1},
        _(
            "Later rounds keep this number until you change it. Players learn it when the round "
            "opens."
        ),
        _("Save"),
    )
    return confirm(
        request,
        position.session,
        question,
        lambda data: rounds.plan_shots(position.session, host, **data),
        NextShotsForm(posted(request), planned_shots(position), next_shots_range(position)),
    )


@_move_page
def declare_draw(request: HttpRequest, position: Position, host: User) -> HttpResponse:
    names = [position.playing_name(player) for player in position.game.active]
    survivors = list_words(names, most=len(names))
    words = _(
        "After %(count)s rounds with no new hit, you may end the game as a draw between %(names)s."
    )
    question = Question(
        _("Declare a draw?"),
        words % {"count": QUIET_ROUNDS_FOR_DRAW, "names": survivors},
        _("Declare the draw"),
        grave=True,
    )
    session = position.session
    return confirm(
        request,
        session,
        question,
        lambda data: rounds.declare_draw(session, host, data["move"]),
        MoveForm(posted(request)),
    )


@_move_page
def substitute(request: HttpRequest, position: Position, host: User) -> HttpResponse:
    if reason := why_no_substitutes(position):
        raise Refused(reason, status=409)
    session = position.session
    question = Question(
        _("Bring in a substitute"),
        _(
            "The substitute takes over the player’s ships, and the public log says so. The "
            "player’s saved orders are dropped, their run of missed deadlines ends, and they lose "
            "this game’s board. This cannot be taken back."
        ),
        _("Give them the place"),
        grave=True,
        done=_("The substitute is in. Send them their ships and private link."),
    )
    return confirm(
        request,
        session,
        question,
        lambda data: substitutes.substitute(session, host, **data),
        SubstituteForm(posted(request), position),
        back=reverse("salvo:messages", args=[session.code]) if request.POST else "",
    )
