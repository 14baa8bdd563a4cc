"""The outbox's way to a game."""

from sessions_app.models.games import get as engine_for

__all__ = ["engine_for"]
