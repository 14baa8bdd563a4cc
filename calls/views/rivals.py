"""Who is left, and the calls that hit one of them. Boards fetch these on a tap."""

from collections.abc import Callable
from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from calls.domain import gunners, rivals
from calls.domain.position import Position, shared_position
from common.errors import Refused
from sessions_app.domain.grid import Shot, render_grid
from sessions_app.live.page_cache import shared_answer
from sessions_app.models import Session
from sessions_app.views.access import is_htmx, public_page

_NAMES_ON_A_PAGE = 120


@require_safe
@public_page
def afloat(request: HttpRequest, session: Session) -> HttpResponse:
    def context(request: HttpRequest, position: Position) -> dict[str, Any]:
        names = Paginator(rivals.afloat(position), _NAMES_ON_A_PAGE)
        return {"page": names.get_page(request.GET.get("page"))}

    return _shared(request, session, "calls/afloat.html", context)


@require_safe
@public_page
def rival(request: HttpRequest, session: Session, seed: int) -> HttpResponse:
    if not (session.is_locked and Position(session).format.fire):
        sentence = _("The calls that hit a fleet are shown only while players fire.")
        raise Refused(sentence, status=403)

    def context(request: HttpRequest, position: Position) -> dict[str, Any]:
        entry = get_object_or_404(session.entries, seed=seed)
        rival = rivals.rival_of(position, entry.pk)
        hits = [str(call.coordinate) for call in gunners.hits_on(position, entry.pk) if rival.lives]
        shots = {
            cell: Shot("hit" if cell in hits else "miss")
            for cell in map(str, position.history.called if rival.lives else ())
        }
        return {"rival": rival, "hits": hits, "grid": render_grid(rival.name, shots=shots)}

    return _shared(request, session, "calls/rival.html", context)


def _shared(
    request: HttpRequest,
    session: Session,
    template: str,
    context_of: Callable[[HttpRequest, Position], dict[str, Any]],
) -> HttpResponse:
    """A board's part is drawn once for each revision, so aims and claims do not outdate it."""
    is_for_a_board = is_htmx(request) and request.GET.get("part") == "board"

    def draw(request: HttpRequest) -> HttpResponse:
        position = shared_position(session)
        context = {"session": session, "format": position.format, **context_of(request, position)}
        context["is_for_a_board"] = is_for_a_board
        return render(request, template + ("#on-board" if is_for_a_board else ""), context)

    if session.is_tryout:  # It has one reader.
        return draw(request)
    revision = session.revision if is_for_a_board else session.dashboard_revision
    return shared_answer(request, (session.pk, session.epoch, revision), draw)
