"""What players are notified of, in which words, and until when.

A notification is worked out from how its game stands now: once to queue it, and again to send it.
So one that has stopped being true is never sent. Its words hold only what is public, and that the
reader's own orders are missing.
"""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from datetime import datetime, tzinfo
from typing import ClassVar

from django.db.models import QuerySet
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from common.times import format_time, latest_believable
from outbox.domain import reminders
from outbox.domain.news import Topic
from outbox.rules import timing
from sessions_app.domain import seats
from sessions_app.domain.events import sentence_of
from sessions_app.domain.outcomes import out_of_play
from sessions_app.models import LogEntry, Outcome, Session, games


@dataclass(frozen=True)
class Notification(ABC):
    session: Session
    at: datetime  # When it happened, or fell due.
    late_at: datetime

    # A reminder is of something to come. The others are news, which is only for those who had
    # subscribed when it happened.
    is_reminder: ClassVar[bool] = False

    @property
    def event_id(self) -> str:
        """A start or deadline that has moved gives another id, and so another reminder."""
        return f"{self.session.code}_{self.name}_{self.at.timestamp():.0f}"

    @property
    @abstractmethod
    def name(self) -> str: ...

    @abstractmethod
    def sentence(self, zone: tzinfo) -> str: ...

    @abstractmethod
    def pages(self, seat_ids: Collection[int]) -> dict[int, str]:
        """Those of these seats that it is for, each with the page that it opens."""

    def _players(self, seat_ids: Collection[int]) -> dict[int, int]:
        return seats.entries_played_from(self.session, seat_ids)

    def _regulars(self, seat_ids: Collection[int]) -> dict[int, str]:
        """Those who have played in the game's series, and could still join this game."""
        if not self.session.takes_registrations:
            return {}
        others, played = self.session.sibling_ids(), seats.games_of(seat_ids)
        joined = {seat for seat, game in played if game == self.session.pk}
        regulars = {seat for seat, game in played if game in others} - joined
        return dict.fromkeys(regulars, self.session.get_absolute_url())


class GameOpen(Notification):
    name = "open"

    def sentence(self, zone: tzinfo) -> str:
        if start := self.session.starts_at:
            sentence = _("The next game is open to join. It starts on %(time)s.")
            return sentence % {"time": format_time(start, zone)}
        return _("The next game is open to join.")

    def pages(self, seat_ids: Collection[int]) -> dict[int, str]:
        return self._regulars(seat_ids)


class StartingSoon(Notification):
    name = "start"
    is_reminder = True

    def sentence(self, zone: tzinfo) -> str:
        sentence = _("The game starts within ten minutes: %(time)s.")
        return sentence % {"time": format_time(self.late_at, zone)}

    def pages(self, seat_ids: Collection[int]) -> dict[int, str]:
        boards = dict.fromkeys(self._players(seat_ids), self.session.board_url)
        return self._regulars(seat_ids) | boards


@dataclass(frozen=True)
class RoundPublished(Notification):
    round: int
    attempt: int

    @property
    def name(self) -> str:
        return f"round{self.round}.{self.attempt}"

    def sentence(self, zone: tzinfo) -> str:
        return _("Round %(round)s is published. See what it did.") % {"round": self.round}

    def pages(self, seat_ids: Collection[int]) -> dict[int, str]:
        """Those who went out before this round hear no more until the game is over."""
        session = self.session
        sunk = session.game.eliminated(session)
        gone = {*out_of_play(session), *(entry for entry in sunk if sunk[entry] < self.round)}
        players = self._players(seat_ids)
        return {seat: session.board_url for seat in players if players[seat] not in gone}


@dataclass(frozen=True)
class OrdersMissing(Notification):
    round: int

    is_reminder = True

    @property
    def name(self) -> str:
        return f"orders{self.round}"

    def sentence(self, zone: tzinfo) -> str:
        sentence = _("Your orders for round %(round)s are missing. They are due %(time)s.")
        return sentence % {"round": self.round, "time": format_time(self.late_at, zone)}

    def pages(self, seat_ids: Collection[int]) -> dict[int, str]:
        missing, players = self.session.game.missing_orders(self.session), self._players(seat_ids)
        return {seat: self.session.board_url for seat in players if players[seat] in missing}


@dataclass(frozen=True)
class GameOver(Notification):
    outcome: LogEntry

    @property
    def name(self) -> str:
        return f"over{self.outcome.pk}"

    def sentence(self, zone: tzinfo) -> str:
        return f"{_('The game is over.')} {sentence_of(self.outcome)}"

    def pages(self, seat_ids: Collection[int]) -> dict[int, str]:
        results = reverse("sessions:results", args=[self.session.code])
        return dict.fromkeys(self._players(seat_ids), results)


def may_come(session: Session) -> bool:
    """Whether a player of this game has any notification to look forward to."""
    if session.parent:
        return True
    if session.is_closed or session.is_tryout:
        return False
    if session.mode in _modes_with_rounds():
        return True
    return not session.is_locked and (session.starts_at or timezone.now()) > timezone.now()


def timely(sessions: QuerySet[Session]) -> list[Notification]:
    """Those that are true and not yet late, whoever has had them already."""
    now = timezone.now()
    recent = sessions.filter(marked_for_deletion=False, visitor="").exclude(
        closed_at__lt=now - timing.NEWS_LASTS
    )
    running = recent.filter(closed_at=None, paused_at=None)
    found = [
        *_openings(running, now),
        *_results(recent.filter(mode__in=_modes_with_rounds()), now),
        *_reminders(running),
    ]
    return [each for each in found if each.at <= latest_believable(now) and now < each.late_at]


def _modes_with_rounds() -> list[str]:
    return [game.mode for game in games.registered() if Topic.ROUNDS in game.topics]


def _openings(running: QuerySet[Session], now: datetime) -> Iterator[Notification]:
    new = running.filter(created_at__gt=now - timing.NEWS_LASTS, membership__isnull=False)
    for session in new.filter(origin=""):
        if session.takes_registrations:
            # A host may open a game whose time has come already.
            ends = (session.starts_at, session.registration_deadline)
            ahead = [end for end in ends if end and end > session.created_at]
            late_at = min([session.created_at + timing.NEWS_LASTS, *ahead])
            yield GameOpen(session, session.created_at, late_at)


def _reminders(running: QuerySet[Session]) -> Iterator[Notification]:
    for each in reminders.timely(running, timing.NOTIFY_BEFORE_START):
        session = each.session
        if each.round:
            yield OrdersMissing(session, each.due_from, each.moment, each.round)
        elif session.mode not in _modes_with_rounds() and not session.game.position(session):
            yield StartingSoon(session, each.due_from, each.moment)


def _results(sessions: QuerySet[Session], now: datetime) -> Iterator[Notification]:
    """Of each game: its outcome, or else its latest round, unless that has been undone."""
    rows = LogEntry.objects.filter(
        session__in=sessions.filter(ending__in=["", Session.Ending.FINISHED]),
        action__in=["round_published", "round_undone", "outcome"],
        created_at__gt=now - timing.NEWS_LASTS,
    )
    outcomes: dict[Session, LogEntry] = {}
    rounds: dict[Session, LogEntry] = {}
    for row in rows.select_related("session").order_by("pk"):
        (outcomes if row.action == "outcome" else rounds)[row.session] = row
    for session, row in outcomes.items():
        if row.data and row.data["kind"] != Outcome.Kind.REOPENED:
            rounds.pop(session, None)
            yield GameOver(session, row.created_at, row.created_at + timing.NEWS_LASTS, row)
    for session, row in rounds.items():
        if row.data and row.action == "round_published":
            late_at = row.created_at + timing.NEWS_LASTS
            if deadline := row.data["next_deadline"]:
                late_at = min(late_at, datetime.fromisoformat(deadline))
            number, attempt = row.data["round"], row.data["attempt"]
            yield RoundPublished(session, row.created_at, late_at, number, attempt)
