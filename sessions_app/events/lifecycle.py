"""A session's course, from its creation to its close and its successor."""

from dataclasses import dataclass

from django.utils.translation import gettext as _

from sessions_app.events.base import Event
from sessions_app.models import Outcome


@dataclass(frozen=True)
class Created(Event):
    action = "created"

    def sentence(self) -> str:
        return _("The session was created.")


@dataclass(frozen=True)
class Paused(Event):
    action = "paused"

    reason: str

    def sentence(self) -> str:
        return " ".join([_("Play was stopped."), self.reason]).strip()


@dataclass(frozen=True)
class Resumed(Event):
    action = "resumed"

    reason: str

    def sentence(self) -> str:
        return " ".join([_("Play was resumed."), self.reason]).strip()


@dataclass(frozen=True)
class OutcomeChanged(Event):
    action = "outcome"

    kind: str  # An `Outcome.Kind`.
    winner: str | None
    cause: str  # An `Outcome.Cause`.
    allows_resigning: bool
    rests_on: str = ""  # See `Outcome.rests_on`.
    substitute: str | None = None  # Who won, if a substitute played the winner's place.

    def sentence(self) -> str:
        cause = self.rests_on or self.cause
        return Outcome.explain(
            self.kind, self.winner, cause, self.allows_resigning, self.substitute
        )


@dataclass(frozen=True)
class Closed(Event):
    action = "closed"

    ending: str  # "finished", "cancelled" or "restarted"
    reason: str

    def sentence(self) -> str:
        words = {
            "finished": _("The session was closed."),
            "cancelled": _("The session was cancelled."),
            "restarted": _("The session was restarted."),
        }[self.ending]
        return f"{words} {self.reason}".strip()


@dataclass(frozen=True)
class SuccessorStarted(Event):
    action = "successor"

    origin: str  # "restart", "playoff" or "rematch"
    code: str

    def sentence(self) -> str:
        return {
            "restart": _("The restart is game %(code)s."),
            "playoff": _("The playoff is game %(code)s."),
            "rematch": _("The rematch is game %(code)s."),
        }[self.origin] % {"code": self.code}


@dataclass(frozen=True)
class PredecessorNamed(Event):
    action = "predecessor"

    origin: str  # "restart", "playoff" or "rematch"
    code: str

    def sentence(self) -> str:
        return {
            "restart": _("This is the restart of game %(code)s."),
            "playoff": _("This is the playoff of game %(code)s."),
            "rematch": _("This is the rematch of game %(code)s."),
        }[self.origin] % {"code": self.code}


@dataclass(frozen=True)
class SuccessorDeleted(Event):
    action = "successor_deleted"
    is_public = False

    code: str

    def sentence(self) -> str:
        return _("Game %(code)s, which followed this one, was deleted.") % {"code": self.code}
