"""The visitor of a try-out asks for the next call at once (R25)."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from calls.domain.calling import draw_call
from calls.views.access import player_page
from common import refusals
from sessions_app.models import Entry, Session
from sessions_app.views.access import is_htmx, refusal_page


@require_POST
@player_page
def hurry(request: HttpRequest, session: Session, entry: Entry) -> HttpResponse:
    if not session.is_tryout:
        return refusal_page(request, _("Only a try-out can be hurried."), 422)
    # It is refused only once the game is over, which the board then shows.
    with refusals.Attempt():
        draw_call(session, None)
    return HttpResponse(status=204) if is_htmx(request) else redirect(session.board_url)
