"""Reading a locked session's history, and playing its rounds again from the game key."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

from common.cache import BoundedCache
from salvo.models import Orders, Publication
from salvo.rules.departures import Change, departures
from salvo.rules.game import Game
from sessions_app.models import Entry, Session

_games: BoundedCache[tuple[object, ...], Game] = BoundedCache(size=32)


@dataclass(frozen=True)
class Replay:
    """Players go by number here, as in the rules: from 1, in the order of the roster."""

    session: Session
    entries: Sequence[Entry]
    history: Sequence[Publication]  # Undone ones included.
    status_changes: Sequence[Change]

    @classmethod
    def of(cls, session: Session) -> Self:
        # A page reads outside a transaction. Publications are read first, because every row that
        # one of them depends on was stored before it, and so the later queries will find it.
        history = list(session.publications.select_related("round", "retraction", "declared_draw"))
        changes = list(session.status_changes.values_list("entry_id", "kind"))
        entries = list(session.entries.all())
        numbers = {entry.pk: number for number, entry in enumerate(entries, start=1)}
        return cls(session, entries, history, [(numbers[pk], kind) for pk, kind in changes])

    @cached_property
    def numbers(self) -> Mapping[int, int]:
        """Each player's number, by the id of their entry."""
        return {entry.pk: number for number, entry in enumerate(self.entries, start=1)}

    def game_after(self, publications: Sequence[Publication]) -> Game:
        """`publications` holds one publication for each round so far."""
        return _games.get(
            self._key(publications),
            lambda: self._play_latest(publications),
            aside=self.session.is_tryout,
        )

    def positions(self) -> Iterator[tuple[Publication, Game]]:
        """The position after each publication, undone ones included, as it stood at the time."""
        line = [self._start()]
        for publication in self.history:
            del line[publication.round.number :]
            line.append(self._play(line[-1], publication, self._saved_for(publication)))
            yield publication, line[-1]

    def orders_behind(self, publication: Publication) -> dict[int, Orders]:
        """The last orders that each player had saved when the round was published."""
        rows = self._saved_for(publication)
        return self._latest(row for row in rows if row.attempt <= publication.attempt)

    def _latest(self, rows: Iterable[Orders]) -> dict[int, Orders]:
        """Of one round's rows, the orders that count for each player who has any."""
        latest = {self.numbers[row.entry_id]: row for row in rows}
        return {player: row for player, row in latest.items() if row.shots}

    def _substituted(self, rows: Iterable[Orders]) -> list[int]:
        """From one round's rows, the players whose place went to a substitute in that round."""
        return [self.numbers[r.entry_id] for r in rows if r.source == Orders.Source.SUBSTITUTION]

    def _key(self, publications: Sequence[Publication]) -> tuple[object, ...]:
        # The time is in it because a rollback can use a row's id a second time.
        latest = [(each.pk, each.created_at) for each in publications[-1:]]
        return (bytes(self.session.game_key), self.session.epoch, len(self.numbers), *latest)

    def _play_latest(self, publications: Sequence[Publication]) -> Game:
        """One round on from the position before, which this process has usually kept."""
        if not publications:
            return self._start()
        *earlier, latest = publications
        before = _games.get(
            self._key(earlier), lambda: self._play_all(earlier), aside=self.session.is_tryout
        )
        return self._play(before, latest, latest.round.orders.all())

    def _play_all(self, publications: Iterable[Publication]) -> Game:
        game = self._start()
        for publication in publications:
            game = self._play(game, publication, self._saved_for(publication))
        return game

    def _start(self) -> Game:
        return Game.start(bytes(self.session.game_key), len(self.numbers))

    def _play(self, game: Game, publication: Publication, saved: Iterable[Orders]) -> Game:
        rows = [row for row in saved if row.attempt <= publication.attempt]
        orders = {player: row.cells for player, row in self._latest(rows).items()}
        game = game.without(self._left_out[publication.pk])
        return game.with_substitutes(self._substituted(rows)).resolve(orders, publication.shots)

    def _saved_for(self, publication: Publication) -> Sequence[Orders]:
        return self._orders_by_round.get(publication.round_id, ())

    @cached_property
    def _left_out(self) -> dict[int, frozenset[int]]:
        found = departures((each.playing for each in self.history), self.status_changes)
        return {each.pk: players for each, players in zip(self.history, found, strict=True)}

    @cached_property
    def _orders_by_round(self) -> dict[int, list[Orders]]:
        grouped: dict[int, list[Orders]] = {}
        for row in self.session.orders.all():
            grouped.setdefault(row.round_id, []).append(row)
        return grouped
