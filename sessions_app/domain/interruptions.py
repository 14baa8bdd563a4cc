"""What has interrupted a game or its roster, as every page and post tells it (R13, R14)."""

from dataclasses import dataclass

from django.utils.translation import gettext as _

from common.text import join_sentences
from common.times import format_stored_time
from sessions_app.domain.events import Event
from sessions_app.domain.outcomes import StatusChanged
from sessions_app.models import Session

# Every phone is sent these, so only the latest few are told. The roster and the log have the rest.
_STATUS_CHANGES_TOLD = 3


@dataclass(frozen=True)
class Interruption:
    what: str
    reason: str  # As the host typed it.

    def __str__(self) -> str:
        return join_sentences(self.what, self.reason)


@dataclass(frozen=True)
class Restored(Event):
    action = "restored"

    went_back_to: str | None = None  # Releases before 2.0.0 did not store it.
    time_zone: str = "UTC"
    fleets_revealed: bool = False

    def sentence(self) -> str:
        sentences = [_("The site was restored from a backup.")]
        if self.went_back_to:
            time = format_stored_time(self.went_back_to, self.time_zone)
            sentences.append(_("It went back to %(time)s.") % {"time": time})
        sentences.append(
            _("Anything later is no longer in this game’s record, but its results may be known.")
        )
        if self.fleets_revealed:
            sentences.append(
                _("Its fleets have been revealed, so it can only be restarted or cancelled.")
            )
        return " ".join(sentences)


def why_called_off(session: Session) -> Interruption | None:
    """The cancellation or restart that ended this session."""
    if session.ending == Session.Ending.CANCELLED:
        return Interruption(_("This session was cancelled."), session.ending_reason)
    if session.ending == Session.Ending.RESTARTED:
        return Interruption(_("This session was restarted."), session.ending_reason)
    return None


def why_begun(session: Session) -> Interruption | None:
    """The cancellation or restart that ended the session before this one."""
    before = session.predecessor
    if before is None or not before.was_called_off:
        return None
    if before.ending == Session.Ending.CANCELLED:
        what = _("The game before this one, %(code)s, was cancelled.") % {"code": before.code}
    elif session.is_playoff:
        what = _("The playoff was restarted.")
    else:
        what = _("The game was restarted.")
    return Interruption(what, before.ending_reason)


def interruptions_of(session: Session) -> list[Interruption]:
    return [each for each in (why_begun(session), why_called_off(session)) if each]


def status_news(session: Session) -> list[str]:
    """Who was taken out of play or let back in since the last call or round that stands.

    What was said of that call or round does not count them, so this explains the difference.
    """
    if not session.is_locked or not session.has_rows_in("sessions_app_statuschange"):
        return []
    since = session.status_changes.filter(position__gte=session.game.position(session))
    latest: dict[str, str] = {}
    for name, kind in since.values_list("entry__name", "kind"):
        latest.pop(name, None)
        latest[name] = kind
    told = list(latest.items())[-_STATUS_CHANGES_TOLD:]
    return [StatusChanged(name, kind).sentence() for name, kind in told]
