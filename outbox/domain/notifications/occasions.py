"""What players are notified of, in which words, and until when.

A notification is worked out from how its game stands now: once to queue it, and again to send it.
So one that has stopped being true is never sent. Its words hold only what is public, and that the
reader's own orders are missing.
"""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from datetime import datetime, tzinfo
from functools import partial

from django.db.models import QuerySet
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from common.times import format_time, latest_believable
from outbox.domain import reminders
from outbox.domain.news import Topic
from outbox.rules import timing
from sessions_app.domain import seats
from sessions_app.domain.events import sentence_of
from sessions_app.domain.outcomes import out_of_play
from sessions_app.models import LogEntry, Outcome, Session, games


@dataclass(frozen=True)
class Notification:
    session: Session
    name: str
    at: datetime  # When it happened, or fell due.
    late_at: datetime
    # Given some seats' ids: those of them that it is for, each with the page that it opens.
    pages: Callable[[Collection[int]], dict[int, str]]
    words: StrOrPromise  # They may name the next two.
    round: int = 0
    time: datetime | None = None
    outcome: LogEntry | None = None  # Its sentence follows the words.
    # A reminder is of something to come. The others are news, which is only for those who had
    # subscribed when it happened.
    is_reminder: bool = False

    @property
    def event_id(self) -> str:
        """A start or deadline that has moved gives another id, and so another reminder."""
        return f"{self.session.code}_{self.name}_{self.at.timestamp():.0f}"

    def sentence(self, zone: tzinfo) -> str:
        said = self.words % {
            "round": self.round,
            "time": self.time and format_time(self.time, zone),
        }
        return f"{said} {sentence_of(self.outcome)}" if self.outcome else said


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
            opened, ends = session.created_at, (session.starts_at, session.registration_deadline)
            ahead = [end for end in ends if end and end > opened]
            late_at = min([opened + timing.NEWS_LASTS, *ahead])
            words, pages = _("The next game is open to join."), partial(_regulars, session)
            if start := session.starts_at:
                words = _("The next game is open to join. It starts on %(time)s.")
            yield Notification(session, "open", opened, late_at, pages, words, time=start)


def _reminders(running: QuerySet[Session]) -> Iterator[Notification]:
    for each in reminders.timely(running, timing.PUSH_BEFORE_START):
        session, number, at = each.session, each.round, each.moment
        if number:
            name, pages = f"orders{number}", partial(_without_orders, session)
            words = _("Your orders for round %(round)s are missing. They are due %(time)s.")
        elif session.mode not in _modes_with_rounds() and not session.game.position(session):
            name, pages = "start", partial(_players_and_regulars, session)
            words = _("The game starts within ten minutes: %(time)s.")
        else:
            continue
        yield Notification(
            session, name, each.due_from, at, pages, words, number, at, is_reminder=True
        )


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
            name, late_at = f"over{row.pk}", row.created_at + timing.NEWS_LASTS
            words, pages = _("The game is over."), partial(_to_results, session)
            yield Notification(session, name, row.created_at, late_at, pages, words, outcome=row)
    for session, row in rounds.items():
        if row.data and row.action == "round_published":
            late_at = row.created_at + timing.NEWS_LASTS
            if deadline := row.data["next_deadline"]:
                late_at = min(late_at, datetime.fromisoformat(deadline))
            number = row.data["round"]
            name, pages = (
                f"round{number}.{row.data['attempt']}",
                partial(_in_round, session, number),
            )
            words = _("Round %(round)s is published. See what it did.")
            yield Notification(session, name, row.created_at, late_at, pages, words, number)


def _regulars(session: Session, seat_ids: Collection[int]) -> dict[int, str]:
    """Those who have played in the game's series, and could still join this game."""
    if not session.takes_registrations:
        return {}
    others, played = session.sibling_ids(), seats.games_of(seat_ids)
    joined = {seat for seat, game in played if game == session.pk}
    regulars = {seat for seat, game in played if game in others} - joined
    return dict.fromkeys(regulars, session.get_absolute_url())


def _players_and_regulars(session: Session, seat_ids: Collection[int]) -> dict[int, str]:
    boards = dict.fromkeys(seats.entries_played_from(session, seat_ids), session.board_url)
    return _regulars(session, seat_ids) | boards


def _in_round(session: Session, number: int, seat_ids: Collection[int]) -> dict[int, str]:
    """Those who went out before this round hear no more until the game is over."""
    sunk, players = session.game.eliminated(session), seats.entries_played_from(session, seat_ids)
    gone = {*out_of_play(session), *(entry for entry in sunk if sunk[entry] < number)}
    return {seat: session.board_url for seat in players if players[seat] not in gone}


def _without_orders(session: Session, seat_ids: Collection[int]) -> dict[int, str]:
    missing = session.game.missing_orders(session)
    players = seats.entries_played_from(session, seat_ids)
    return {seat: session.board_url for seat in players if players[seat] in missing}


def _to_results(session: Session, seat_ids: Collection[int]) -> dict[int, str]:
    results = reverse("sessions:results", args=[session.code])
    return dict.fromkeys(seats.entries_played_from(session, seat_ids), results)
