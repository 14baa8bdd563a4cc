"""A locked session's game, replayed from its history.

A `Position` holds every secret. Views take from it what their viewer may see, and never hand it to
a template.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

from django.utils import timezone

from common.cache import BoundedCache
from common.english import list_words
from salvo.models import Orders, Publication, Round
from salvo.reports.bulletin import Bulletin, bulletin_for
from salvo.rules import Game, Verdict, judge
from sessions_app.models import Entry, Outcome, Session, StatusChange
from sessions_app.queries.statuses import ACTIVE, ELIMINATED

_WITH_PUBLICATIONS = ("round", "by", "retraction__by", "declared_draw__by")

_replays: BoundedCache[tuple[object, ...], Game] = BoundedCache(size=32)


@dataclass(frozen=True)
class Position:
    """Players go by number here, as in the rules: from 1, in the order of the roster."""

    session: Session
    entries: Sequence[Entry]
    history: Sequence[Publication]
    status_changes: Sequence[tuple[int, str]]

    @classmethod
    def of(cls, session: Session) -> Self:
        # Publications first: a page reads outside a transaction, and whatever a publication
        # depends on was there before it.
        history = list(session.publications.select_related(*_WITH_PUBLICATIONS))
        changes = list(session.status_changes.values_list("entry_id", "kind"))
        return cls(session, list(session.entries.all()), history, changes)

    @cached_property
    def publications(self) -> list[Publication]:
        """Those that stand: one for each round so far."""
        return [publication for publication in self.history if publication.stands]

    @cached_property
    def game(self) -> Game:
        latest = _replays.get(self._key(self.publications), self._play_latest)
        return latest.without(self.departed)

    @cached_property
    def departed(self) -> dict[int, str]:
        """Players who are out of play now, with 'disqualified' or 'resigned'."""
        return self._departed_after(len(self.status_changes))

    @cached_property
    def verdict(self) -> Verdict | None:
        return judge(self.game, draw_declared=self.draw_declared)

    @property
    def draw_declared(self) -> bool:
        return bool(self.publications) and hasattr(self.publications[-1], "declared_draw")

    @cached_property
    def round(self) -> Round | None:
        """The round to be resolved next, unless the game is over."""
        if self.verdict or self.session.is_closed:
            return None
        return self.session.rounds.get(number=self.round_number)

    @property
    def round_number(self) -> int:
        return len(self.publications) + 1

    @property
    def attempt(self) -> int:
        return 1 + sum(each.round.number == self.round_number for each in self.history)

    @property
    def is_frozen(self) -> bool:
        """Whether this round's results have been seen, so that only a host can change orders."""
        return self.attempt > 1

    @property
    def deadline_has_passed(self) -> bool:
        now = self.session.paused_at or timezone.now()
        return self.round is not None and self.round.deadline <= now

    @property
    def move(self) -> str:
        return name_move(len(self.publications), len(self.history))

    @cached_property
    def orders(self) -> dict[int, Orders]:
        """The orders that count so far in this round, for each active player who has any."""
        rows = self.round.orders.all() if self.round else ()
        latest = self._latest(rows)
        return {player: latest[player] for player in self.game.active if player in latest}

    @property
    def entered_by_host(self) -> list[int]:
        return [player for player, row in self.orders.items() if row.by_id is not None]

    @property
    def waiting_for(self) -> list[int]:
        return [player for player in self.game.active if player not in self.orders]

    @cached_property
    def numbers(self) -> Mapping[int, int]:
        """Each player's number, by the id of their entry."""
        return {entry.pk: number for number, entry in enumerate(self.entries, start=1)}

    @cached_property
    def names(self) -> list[str]:
        return [entry.name for entry in self.entries]

    def entry(self, player: int) -> Entry:
        return self.entries[player - 1]

    def name(self, player: int) -> str:
        return self.names[player - 1]

    def named(self, players: Iterable[int]) -> list[str]:
        return [self.name(player) for player in players]

    def status(self, player: int) -> str:
        return self.departed.get(player) or (ACTIVE if player in self.game.active else ELIMINATED)

    def eliminated_in(self, player: int) -> int | None:
        return next((each.number for each in self.game.rounds if player in each.eliminated), None)

    def bulletin(self, number: int) -> Bulletin:
        return bulletin_for(self.game, self.names, number)

    def describe(self, verdict: Verdict) -> str:
        if names := self.named(verdict.drawn):
            return f"The game is a draw between {list_words(names, most=len(names))}."
        winner = self.entry(verdict.winner) if verdict.winner else None
        return Outcome.describe(verdict.kind, winner)

    def foresee(self) -> Game:
        """The position if this round were resolved now."""
        assert self.round is not None
        orders = {player: row.cells for player, row in self.orders.items()}
        return self.game.resolve(orders, self.round.shots)

    def orders_behind(self, publication: Publication) -> dict[int, Orders]:
        """The last orders that each player had saved when the round was published."""
        return self._last_saved(self._orders_by_round.get(publication.round_id, ()), publication)

    def positions(self) -> Iterator[tuple[Publication, Game]]:
        """The position after each publication, undone ones included, as it stood at the time."""
        line = [self._start()]
        for publication in self.history:
            del line[publication.round.number :]
            line.append(self._apply(line[-1], publication, self.orders_behind(publication)))
            yield publication, line[-1]

    def _key(self, publications: Sequence[Publication]) -> tuple[object, ...]:
        # The time is in it because a rollback or a restore can use a row's id a second time.
        latest = [(each.pk, each.created_at) for each in publications[-1:]]
        return (bytes(self.session.game_key), len(self.entries), *latest)

    def _play_latest(self) -> Game:
        """One round on from the position before, which this process has usually kept."""
        if not self.publications:
            return self._start()
        *earlier, latest = self.publications
        before = _replays.get(self._key(earlier), lambda: self._replay(earlier))
        return self._apply(before, latest, self._last_saved(latest.round.orders.all(), latest))

    def _replay(self, publications: Iterable[Publication]) -> Game:
        game = self._start()
        for publication in publications:
            game = self._apply(game, publication, self.orders_behind(publication))
        return game

    def _start(self) -> Game:
        return Game.start(bytes(self.session.game_key), len(self.entries))

    def _apply(self, game: Game, publication: Publication, saved: Mapping[int, Orders]) -> Game:
        orders = {player: row.cells for player, row in saved.items()}
        departed = self._departed_after(publication.status_changes)
        return game.without(departed).resolve(orders, publication.shots)

    def _last_saved(self, rows: Iterable[Orders], publication: Publication) -> dict[int, Orders]:
        return self._latest(row for row in rows if row.attempt <= publication.attempt)

    def _latest(self, rows: Iterable[Orders]) -> dict[int, Orders]:
        latest = {self.numbers[row.entry_id]: row for row in rows}
        return {player: row for player, row in latest.items() if row.shots}

    @cached_property
    def _orders_by_round(self) -> dict[int, list[Orders]]:
        grouped: dict[int, list[Orders]] = {}
        for row in self.session.orders.all():
            grouped.setdefault(row.round_id, []).append(row)
        return grouped

    def _departed_after(self, changes: int) -> dict[int, str]:
        return {
            self.numbers[entry]: kind
            for entry, kind in dict(self.status_changes[:changes]).items()
            if kind != StatusChange.Kind.REINSTATED
        }


def name_move(standing: int, published: int) -> str:
    """The round and the undos so far: no two moments of a game share both."""
    return f"{standing + 1}.{published - standing}"
