"""The public events that a destination has yet to hear of, and which of them it wants."""

import secrets
from collections.abc import Collection
from dataclasses import dataclass, field
from datetime import UTC, datetime
from heapq import merge
from typing import Any, NamedTuple

from django.db import models
from django.utils import timezone, translation
from django.utils.translation import gettext_lazy as _

from outbox.models import Bookmark, Delivery, Destination, Owner
from series.domain.lookups import series_of
from series.domain.table import Table, counts_for_table, current_table
from series.models import Series, SeriesLogEntry
from sessions_app.domain.events import Event, event_of, sentence_of
from sessions_app.domain.record import closing_fingerprint_of
from sessions_app.models import LogEntry, Session, games


class Topic(models.TextChoices):
    """The sorts of message that a host can choose among."""

    REGISTRATION = "registration", _("The announcement, when registration opens")
    START_REMINDER = "start_reminder", _("A reminder an hour before the start")
    LOCK = "lock", _("The lock, with its fingerprint")
    CHANGES = "changes", _("Notices and changes")
    ROUNDS = "rounds", _("Each round, with its picture and the next deadline")
    DEADLINE_REMINDER = "deadline_reminder", _("A reminder before each deadline")
    CORRECTIONS = "corrections", _("Corrections, disqualifications and resignations")
    OUTCOME = "outcome", _("The outcome, and the close with its fingerprint")
    TABLE = "table", _("The table of the series")
    CALLS = "calls", _("Every call")
    LOG = "log", _("Everything else in the public log")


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
class Message:
    """An event of the log, or one that the outbox makes itself."""

    event_id: str
    action: str
    about: Owner
    sentence: str
    at: datetime = field(default_factory=timezone.now)
    data: dict[str, Any] = field(default_factory=dict)
    event: Event | None = None
    # The actions of the same game's events that are being queued now, its own included.
    queued_with: Collection[str] = ()

    def delivery(self, text: str, **fields: Any) -> Delivery:
        return Delivery(
            session=self.about if isinstance(self.about, Session) else None,
            event_id=self.event_id,
            action=self.action,
            summary=self.sentence,
            text=text,
            **fields,
        )


class Unread(NamedTuple):
    """The messages that a destination wants. The rest is as it will be once they are queued."""

    messages: list[Message]
    bookmarks: list[Bookmark]
    last_series_event: int
    last_table: str


def event_id(at: datetime, name: str) -> str:
    """The time is in it because a restore takes a log back, so that its numbers are used again."""
    return f"evt_{at.astimezone(UTC):%Y%m%d%H%M%S%f}_{name}"


def unlogged_event_id(sort: str) -> str:
    return event_id(timezone.now(), f"{sort}{secrets.token_hex(4)}")


def unread(destination: Destination) -> Unread:
    """The oldest first. Read it in a snapshot, so that no change is seen by half."""
    behind = destination.bookmarks.behind().select_related("session")
    bookmarks, logs = [*behind, *_for_new_games(destination)], []
    for bookmark in bookmarks:
        log, bookmark.last_event = _after(
            bookmark.session, bookmark.last_event, bookmark.needs_introduction
        )
        bookmark.needs_introduction = False
        logs.append(log)
    last_event, last_table = destination.last_series_event, destination.last_table
    if destination.series:
        log, last_event = _after(destination.series, last_event)
        logs.append(log)
    news = list(merge(*logs, key=lambda message: message.at))
    if Topic.TABLE in destination.topics:
        last_table = _add_table(news, last_table)
    wanted = [message for message in news if _is_wanted(message, destination)]
    return Unread(wanted, bookmarks, last_event, last_table)


def offered_topics(owner: Owner) -> list[Topic]:
    """Those that can come up in this session or series."""
    absent = _OF_ONE_GAME.difference(games.get(owner.mode).topics)
    if isinstance(owner, Session) and series_of(owner) is None:
        absent.add(Topic.TABLE)
    return [topic for topic in Topic if topic not in absent]


def _is_wanted(message: Message, destination: Destination) -> bool:
    action, data = message.action, message.data
    topics = {Topic.TABLE if action == "table" else _TOPICS.get(action, Topic.LOG)}
    if action == "notice" and (not data.get("text") or data.get("is_repeat")):
        # In a chat, the earlier notice is still there to be read.
        topics = {Topic.LOG}
    elif action == "undone" or (action == "round_published" and data.get("attempt", 1) > 1):
        topics.add(Topic.CORRECTIONS)
    return not topics.isdisjoint(destination.topics)


def _after(about: Owner, last_read: int, introduce: bool = False) -> tuple[list[Message], int]:
    """The public events after that one in a session's or series' log, and the id of the last."""
    public = about.log.filter(public=True)
    rows: list[LogEntry | SeriesLogEntry] = list(public.filter(pk__gt=last_read))
    # They are numbered among the public events. A row's id would betray how many were private.
    before = public.filter(pk__lte=last_read).count() if rows else 0
    numbered = list(enumerate(rows, start=before + 1))
    if introduce:
        # The first event is the game's creation, whose message describes the game as it is now.
        numbered[:0] = enumerate(about.log.filter(action="created"), start=1)
    actions = {row.action for row in rows}
    with translation.override(about.language):
        messages = [_message(about, row, number, actions) for number, row in numbered]
    return messages, rows[-1].pk if rows else last_read


def _message(
    about: Owner, row: LogEntry | SeriesLogEntry, number: int, queued_with: Collection[str]
) -> Message:
    data, log = row.data or {}, "g" if isinstance(about, Session) else "s"
    if row.action == "closed" and isinstance(about, Session):
        data = {**data, "closing_fingerprint": closing_fingerprint_of(about)}
    name, at = event_id(row.created_at, f"{log}{about.code}_{number:05}"), row.created_at
    return Message(name, row.action, about, sentence_of(row), at, data, event_of(row), queued_with)


def _add_table(news: list[Message], last_digest: str) -> str:
    """If the table is not the one last sent, put it after what changed it. Returns its digest."""
    for cause in reversed([each for each in news if each.action in _MAY_CHANGE_THE_TABLE]):
        about = cause.about
        series = about if isinstance(about, Series) else series_of(about)
        if series and (isinstance(about, Series) or counts_for_table(about)):
            table = current_table(series)
            if not table.rows or table.digest == last_digest:
                break
            news.insert(news.index(cause) + 1, _table_message(series, table, cause))
            return table.digest
    return last_digest


def _table_message(series: Series, table: Table, cause: Message) -> Message:
    rows = [
        {name: getattr(row, name) for name in ("place", "name", "points", "played", "wins")}
        for row in table.rows[:_ROWS_OF_TABLE]
    ]
    data = {"season": table.season.number, "players": len(table.rows), "standings": rows}
    with translation.override(series.language):
        sentence = _("The table of %(series)s has changed.") % {"series": series.title}
    return Message(f"{cause.event_id}_table", "table", series, sentence, cause.at, data)


def _for_new_games(destination: Destination) -> list[Bookmark]:
    """A series' destination hears each later game from its beginning."""
    if destination.series is None:
        return []
    known = destination.bookmarks.values("session")
    new = destination.series.sessions().filter(marked_for_deletion=False).exclude(pk__in=known)
    return [Bookmark(destination=destination, session=game) for game in new]
