"""Starting a playoff, which closes the session and so asks first."""

from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from accounts.models import User
from calls.forms import PlayoffForm
from calls.queries.host_view import to_verify
from calls.queries.position import Position
from calls.reports.formats import playoff_format
from calls.services.playoffs import check_playoff, start_playoff
from calls.views.access import host_page
from common.errors import Refused
from common.words import number
from sessions_app.models import Session
from sessions_app.views.confirming import Question, confirm, get_or_post, posted


@get_or_post
@host_page
def playoff(request: HttpRequest, session: Session, host: User) -> HttpResponse:
    position, form = Position(session), PlayoffForm(posted(request))
    if session.is_closed or not position.unverified:
        del form.fields["verify_all"]
    return confirm(
        request,
        session,
        Question(_("Start the playoff?"), _what_will_happen(position), _("Start the playoff")),
        lambda data: start_playoff(
            session, host, data["move"], verify_all=data.get("verify_all", False)
        ),
        form,
    )


def _what_will_happen(position: Position) -> str:
    try:
        names = position.name_some(check_playoff(position))
    except Refused as refusal:
        return str(refusal)
    sentences = [
        _("%(names)s play again, with new fleets.") % {"names": names},
        playoff_format(position.format.playoff_lives),
    ]
    if position.session.is_closed:
        return " ".join(sentences)
    sentences.append(
        _("This session closes with no winner. Then nothing in it can be undone or verified.")
    )
    if claims := to_verify(position).claims:
        waiting = ngettext(
            "%(count)s claim is waiting, and will be checked first.",
            "%(count)s claims are waiting, and will be checked first.",
            claims,
        )
        sentences.append(waiting % {"count": number(claims)})
    return " ".join(sentences)
