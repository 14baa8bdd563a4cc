"""The announcement as plain text."""

from common.times import format_time
from sessions_app.engines import engine_for
from sessions_app.models import Session


def announcement_text(session: Session, url: str) -> str:
    paragraphs = [
        _heading(session),
        [f"{label}: {time}" for label, time in stated_times(session)],
        _way_in(session, url),
        [session.details],
        [f"{label}: {text}" for label, text in _terms(session) if text],
        ["Play is free. You need no account and no app."],
    ]
    joined = ("\n".join(filter(None, lines)) for lines in paragraphs)
    return "\n\n".join(filter(None, joined))


def invitation_verb(session: Session) -> str:
    """What someone who follows the link can still do."""
    if session.is_closed:
        return "See the record"
    return "Watch" if session.is_locked else "Join"


def stated_times(session: Session) -> list[tuple[str, str]]:
    """In the session's zone: paper and pasted text cannot know the reader's."""
    moments = {"Starts": session.starts_at, "Registration closes": session.registration_deadline}
    return [(label, format_time(at, session.zone)) for label, at in moments.items() if at]


def _heading(session: Session) -> list[str]:
    lines = [session.title, f"{session.game.label}, hosted by {session.organizer}"]
    if session.practice:
        lines.append("This is a practice session.")
    if session.ending == Session.Ending.CANCELLED:
        lines.append(f"This session was cancelled. {session.ending_reason}".strip())
    return lines


def _way_in(session: Session, url: str) -> list[str]:
    spelled = engine_for(session.mode).spell(session.code)
    return [
        f"{invitation_verb(session)}: {url}",
        f"Game code: {session.code} ({spelled})" if spelled else f"Game code: {session.code}",
    ]


def _terms(session: Session) -> list[tuple[str, str]]:
    stated = [("Who may play", session.eligibility), ("Prize", session.prize)]
    return [*stated, *engine_for(session.mode).describe_options(session)]
