"""Which of a host's choices each event falls under."""

from outbox.models import Destination, Owner, Topic
from outbox.queries.news import News
from series.models import Series
from series.queries.lookups import series_of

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
    Topic.OUTCOME: ["outcome", "draw_declared", "closed"],
    Topic.TABLE: ["series_points", "series_season"],
    Topic.CALLS: ["called", "undone"],
}
_TOPICS = {action: topic for topic, actions in ACTIONS.items() for action in actions}
_ONLY_IN = {Topic.ROUNDS: "salvo", Topic.DEADLINE_REMINDER: "salvo", Topic.CALLS: "radio"}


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
    has_table = isinstance(owner, Series) or series_of(owner) is not None
    return [
        topic
        for topic in Topic
        if _ONLY_IN.get(topic, owner.mode) == owner.mode and (has_table or topic != Topic.TABLE)
    ]


def default_topics(kind: str) -> list[str]:
    """A bot can ignore what it has no use for, but people would tire of the whole log."""
    left_out = [Topic.CALLS] if kind == Destination.Kind.WEBHOOK else [Topic.CALLS, Topic.LOG]
    return [topic.value for topic in Topic if topic not in left_out]
