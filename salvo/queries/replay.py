"""Playing a session's stored publications again. No result is stored, so every page needs this."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from common.cache import BoundedCache
from salvo.models import Orders, Publication
from salvo.rules import Game
from salvo.rules.departures import Change, departures
from sessions_app.models import Session

_games: BoundedCache[tuple[object, ...], Game] = BoundedCache(size=32)


@dataclass(frozen=True)
class Replay:
    session: Session
    numbers: Mapping[int, int]  # Each player's number, by the id of their entry.
    history: Sequence[Publication]
    status_changes: Sequence[Change]

    def game_after(self, publications: Sequence[Publication]) -> Game:
        """`publications` holds one publication for each round so far."""
        return _games.get(self._key(publications), lambda: self._play_latest(publications))

    def positions(self) -> Iterator[tuple[Publication, Game]]:
        line = [self._start()]
        for publication in self.history:
            del line[publication.round.number :]
            line.append(self._play(line[-1], publication, self._saved_for(publication)))
            yield publication, line[-1]

    def orders_behind(self, publication: Publication) -> dict[int, Orders]:
        rows = self._saved_for(publication)
        return self.latest(row for row in rows if row.attempt <= publication.attempt)

    def latest(self, rows: Iterable[Orders]) -> dict[int, Orders]:
        """Of one round's rows, the orders that count for each player who has any."""
        latest = {self.numbers[row.entry_id]: row for row in rows}
        return {player: row for player, row in latest.items() if row.shots}

    def substituted(self, rows: Iterable[Orders]) -> list[int]:
        """From one round's rows, the players whose place went to a substitute in that round."""
        return [self.numbers[r.entry_id] for r in rows if r.source == Orders.Source.SUBSTITUTION]

    def _key(self, publications: Sequence[Publication]) -> tuple[object, ...]:
        # The time is in it because a rollback or a restore can use a row's id a second time.
        latest = [(each.pk, each.created_at) for each in publications[-1:]]
        return (bytes(self.session.game_key), len(self.numbers), *latest)

    def _play_latest(self, publications: Sequence[Publication]) -> Game:
        """One round on from the position before, which this process has usually kept."""
        if not publications:
            return self._start()
        *earlier, latest = publications
        before = _games.get(self._key(earlier), lambda: self._play_all(earlier))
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
        orders = {player: row.cells for player, row in self.latest(rows).items()}
        game = game.without(self._left_out[publication.pk])
        return game.with_substitutes(self.substituted(rows)).resolve(orders, publication.shots)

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
