"""The announcement page, joining, and what a player can do with their entry."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from accounts.models import User
from common.errors import Refused
from common.web.status import form_status
from sessions_app.engines import engine_for
from sessions_app.forms.actions import JoinForm, MoveForm, NameForm
from sessions_app.models import Entry, Session, StatusChange
from sessions_app.queries import devices
from sessions_app.queries.statuses import standing_change
from sessions_app.services import outcomes, roster
from sessions_app.views.access import is_htmx, player_page, public_page, remembers_device
from sessions_app.views.confirming import Question, confirm, get_or_post, posted
from sessions_app.views.game_pages import pages_for


@require_safe
@remembers_device
@public_page
def announcement(request: HttpRequest, session: Session) -> HttpResponse:
    is_known = not devices.is_newcomer(request)
    name = devices.last_name_used(devices.device_of(request)) if is_known else ""
    return _announcement_page(request, session, JoinForm(initial={"name": name}))


@get_or_post
@remembers_device
@public_page
def join(request: HttpRequest, session: Session) -> HttpResponse:
    if request.method != "POST":
        return redirect(session)
    form, taken_name = JoinForm(request.POST), ""
    if form.is_valid():
        try:
            entry = roster.join(session, devices.device_of(request), **form.cleaned_data)
        except roster.NameTaken as refusal:
            form.add_error("name", f"{refusal} Choose another name.")
            taken_name = refusal.name
        except Refused as refusal:
            form.add_error("name", str(refusal))
        else:
            return redirect(board_url(session, entry))
    return _announcement_page(request, session, form, taken_name)


@require_safe
@remembers_device
@player_page
def board(request: HttpRequest, session: Session, entry: Entry) -> HttpResponse:
    return pages_for(session.mode).board(request, session, entry)


@require_POST
@player_page
def opened(request: HttpRequest, session: Session, entry: Entry) -> HttpResponse:
    """The board page says that it is open, since its GET may change nothing."""
    roster.note_board_opened(session, entry)
    return HttpResponse(status=204) if is_htmx(request) else redirect(board_url(session, entry))


@get_or_post
@player_page
def rename(request: HttpRequest, session: Session, entry: Entry) -> HttpResponse:
    return confirm(
        request,
        session,
        Question("Change your name", "Your fleet stays the same.", "Change name"),
        lambda data: roster.rename(session, entry, data["name"]),
        NameForm(posted(request), initial={"name": entry.name}),
        back=board_url(session, entry),
    )


@get_or_post
@player_page
def withdraw(request: HttpRequest, session: Session, entry: Entry) -> HttpResponse:
    question = Question(
        f"Withdraw {entry.name}?",
        "You give up this fleet. You can join again while registration is open.",
        "Withdraw",
        grave=True,
        done="You have withdrawn.",
    )
    back = board_url(session, entry)
    return confirm(request, session, question, lambda _: roster.remove(session, entry), back=back)


@get_or_post
@player_page
def resign(request: HttpRequest, session: Session, entry: Entry) -> HttpResponse:
    question = Question(
        f"Resign as {entry.name}?",
        "You are out at once, and can still watch.",
        "Resign",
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
    return f"{session.board_url}?player={entry.pk}" if session.shared_devices else session.board_url


def seat_context(request: HttpRequest, session: Session, entry: Entry) -> dict[str, Any]:
    """What sessions/parts/seat.html and seat_help.html need, on either game's board."""
    device = devices.device_of(request)
    held = devices.held_entries(session, device) if session.shared_devices else []
    return {
        "session": session,
        "entry": entry,
        "status_change": standing_change(entry) if session.is_locked else None,
        "other_players": [other for other in held if other != entry],
        "follow": _address_to_follow(request, session, entry),
    }


def _address_to_follow(request: HttpRequest, session: Session, entry: Entry) -> str:
    """A board moves on to a successor, unless its player has come back to look at this game."""
    if session.is_closed and "stay" in request.GET:
        return ""
    return session.board_url + (f"?seat={entry.seat_id}" if session.shared_devices else "")


def _announcement_page(
    request: HttpRequest, session: Session, form: JoinForm, taken_name: str = ""
) -> HttpResponse:
    device, is_known = devices.device_of(request), not devices.is_newcomer(request)
    held = devices.held_entries(session, device) if is_known else []
    if held:
        form.initial["name"] = ""
    context = {
        "session": session,
        "form": form,
        "taken_name": taken_name,
        "held": held,
        "watch_template": pages_for(session.mode).watch_template,
        "lost": devices.lost_entry(session, device) if is_known and not held else None,
        "is_host": isinstance(request.user, User) and session.is_hosted_by(request.user),
        "players": session.entries.count(),
        "options": engine_for(session.mode).describe_options(session),
        **(pages_for(session.mode).watch_context(session) if session.is_locked else {}),
    }
    return render(request, "sessions/announcement.html", context, status=form_status(form))
