"""Changing a session's announcement and settings."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from accounts.models import User
from common import refusals
from sessions_app.domain.settings import change_settings, deadline_warnings, needs_cause, options_of
from sessions_app.forms.settings import CauseForm, ChangeSettingsForm
from sessions_app.models import Notice, Session
from sessions_app.views.access import host_page
from sessions_app.views.confirming import REFUSED, get_or_post, posted


@get_or_post
@host_page
def settings(request: HttpRequest, session: Session, host: User) -> HttpResponse:
    data = posted(request)
    form = ChangeSettingsForm(data, session)
    options = session.game.options_form(data, initial=options_of(session), prefix="options")
    for name in session.game.options_fixed_at_lock if session.is_locked else ():
        # Only the widget: a POST that changes the value anyway is refused with the cause.
        options.fields[name].widget.attrs["disabled"] = True
    cause = CauseForm(data)
    is_valid, warning = all([form.is_valid(), options.is_valid(), cause.is_valid()]), ""
    is_valid = is_valid and form.fits(session.game, options.cleaned_data)
    if options.is_valid() and session.is_locked:
        warning = session.game.foresee_options(session, options.cleaned_data)
    if is_valid and (not warning or "warned" in request.POST):
        values = {**form.cleaned_data, "options": options.cleaned_data}
        with refusals.shown_on(form):
            notice = change_settings(session, host, values, **cause.cleaned_data)
            report_change(request, session, notice, _("The settings are saved."))
            return redirect("sessions:notice" if notice else "sessions:dashboard", session.code)
    context = {
        "session": session,
        "form": form,
        "options": options,
        "warning": warning,
        "cause": cause if needs_cause(session) else None,
    }
    status = 200 if data is None else REFUSED
    return render(request, "sessions/settings.html", context, status=status)


def report_change(request: HttpRequest, before: Session, notice: Notice | None, saved: str) -> None:
    """Tell a host that new settings are saved, and what is left for them to do."""
    read_it_out = _("The change is saved. Read it out, and paste it where you announced the game.")
    messages.success(request, read_it_out if notice else saved)
    warn_of_deadline(request, Session.objects.get(pk=before.pk), before)


def warn_of_deadline(request: HttpRequest, session: Session, before: Session | None = None) -> None:
    for warning in deadline_warnings(session, before):
        messages.warning(request, warning)
