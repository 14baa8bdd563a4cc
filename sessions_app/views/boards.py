"""A player's board, and what they can do with their entry."""

from contextlib import AbstractContextManager
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from accounts.domain import throttle
from sessions_app.domain import devices, names, outcomes, roster
from sessions_app.domain.outcomes import change_in_force
from sessions_app.forms.lifecycle import MoveForm
from sessions_app.forms.roster import RenameForm
from sessions_app.models import Entry, Seat, Session, StatusChange
from sessions_app.views.access import is_htmx, player_page, remembers_device
from sessions_app.views.confirming import Question, ask_if_same_person, confirm, get_or_post, posted

# How often one address may withdraw, or rename, within the throttle's window. It gets one more go
# for each player on the roster, since they may all be in one hall.
_GOES_FOR_AN_ADDRESS = 200


@require_safe
@remembers_device
@player_page
def board(request: HttpRequest, session: Session, entry: Entry) -> HttpResponse:
    if "seat" in request.GET:
        return redirect(board_url(session, entry))
    return session.game.board_page(request, session, entry)


@require_POST
@player_page
def opened(request: HttpRequest, session: Session, entry: Entry) -> HttpResponse:
    """Note that the player opened their board. The page posts this, as a GET changes nothing."""
    roster.note_board_opened(session, entry)
    return HttpResponse(status=204) if is_htmx(request) else redirect(board_url(session, entry))


@get_or_post
@player_page
def rename(request: HttpRequest, session: Session, entry: Entry) -> HttpResponse:
    def change(data: dict[str, Any]) -> None:
        with _rationed("rename", request, session):
            roster.rename(session, entry, **data)

    question = Question(_("Change your name"), _("Your fleet stays the same."), _("Change name"))
    form = RenameForm(posted(request), session, initial={"name": entry.name})
    back = board_url(session, entry)
    try:
        return confirm(request, session, question, change, form, back=back)
    except names.NameIsKnown as known:
        again = f"{request.path}?player={entry.pk}"
        return ask_if_same_person(request, session, known.player, form, again, again)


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

    def leave(_data: dict[str, Any]) -> None:
        with _rationed("withdraw", request, session):
            roster.remove(session, entry)

    return confirm(request, session, question, leave, back=board_url(session, entry))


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
    may_be_shared = session.shared_devices or entry.others_on_device
    return session.board_url + (f"?player={entry.pk}" if may_be_shared else "")


def seat_context(request: HttpRequest, session: Session, entry: Entry) -> dict[str, Any]:
    """What sessions/parts/seat.html and seat_help.html need, on either game's board."""
    has_changes = session.is_locked and session.has_rows_in("sessions_app_statuschange")
    change = change_in_force(entry) if has_changes else None
    return {
        "session": session,
        "entry": entry,
        "status_change": change,
        "other_players": entry.others_on_device,
        **seat_words(request, session, entry),
    }


def seat_words(request: HttpRequest, session: Session, entry: Entry) -> dict[str, str]:
    """The part of that context which differs between any two players."""
    return {
        "player": str(entry.pk),
        "rejoin_code": entry.seat.grouped_rejoin_code,
        "follow": _address_to_follow(request, session, entry),
    }


def has_ordinary_seat(session: Session, entry: Entry) -> bool:
    """Whether those two templates have no more to tell this player than they have for `nobody`."""
    is_shared = entry.played_by or entry.others_on_device or entry.device_count > 1
    return not is_shared and (entry.opened_board or session.is_locked)


def nobody(session: Session) -> Entry:
    """Stands for every player with an ordinary seat, while a blank of their boards is drawn."""
    entry = Entry(pk=0, session=session, seat=Seat(pk=0), opened_board=True)
    entry.device_count = 1
    return entry


def _address_to_follow(request: HttpRequest, session: Session, entry: Entry) -> str:
    """A board moves on to a successor, unless its player has come back to look at this game."""
    if session.is_closed and "stay" in request.GET:
        return ""
    # Always by seat: the next game may have somebody else from this device, and not this player.
    return f"{session.board_url}?seat={entry.seat_id}"


def _rationed(action: str, request: HttpRequest, session: Session) -> AbstractContextManager[None]:
    """Each withdrawal retires a seed, and each new name wakes every phone.

    A device can drop its cookie, so its address has a limit too.
    """
    limits = {
        devices.device_of(request): throttle.USUAL_LIMIT,
        throttle.client_address(request): _GOES_FOR_AN_ADDRESS + session.entries.count(),
    }
    return throttle.rationed(f"{action} {session.code}", limits)
