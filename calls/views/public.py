"""Watching a radio game, replaying it, and the fleets that it disclosed."""

from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from calls.domain import commentary
from calls.domain.fleets import calls_grid, disclosed_entries
from calls.domain.position import Position, shared_position
from calls.views.claims import review_page
from common.errors import Refused
from sessions_app.domain.outcomes import StatusChanged
from sessions_app.live.page_cache import shared_page
from sessions_app.models import Session, StatusChange
from sessions_app.views.access import is_htmx, public_page


def watch_context(session: Session) -> dict[str, Any]:
    position = shared_position(session)
    return {"grid": calls_grid(position.history.calls), **commentary.latest_call(position)}


@require_safe
@public_page
@shared_page
def replay(request: HttpRequest, session: Session) -> HttpResponse:
    position = Position(session)
    context: dict[str, Any] = {"session": session}
    if position.history.calls:
        page = Paginator(position.history.calls, 1).get_page(request.GET.get("call"))
        context |= {
            "page": page,
            "call": page[0],
            "spoken": page[0].coordinate.spoken_in(session.language),
            "grid": calls_grid(position.history.calls[: page.number]),
            "commentary": commentary.in_words(position.commentary_on(page.number)),
            "status_news": _status_changes_before(position, page.number),
        }
    return render(request, "calls/replay.html" + ("#step" if is_htmx(request) else ""), context)


@require_safe
@public_page
def fleet(request: HttpRequest, session: Session, seed: int) -> HttpResponse:
    entry, position = get_object_or_404(session.entries, seed=seed), Position(session)
    if entry.pk not in disclosed_entries(position):
        sentence = _(
            "A fleet is shown only after the close, if it was sunk or its player published it."
        )
        raise Refused(sentence, status=403)
    return review_page(request, position, entry, for_hosts=False)


def _status_changes_before(position: Position, number: int) -> list[str]:
    """Why that call counts other fleets than the one before it left."""
    calls, names = position.history.calls, position.roster.names
    before = calls[number - 2].disqualified if number > 1 else frozenset()
    now, kinds = calls[number - 1].disqualified, StatusChange.Kind
    return [
        StatusChanged(names[pk], kinds.DISQUALIFIED if pk in now else kinds.REINSTATED).sentence()
        for pk in sorted(before ^ now)
    ]
