"""The event that a restore adds to the log of every game that is not closed."""

from dataclasses import dataclass

from django.utils.translation import gettext as _

from sessions_app.events.base import Event


@dataclass(frozen=True)
class Restored(Event):
    action = "restored"

    def sentence(self) -> str:
        return _(
            "The site was restored from a backup. Anything that happened in this game after "
            "that backup was made is no longer in the record."
        )
