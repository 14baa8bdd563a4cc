"""What can come of one request to a destination."""

from dataclasses import dataclass, field
from datetime import timedelta
from enum import StrEnum


class Cause(StrEnum):
    """Why a message did not arrive. These codes are stored, and pages put them into words."""

    NAME_NOT_FOUND = "name_not_found"
    NO_CONNECTION = "no_connection"
    CERTIFICATE = "certificate"
    TOO_SLOW = "too_slow"
    SERVICE_ERROR = "service_error"
    RATE_LIMITED = "rate_limited"
    OWN_ERROR = "own_error"
    # The service has answered, but this site's database would not store the answer.
    UNRECORDED = "unrecorded"
    # The service turned this message down, but may well take the next.
    REFUSED = "refused"
    NOT_ALLOWED = "not_allowed"
    GONE = "gone"
    WRONG_KEY = "wrong_key"
    REDIRECTED = "redirected"
    NEEDS_THREAD = "needs_thread"
    NOT_THE_SERVICE = "not_the_service"

    @property
    def stops_destination(self) -> bool:
        """Whether trying again is pointless until a host has put something right."""
        return self in (
            Cause.NOT_ALLOWED,
            Cause.GONE,
            Cause.WRONG_KEY,
            Cause.REDIRECTED,
            Cause.NEEDS_THREAD,
            Cause.NOT_THE_SERVICE,
        )


@dataclass(frozen=True)
class Sent:
    remote_id: str = ""
    # How long the service wants to be left alone before the next request.
    wait: timedelta | None = None


@dataclass(frozen=True)
class Held:
    """A forum has the post, and shows it only if one of its moderators approves it."""


@dataclass(frozen=True)
class Uploaded:
    """A forum has taken the picture, and the post that shows it is still to be sent."""

    address: str


@dataclass(frozen=True)
class Failed:
    cause: Cause
    status: int | None = None
    reason: str = ""  # A few words of the service's own.
    wait: timedelta | None = None


@dataclass(frozen=True)
class PictureRefused:
    """The message can still be sent without its picture."""

    failure: Failed


@dataclass(frozen=True)
class PrivateLimitReached:
    """Private messages must wait this long, but public ones can go on."""

    wait: timedelta


@dataclass(frozen=True)
class Separately:
    """What came of several deliveries, by their ids, that each went to a different person."""

    sent: list[int] = field(default_factory=list)
    # They are no longer wanted, or can never arrive.
    dropped: list[int] = field(default_factory=list)
    # Each is tried again by itself, and holds up no other.
    failed: dict[int, Failed] = field(default_factory=dict)


Result = Sent | Held | Uploaded | PictureRefused | PrivateLimitReached | Separately | Failed


def cause_of_status(status: int) -> Cause:
    """What an HTTP status other than success means."""
    if status == 429:
        return Cause.RATE_LIMITED
    if status in (401, 403):
        return Cause.WRONG_KEY
    if status in (404, 410):
        return Cause.GONE
    if status == 405:
        return Cause.NOT_THE_SERVICE
    if 300 <= status < 400:
        return Cause.REDIRECTED
    if 400 <= status < 500 and status not in (408, 409, 423, 425):
        return Cause.REFUSED
    return Cause.SERVICE_ERROR
