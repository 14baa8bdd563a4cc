"""A host checks claims and reviews eliminated fleets (R10)."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from accounts.models import User
from calls.domain import claims
from calls.domain.fleets import hosts_may_see, review_of
from calls.domain.position import Position
from calls.forms import VerifyForm
from calls.views.dashboard import answer_with_update
from common import refusals
from common.errors import Refused
from sessions_app.models import Entry, Session
from sessions_app.views.access import host_page, is_htmx
from sessions_app.views.confirming import Question, confirm, get_or_post


@get_or_post
@host_page
def verify(request: HttpRequest, session: Session, host: User) -> HttpResponse:
    form = VerifyForm(request.POST)
    if request.method != "POST":
        return redirect(session.dashboard_url)
    with refusals.Attempt() as attempt:
        finding = claims.verify_claim(session, host, **refusals.cleaned(form))
        if is_htmx(request):
            return answer_with_update(request, session, "finding", finding=finding)
        level = messages.SUCCESS if finding.elimination else messages.WARNING
        messages.add_message(request, level, finding.sentence)
        return redirect(session.dashboard_url)
    context = {"verify_error": attempt.refusal, "verify_form": form}
    return answer_with_update(request, session, "finding", refused=True, **context)


@get_or_post
@host_page
def verify_all(request: HttpRequest, session: Session, host: User) -> HttpResponse:
    if request.method != "POST":
        question = Question(
            _("Verify all the fleets that are out?"),
            _("Each gets its own record, with you as the verifier."),
            _("Verify all"),
        )
        return confirm(request, session, question, lambda data: None)
    with refusals.Attempt() as attempt:
        words = claims.verify_all(session, host)
        if is_htmx(request):
            return answer_with_update(request, session, "finding", verified_all=words)
        messages.success(request, words)
        return redirect(session.dashboard_url)
    refusal = attempt.refusal
    return answer_with_update(request, session, "finding", refused=True, verify_error=refusal)


@require_safe
@host_page
def review(request: HttpRequest, session: Session, host: User, seed: int) -> HttpResponse:
    entry, position = get_object_or_404(session.entries, seed=seed), Position(session)
    if not hosts_may_see(position, entry):
        raise Refused(_("That fleet is afloat, so only its player may see it."), status=403)
    return review_page(request, position, entry, for_hosts=True)


def review_page(
    request: HttpRequest, position: Position, entry: Entry, *, for_hosts: bool
) -> HttpResponse:
    """For a fleet that the viewer has been found to have a right to see."""
    context = {
        "session": position.session,
        "entry": entry,
        "for_hosts": for_hosts,
        **review_of(position, entry),
        "eliminations": entry.eliminations.select_related("by", "call__reversal"),
    }
    return render(request, "calls/review.html", context)
