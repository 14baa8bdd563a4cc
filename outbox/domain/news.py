"""The public events that a destination has yet to hear of, and which of them it wants."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from heapq import merge

from django.utils import timezone
from django.utils.translation import gettext as _

from outbox.domain.services import SERVICES
from outbox.domain.services.base import Message
from outbox.models import Bookmark, Destination, Owner, Topic
from series.domain.lookups import series_of
from series.domain.table import Table, counts_for_table, current_table
from series.models import Series, SeriesLogEntry
from sessions_app.domain.events import event_of, sentence_of
from sessions_app.domain.record import closing_fingerprint_of
from sessions_app.models import LogEntry, Session, games

# An action that is not here falls under "everything else in the public log".
ACTIONS = {
    Topic.REGISTRATION: ["created", "registration"],
    Topic.LOCK: ["locked"],
    Topic.CHANGES: [
        *("announcement", "notice", "paused", "resumed", "deadline_moved", "substituted"),
        *("friendly", "series_date", "series_schedule"),
    ],
    Topic.ROUNDS: ["round_opened", "round_published"],
    Topic.CORRECTIONS: ["round_undone", "orders_corrected", "status", "restored"],
    Topic.OUTCOME: ["outcome", "top_gunners", "draw_declared", "closed"],
    Topic.TABLE: ["series_points", "series_scale", "series_season"],
    Topic.CALLS: ["called", "undone"],
}
_TOPICS = {action: topic for topic, actions in ACTIONS.items() for action in actions}
# These come up only in a game that names them in its `topics`.
_OF_ONE_GAME = {Topic.ROUNDS, Topic.DEADLINE_REMINDER, Topic.CALLS}
_ROWS_OF_TABLE = 100
_MAY_CHANGE_THE_TABLE = {
    *("outcome", "status", "closed"),
    *("series_points", "series_scale", "series_merged", "series_parted"),
}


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

    def message(self, batch: Sequence["News"]) -> Message:
        """`batch` is all the news that is being queued with it."""
        row, about = self.row, self.about
        data = row.data or {}
        if row.action == "closed" and isinstance(about, Session):
            data = {**data, "closing_fingerprint": closing_fingerprint_of(about)}
        message = Message(self.event_id, row.action, about, sentence_of(row), row.created_at, data)
        queued_with = {each.action for each in batch if each.about == about}
        return replace(message, event=event_of(row), queued_with=queued_with)


@dataclass(frozen=True)
class Unread:
    """`bookmarks` and `last_series_event` are as they will be once `news` has been queued."""

    news: Sequence[News]
    bookmarks: Sequence[Bookmark]
    last_series_event: int


@dataclass(frozen=True)
class NewTable:
    series: Series
    table: Table
    after: News

    def message(self) -> Message:
        rows = [
            {name: getattr(row, name) for name in ("place", "name", "points", "played", "wins")}
            for row in self.table.rows[:_ROWS_OF_TABLE]
        ]
        season, players = self.table.season.number, len(self.table.rows)
        data = {"season": season, "players": players, "standings": rows}
        sentence = _("The table of %(series)s has changed.") % {"series": self.series.title}
        at = self.after.row.created_at
        return Message(f"{self.after.event_id}_table", "table", self.series, sentence, at, data)


def event_id(at: datetime, name: str) -> str:
    """The time is in it because a restore takes a log back, so that its numbers are used again."""
    return f"evt_{at.astimezone(UTC):%Y%m%d%H%M%S%f}_{name}"


def unlogged_event_id(sort: str) -> str:
    return event_id(timezone.now(), f"{sort}{secrets.token_hex(4)}")


def unread(destination: Destination) -> Unread:
    """The oldest first. Read it in a snapshot, so that no change is seen by half."""
    logs, moved = [], []
    behind = destination.bookmarks.behind().select_related("session")
    for bookmark in [*behind, *_for_new_games(destination)]:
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


def is_wanted(news: News, destination: Destination) -> bool:
    topics = {_TOPICS.get(news.action, Topic.LOG)}
    data = news.row.data or {}
    if news.action == "notice" and (not data.get("text") or data.get("is_repeat")):
        # In a chat, the earlier notice is still there to be read.
        topics = {Topic.LOG}
    elif news.action == "undone" or (
        news.action == "round_published" and data.get("attempt", 1) > 1
    ):
        topics.add(Topic.CORRECTIONS)
    return not topics.isdisjoint(destination.topics)


def offered_topics(owner: Owner) -> list[Topic]:
    """Those that can come up in this session or series."""
    absent = _OF_ONE_GAME.difference(games.get(owner.mode).topics)
    if isinstance(owner, Session) and series_of(owner) is None:
        absent.add(Topic.TABLE)
    return [topic for topic in Topic if topic not in absent]


def default_topics(kind: str) -> list[str]:
    return [topic.value for topic in Topic if topic not in SERVICES[kind].unticked_topics]


def table_after(news: Sequence[News], last_digest: str) -> NewTable | None:
    """The table as it is now, if this news has made it other than the one that was last sent."""
    for each in reversed([each for each in news if each.action in _MAY_CHANGE_THE_TABLE]):
        about = each.about
        series = about if isinstance(about, Series) else series_of(about)
        if series and (isinstance(about, Series) or counts_for_table(about)):
            found = NewTable(series, current_table(series), each)
            return found if found.table.rows and found.table.digest != last_digest else None
    return None


def _after(about: Owner, last_read: int) -> list[News]:
    public = about.log.filter(public=True)
    rows: list[LogEntry | SeriesLogEntry] = list(public.filter(pk__gt=last_read))
    before = public.filter(pk__lte=last_read).count() if rows else 0
    return [News(about, row, number) for number, row in enumerate(rows, start=before + 1)]


def _for_new_games(destination: Destination) -> list[Bookmark]:
    """A series' destination hears each later game from its beginning."""
    if destination.series is None:
        return []
    known = destination.bookmarks.values("session")
    new = destination.series.sessions().filter(marked_for_deletion=False).exclude(pk__in=known)
    return [Bookmark(destination=destination, session=game) for game in new]
