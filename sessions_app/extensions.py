"""What the settings form asks about series."""

from sessions_app.models import Session


def has_season_prize(session: Session) -> bool:
    return bool(session.parent and session.parent.season_prize)
