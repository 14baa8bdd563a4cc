"""The announcement as plain text, in the active language."""

from django.utils.translation import gettext as _

from common.times import format_time
from sessions_app.domain.interruptions import interruptions_of
from sessions_app.models import Session


def announcement_text(session: Session, url: str) -> str:
    paragraphs = [
        _heading(session),
        [f"{label}: {time}" for label, time in stated_times(session)],
        _way_in(session, url),
        [session.details],
        [f"{label}: {text}" for label, text in _terms(session) if text],
        [_("Play is free. You need no account and no app.")],
    ]
    joined = ("\n".join(filter(None, lines)) for lines in paragraphs)
    return "\n\n".join(filter(None, joined))


def invitation(session: Session) -> str:
    """A label for the game's link, which says what someone who follows it can still do."""
    if session.is_closed:
        return _("See the record")
    return _("Watch") if session.is_locked else _("Join")


def stated_times(session: Session) -> list[tuple[str, str]]:
    """In the session's zone: paper and pasted text cannot know the reader's."""
    moments = {
        _("Starts"): session.starts_at,
        _("Registration closes"): session.registration_deadline,
    }
    return [(label, format_time(at, session.zone)) for label, at in moments.items() if at]


def _heading(session: Session) -> list[str]:
    hosted = {"game": session.game.label, "organizer": session.host_name}
    lines = [session.title, _("%(game)s, hosted by %(organizer)s") % hosted]
    if session.practice:
        lines.append(_("This is a practice session."))
    return [*lines, *map(str, interruptions_of(session))]


def _way_in(session: Session, url: str) -> list[str]:
    spelled = session.game.spell(session.code)
    code = f"{session.code} ({spelled})" if spelled else session.code
    return [f"{invitation(session)}: {url}", _("Game code: %(code)s") % {"code": code}]


def _terms(session: Session) -> list[tuple[str, str]]:
    stated = [(_("Who may play"), session.eligibility), (_("Prize"), session.prize)]
    return [*stated, *session.game.describe_options(session)]
