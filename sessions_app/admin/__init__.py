"""Django admin for what both games share. Importing a module registers its pages."""

from sessions_app.admin import community, history, sessions

__all__ = ["community", "history", "sessions"]
