"""The event that a restore adds to the log of every game that is not closed."""

from dataclasses import dataclass
from datetime import datetime
from zoneinfo import ZoneInfo

from django.utils.translation import gettext as _

from common.times import format_time
from sessions_app.domain.events import Event


@dataclass(frozen=True)
class Restored(Event):
    action = "restored"

    went_back_to: str | None = None  # Releases before 2.0.0 did not store it.
    time_zone: str = "UTC"
    fleets_revealed: bool = False

    def sentence(self) -> str:
        sentences = [_("The site was restored from a backup.")]
        if self.went_back_to:
            time = format_time(datetime.fromisoformat(self.went_back_to), ZoneInfo(self.time_zone))
            sentences.append(_("It went back to %(time)s.") % {"time": time})
        sentences.append(
            _("Anything later is no longer in this game’s record, but its results may be known.")
        )
        if self.fleets_revealed:
            sentences.append(
                _("Its fleets have been revealed, so it can only be restarted or cancelled.")
            )
        return " ".join(sentences)
