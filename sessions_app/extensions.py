"""What the shared code asks about series.

The `series` app sits above this one and both games, so they cannot import it. It registers a
`SeriesDirectory` when Django starts, and they call the functions here. Each takes one cheap query
for a session that is in no series.
"""

from dataclasses import dataclass
from datetime import datetime
from typing import Protocol

from sessions_app.models import Entry, Session


@dataclass(frozen=True)
class SeriesLink:
    """The series that a session belongs to. None of these values ever changes."""

    code: str
    link_url: str  # The permanent link, which leads on to the game that is open or running.
    qr_url: str  # The QR code of that link.
    public_url: str  # The page with the table.
    hosts_url: str


@dataclass(frozen=True)
class KnownPlayer:
    name: str  # As the table spells it.
    last_played: datetime | None  # None for a name that has only been given points.


class SeriesDirectory(Protocol):
    def series_of(self, session: Session) -> SeriesLink | None: ...

    def has_season_prize(self, session: Session) -> bool: ...

    def series_with_code(self, typed: str) -> SeriesLink | None: ...

    def entries_in_series(self, session: Session, device: str) -> list[Entry]: ...

    def known_player(self, session: Session, name: str) -> KnownPlayer | None: ...


_directory: SeriesDirectory


def register(directory: SeriesDirectory) -> None:
    global _directory
    _directory = directory


def series_of(session: Session) -> SeriesLink | None:
    return _directory.series_of(session)


def has_season_prize(session: Session) -> bool:
    return _directory.has_season_prize(session)


def series_with_code(typed: str) -> SeriesLink | None:
    """Ask this before looking for a session, since a series can take over a session's code."""
    return _directory.series_with_code(typed)


def entries_in_series(session: Session, device: str) -> list[Entry]:
    """For each seat that the device holds, its latest entry in another game of this one's series.

    The latest comes first. A player who joins with one of these seats keeps their rejoin code.
    """
    return _directory.entries_in_series(session, device)


def known_player(session: Session, name: str) -> KnownPlayer | None:
    """The player of this session's series whose points somebody with this name would share."""
    return _directory.known_player(session, name)
