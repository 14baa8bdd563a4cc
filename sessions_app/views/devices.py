"""A player's devices: getting the seat back with its rejoin code, and signing out (R15)."""

from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from accounts.domain import throttle
from common import refusals
from common.refusals import form_status
from sessions_app import codes
from sessions_app.domain import devices, lookups, seats
from sessions_app.domain.handovers import game_for_pairing
from sessions_app.domain.seats import sessions_with_seat
from sessions_app.forms.codes import RejoinForm
from sessions_app.forms.roster import NameForm
from sessions_app.models import Entry, Seat, Session
from sessions_app.views.access import player_page, public_page, remembers_device
from sessions_app.views.boards import board_url
from sessions_app.views.confirming import Question, confirm, get_or_post, posted

_TYPED_CODE_COOKIE = "battleship_typed_code"


@get_or_post
@remembers_device
@public_page
def rejoin(request: HttpRequest, session: Session) -> HttpResponse:
    return _rejoin(request, session, RejoinForm(posted(request), session))


def offer_to_rejoin(typed_code: str) -> HttpResponse:
    """Lead from the home page's box to a form with the rejoin code filled in.

    The code travels in a cookie, so that the browser is not left at an address that holds it.
    """
    response = redirect("sessions:rejoin_any_game")
    response.set_cookie(
        _TYPED_CODE_COOKIE,
        codes.normalize(typed_code),
        max_age=60,
        httponly=True,
        samesite="Lax",
        secure=settings.SESSION_COOKIE_SECURE,
    )
    return response


@get_or_post
@remembers_device
def rejoin_any_game(request: HttpRequest) -> HttpResponse:
    typed = request.COOKIES.get(_TYPED_CODE_COOKIE, "")
    response = _rejoin(request, None, RejoinForm(posted(request), None, typed))
    response.delete_cookie(_TYPED_CODE_COOKIE)
    return response


def _rejoin(request: HttpRequest, session: Session | None, form: RejoinForm) -> HttpResponse:
    if form.is_valid():
        typed = form.cleaned_data["rejoin_code"]
        keys = guess_keys(request, codes.fold_code(typed))
        with refusals.shown_on(form, "rejoin_code"), throttle.guessing("rejoin", *keys):
            game, seat = seats.rejoin(session, devices.device_of(request), typed)
            if session and game != session:
                sentence = _("That rejoin code is for another game: %(game)s. You are there now.")
                messages.warning(request, sentence % {"game": game})
            return open_seat(request, game, seat)
    context: dict[str, object] = {"session": session, "form": form}
    if session and not game_for_pairing(session).is_closed:
        name = request.GET.get("name", "")
        context["pairing_form"] = NameForm(None, session, initial={"name": name})
    return render(request, "sessions/rejoin.html", context, status=form_status(form))


@get_or_post
@player_page
def sign_out(request: HttpRequest, session: Session, entry: Entry) -> HttpResponse:
    text = _("You stay in the game. To open your board here again, you need your rejoin code.")
    question = Question(
        _("Sign out this device?"),
        text,
        _("Sign out this device"),
        grave=True,
        done=_("This device is signed out."),
    )
    return confirm(
        request,
        session,
        question,
        lambda _data: seats.sign_out_device(session, entry, devices.device_of(request)),
        back=board_url(session, entry),
        template="sessions/sign_out.html",
        entry=entry,
    )


@get_or_post
@player_page
def sign_out_others(request: HttpRequest, session: Session, entry: Entry) -> HttpResponse:
    question = Question(
        _("Sign out your other devices?"),
        _(
            "Only this device will open your board. Your rejoin code is replaced, and so is your "
            "private link if you have one."
        ),
        _("Sign out my other devices"),
        grave=True,
        done=_("Your other devices are signed out. Note your new rejoin code, under Help."),
    )
    return confirm(
        request,
        session,
        question,
        lambda _data: seats.sign_out_others(session, entry, devices.device_of(request)),
        back=board_url(session, entry),
    )


@require_POST
@player_page
def keep_others(request: HttpRequest, session: Session, entry: Entry) -> HttpResponse:
    seats.keep_other_devices(entry, devices.device_of(request))
    return redirect(board_url(session, entry))


def open_seat(request: HttpRequest, session: Session, seat: Seat) -> HttpResponse:
    """Lead a device that has just taken a seat to its board, or say why it has none here."""
    for entry in lookups.entries_on_device(session, devices.device_of(request)):
        if entry.seat_id == seat.pk:
            return redirect(board_url(session, entry))
    sentence = _("You have your seat back. It last played in %(game)s, and has no board here.")
    messages.info(request, sentence % {"game": sessions_with_seat(seat.pk).last()})
    return redirect(session)


def guess_keys(request: HttpRequest, guess: str, prefix: int = 2) -> tuple[str, str]:
    """Who is guessing, without counting a whole club's Wi-Fi as one person.

    One key is the device. A guesser can drop its cookie, so the other is the address with the
    start of the guess, which bounds their tries yet seldom touches a neighbour.
    """
    return devices.device_of(request), f"{throttle.client_address(request)} {guess[:prefix]}"
