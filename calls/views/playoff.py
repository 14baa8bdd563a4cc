"""Starting a playoff, which closes the session and so asks first."""

from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _

from accounts.models import User
from calls.domain.claims import foresee_closing
from calls.domain.formats import playoff_format
from calls.domain.playoffs import check_playoff, start_playoff
from calls.domain.position import Position
from common import refusals
from sessions_app.forms.lifecycle import MoveForm
from sessions_app.models import Session
from sessions_app.views.access import host_page
from sessions_app.views.confirming import Question, confirm, get_or_post, posted


@get_or_post
@host_page
def playoff(request: HttpRequest, session: Session, host: User) -> HttpResponse:
    text = _what_will_happen(Position(session))
    return confirm(
        request,
        session,
        Question(_("Start the playoff?"), text, _("Start the playoff")),
        lambda data: start_playoff(session, host, data["move"]),
        MoveForm(posted(request)),
    )


def _what_will_happen(position: Position) -> str:
    with refusals.Attempt() as attempt:
        names = position.name_some(check_playoff(position))
    if attempt.refusal:
        return str(attempt.refusal)
    sentences = [
        _("%(names)s play again, with new fleets.") % {"names": names},
        playoff_format(position.format.playoff_lives),
    ]
    if not position.session.is_closed:
        sentences += [
            _("This session closes with no winner. Then nothing in it can be undone."),
            foresee_closing(position),
        ]
    return " ".join(sentences)
