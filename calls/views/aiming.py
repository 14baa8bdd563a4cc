"""A player's aim (R23)."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from calls.domain import aims
from calls.forms import AimForm
from common import refusals
from sessions_app.models import Entry, Session
from sessions_app.views.access import is_htmx, player_page
from sessions_app.views.boards import board_url
from sessions_app.views.confirming import get_or_post


@get_or_post
@player_page
def aim(request: HttpRequest, session: Session, entry: Entry) -> HttpResponse:
    """The board's script is told in JSON how the aim stands. A plain form goes to the board."""
    if request.method != "POST":
        return redirect(board_url(session, entry))
    with refusals.Attempt() as attempt:
        held = aims.set_aim(session, entry, **AimForm(request.POST).asked())
    if refusal := attempt.refusal:
        warns = isinstance(refusal, aims.AtOwnShip)
        if is_htmx(request):
            answer = {**vars(aims.aim_of(entry)), "error": str(refusal), "own_ship": warns}
            return JsonResponse(answer, status=refusal.status)
        context = {"session": session, "entry": entry, "refusal": refusal, "warns": warns}
        context |= {"cell": request.POST.get("cell"), "back": board_url(session, entry)}
        return render(request, "calls/aim.html", context, status=refusal.status)
    if is_htmx(request):
        return JsonResponse(vars(held))
    saved = _("Your aim is saved: %(cell)s.") % vars(held)
    messages.success(request, saved if held.cell else _("You have no aim."))
    return redirect(board_url(session, entry))
