"""The admin's review of radio games. It changes nothing, and draws no fleet that is afloat."""

from calls.admin import eliminations, history, unverified

__all__ = ["eliminations", "history", "unverified"]
