"""What happens to a session when the whole site is restored from a backup."""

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
