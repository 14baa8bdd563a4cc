"""A player's board, and what they can do with their entry."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from sessions_app.forms.actions import MoveForm, NameForm
from sessions_app.models import Entry, Session, StatusChange
from sessions_app.queries.statuses import change_in_force
from sessions_app.services import outcomes, roster
from sessions_app.views.access import is_htmx, player_page, remembers_device
from sessions_app.views.confirming import Question, confirm, get_or_post, posted
from sessions_app.views.game_pages import pages_for


@require_safe
@remembers_device
@player_page
def board(request: HttpRequest, session: Session, entry: Entry) -> HttpResponse:
    return pages_for(session.mode).board(request, session, entry)


@require_POST
@player_page
def opened(request: HttpRequest, session: Session, entry: Entry) -> HttpResponse:
    """Note that the player opened their board. The page posts this, as a GET changes nothing."""
    roster.note_board_opened(session, entry)
    return HttpResponse(status=204) if is_htmx(request) else redirect(board_url(session, entry))


@get_or_post
@player_page
def rename(request: HttpRequest, session: Session, entry: Entry) -> HttpResponse:
    return confirm(
        request,
        session,
        Question(_("Change your name"), _("Your fleet stays the same."), _("Change name")),
        lambda data: roster.rename(session, entry, data["name"]),
        NameForm(posted(request), session, initial={"name": entry.name}),
        back=board_url(session, entry),
    )


@get_or_post
@player_page
def withdraw(request: HttpRequest, session: Session, entry: Entry) -> HttpResponse:
    question = Question(
        _("Withdraw %(name)s?") % {"name": entry.name},
        _("You give up your place in this playoff.")
        if session.is_playoff
        else _("You give up this fleet. You can join again while registration is open."),
        _("Withdraw"),
        grave=True,
        done=_("You have withdrawn."),
    )
    back = board_url(session, entry)
    return confirm(
        request, session, question, lambda _data: roster.remove(session, entry), back=back
    )


@get_or_post
@player_page
def resign(request: HttpRequest, session: Session, entry: Entry) -> HttpResponse:
    sentences = [_("You are out at once, and can still watch.")]
    if session.is_locked:
        sentences.append(outcomes.foresee(session, entry, StatusChange.Kind.RESIGNED))
    question = Question(
        _("Resign as %(name)s?") % {"name": entry.played_by or entry.name},
        " ".join(sentences),
        _("Resign"),
        grave=True,
    )
    kind = StatusChange.Kind.RESIGNED
    return confirm(
        request,
        session,
        question,
        lambda data: outcomes.change_status(session, entry, kind, None, move=data["move"]),
        MoveForm(posted(request)),
        back=board_url(session, entry),
    )


def board_url(session: Session, entry: Entry) -> str:
    """It names the player wherever the device may hold more than one seat."""
    return session.board_url + (f"?player={entry.pk}" if _may_be_shared(session, entry) else "")


def seat_context(request: HttpRequest, session: Session, entry: Entry) -> dict[str, Any]:
    """What sessions/parts/seat.html and seat_help.html need, on either game's board."""
    has_changes = session.is_locked and session.has_rows_in("sessions_app_statuschange")
    change = change_in_force(entry) if has_changes else None
    return {
        "session": session,
        "entry": entry,
        "status_change": change,
        "other_players": entry.others_on_device,
        "follow": _address_to_follow(request, session, entry),
    }


def _address_to_follow(request: HttpRequest, session: Session, entry: Entry) -> str:
    """A board moves on to a successor, unless its player has come back to look at this game."""
    if session.is_closed and "stay" in request.GET:
        return ""
    return session.board_url + (f"?seat={entry.seat_id}" if _may_be_shared(session, entry) else "")


def _may_be_shared(session: Session, entry: Entry) -> bool:
    return session.shared_devices or bool(entry.others_on_device)
