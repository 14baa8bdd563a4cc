"""Where a radio game stands: its history, and all that follows from it."""

from collections.abc import Hashable, Iterator, Sequence
from functools import cached_property

from django.db.models import QuerySet, Value

from calls.domain.history import Called, History, MadeCall, Undone, read_histories, read_history
from calls.domain.roster import LockedRoster, cache_key, locked_roster, locked_rosters
from calls.models import Claim
from calls.rules.calls import history_check
from calls.rules.commentary import Commentary, comment_on
from calls.rules.formats import Format
from calls.rules.results import Results, judge
from common.cache import BoundedCache
from common.words import SAYABLE, list_words
from sessions_app.domain.lifecycle import Paused, Resumed
from sessions_app.domain.outcomes import StatusChanged
from sessions_app.models import Outcome, Session
from sessions_app.rules.outcome import Verdict

_shared: BoundedCache[Hashable, tuple[History, Results]] = BoundedCache(size=32)


def shared_position(session: Session) -> "Position":
    """For a call, its feed and pages that a crowd asks for. The history is read once a revision.

    The session must have been read just now. Inside `changing`, ask before changing anything.
    """
    position = Position(session)
    if session.is_locked:
        position.share()
    return position


def positions_of(sessions: Sequence[Session]) -> Iterator["Position"]:
    """Of locked sessions, in three queries at most however many they are."""
    histories, rosters = read_histories(sessions), locked_rosters(sessions)
    for session in sessions:
        position = Position(session)
        position.history, position.roster = histories[session.pk], rosters[session.pk]
        yield position


def waiting_claims(session: Session) -> QuerySet[Claim]:
    return session.claims.filter(elimination=None, afloat_check=None)


class Position:
    """A session's present state. Each part is read once, when it is first wanted."""

    def __init__(self, session: Session) -> None:
        self.session = session
        self.format = Format.of(session.options)

    def share(self) -> None:
        """Take the history and results that are kept for this revision, or else keep these."""
        self.history, self.results = _shared.get(
            cache_key(self.session),
            lambda: (self.history, self.results),
            version=self.session.revision,
            aside=self.session.is_tryout,
        )

    def after(self, call: MadeCall) -> "Position":
        """The position once this call has been made, with nothing read again."""
        following = Position(self.session)
        following.history, following.latest_news = self.history.after(call), Called.action
        if self.format.fire:
            following.last_aims = self.last_aims
        return following

    @cached_property
    def history(self) -> History:
        return read_history(self.session) if self.session.is_locked else History()

    @cached_property
    def roster(self) -> LockedRoster:
        return locked_roster(self.session)

    @cached_property
    def results(self) -> Results:
        return self.results_after(self.history.calls)

    def results_after(self, calls: Sequence[MadeCall]) -> Results:
        """The results as they would be if these calls were the official history."""
        called, out = [call.coordinate for call in calls], [call.disqualified for call in calls]
        return Results(self.roster.index, called, self.format.lives, out)

    @property
    def out_of_play(self) -> frozenset[int]:
        return self.history.disqualified

    @cached_property
    def active(self) -> list[int]:
        return self.results.active(self.out_of_play)

    @property
    def verdict(self) -> Verdict | None:
        """What the session's outcome says, worked out with no query of its own."""
        return judge(self.results.roster_size, self.active)

    @property
    def winner(self) -> int | None:
        """The winner's entry id. A game that was called off has none."""
        verdict = self.verdict
        return verdict.winner_id if verdict and not self.session.was_called_off else None

    def takes_calls(self, outcome: Outcome | None) -> bool:
        """Whether a host may make a call now. `outcome` is the session's."""
        return not (outcome or self.session.is_paused or self.session.is_closed)

    @property
    def last_call_sank_all(self) -> bool:
        """Fleets that were disqualified since then count, for that promotes nobody (R13)."""
        calls = self.history.calls
        return bool(calls) and not self.results.active(calls[-1].disqualified)

    @property
    def may_hold_playoff(self) -> bool:
        """Whether a tie for first place could still be played off."""
        return self.format.playoff and not self.session.is_closed and self.last_call_sank_all

    @cached_property
    def public_lives(self) -> dict[int, int]:
        """Each fleet's lives by entry id. Empty in the official game, where they are secret."""
        return self.results.lives_left() if self.format.is_short else {}

    @cached_property
    def left_after_each_call(self) -> list[int]:
        return self.results.left_after_each_call(self.out_of_play)

    def sparings_missed(self, entry_id: int) -> list[int]:
        """The calls that spared others while this fleet was disqualified (R18)."""
        calls = self.history.calls
        return [n for n in self.results.spared if entry_id in calls[n - 1].disqualified]

    @cached_property
    def commentary(self) -> Commentary | None:
        """On the last call that stands."""
        return self.commentary_on(len(self.history)) if self.history.calls else None

    def commentary_on(self, number: int) -> Commentary:
        """As things stood when that call was made."""
        credited = self.history.calls[number - 1].credited
        return comment_on(self.results, number, self.roster.names, credited)

    @property
    def allows_choosing(self) -> bool:
        """Whether a host may choose a call, rather than draw it or take advice (R18, R21)."""
        return not (self.format.is_short or self.roster.has_paper_seats)

    @cached_property
    def last_aims(self) -> dict[int, str]:
        """By entry id, the cell that each player aimed at last. Private, from hosts too (R23)."""
        return dict(self.session.aims.values_list("entry", "cell"))

    @cached_property
    def claimed(self) -> list[int]:
        """The entries whose claim waits for an answer, in the order of claiming."""
        return [entry for _, entry in sorted(row for row in self._claims_and_verified if row[0])]

    @cached_property
    def verified(self) -> set[int]:
        return {entry for claim, entry in self._claims_and_verified if not claim}

    @cached_property
    def _claims_and_verified(self) -> list[tuple[int, int]]:
        """Pairs of a waiting claim's id and its entry's, and of 0 and a verified entry's id."""
        claims = waiting_claims(self.session).order_by().values_list("pk", "entry")
        verified = self.session.eliminations.in_force().order_by().values_list(Value(0), "entry")
        return list(claims.union(verified, all=True))

    @cached_property
    def unverified(self) -> list[int]:
        """The entries that are out and neither verified nor disqualified, the latest first."""
        return self.results.latest_eliminated(leaving_out={*self.verified, *self.out_of_play})

    @cached_property
    def latest_change(self) -> str:
        """A token such as '12+1': the number of moves, and of status changes if there are any.

        A form carries it, so that a stale confirmation can be refused.
        """
        move, changes = self.history.move, self.history.status_changes
        return f"{move}+{changes}" if changes else str(move)

    @cached_property
    def latest_news(self) -> str:
        """The action of the latest call, undo, stop, resumption or change of a player's status."""
        actions = [kind.action for kind in (Called, Undone, Paused, Resumed, StatusChanged)]
        told = self.session.log.filter(action__in=actions)
        return told.values_list("action", flat=True).last() or ""

    @cached_property
    def history_check(self) -> str:
        return history_check(self.session.fingerprint, self.history.called)

    def name_some(self, entry_ids: Sequence[int]) -> str:
        """'A, B and C', cut short if there are too many to say."""
        names = [self.roster.names[entry_id] for entry_id in entry_ids[: SAYABLE + 1]]
        return list_words(names, total=len(entry_ids))
