"""The public events that a destination has yet to hear of."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from heapq import merge

from outbox.models import Bookmark, Destination, Owner
from series.models import SeriesLogEntry
from sessions_app.models import LogEntry


@dataclass(frozen=True)
class News:
    """One public event, with the session or series in whose log it stands."""

    about: Owner
    row: LogEntry | SeriesLogEntry
    # Its place among that log's public events. A row's id would betray how many were private.
    number: int

    @property
    def action(self) -> str:
        return self.row.action

    @property
    def event_id(self) -> str:
        log = "g" if isinstance(self.row, LogEntry) else "s"
        return event_id(self.row.created_at, f"{log}{self.about.code}_{self.number:05}")


@dataclass(frozen=True)
class Unread:
    """`bookmarks` and `last_series_event` are as they will be once `news` has been queued."""

    news: Sequence[News]
    bookmarks: Sequence[Bookmark]
    last_series_event: int


def event_id(at: datetime, name: str) -> str:
    """The time is in it because a restore takes a log back, so that its numbers are used again."""
    return f"evt_{at.astimezone(UTC):%Y%m%d%H%M%S%f}_{name}"


def unread(destination: Destination) -> Unread:
    """The oldest first. Read it in a snapshot, so that no change is seen by half."""
    logs, moved = [], []
    for bookmark in [*_behind(destination), *_for_new_games(destination)]:
        session = bookmark.session
        news = _after(session, bookmark.last_event)
        bookmark.last_event = news[-1].row.pk if news else bookmark.last_event
        if bookmark.needs_introduction:
            # The first event is the game's creation, whose message describes the game as it is now.
            news[:0] = [News(session, row, 1) for row in session.log.filter(action="created")]
            bookmark.needs_introduction = False
        logs.append(news)
        moved.append(bookmark)
    last = destination.last_series_event
    if series := destination.series:
        logs.append(_after(series, last))
        last = logs[-1][-1].row.pk if logs[-1] else last
    return Unread(list(merge(*logs, key=lambda news: news.row.created_at)), moved, last)


def _after(about: Owner, last_read: int) -> list[News]:
    public = about.log.filter(public=True)
    rows: list[LogEntry | SeriesLogEntry] = list(public.filter(pk__gt=last_read))
    before = public.filter(pk__lte=last_read).count() if rows else 0
    return [News(about, row, number) for number, row in enumerate(rows, start=before + 1)]


def _behind(destination: Destination) -> list[Bookmark]:
    return list(destination.bookmarks.behind().select_related("session"))


def _for_new_games(destination: Destination) -> list[Bookmark]:
    """A series' destination hears each later game from its beginning."""
    if destination.series is None:
        return []
    known = destination.bookmarks.values("session")
    games = destination.series.sessions().filter(marked_for_deletion=False).exclude(pk__in=known)
    return [Bookmark(destination=destination, session=game) for game in games]
