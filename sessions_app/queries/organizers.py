"""What an organizer's permanent link leads to."""

from accounts.models import User
from sessions_app.models import Session, Stage


def current_sessions_of(organizer: User) -> list[Session]:
    """The newest first."""
    offered = Session.objects.on_offer().filter(organizer=organizer).order_by("-pk")
    # Last week's game, finished but never closed, should not stand in the way of this week's.
    return list(offered.exclude(stage_now=Stage.FINISHED) or offered)  # type: ignore[misc]
