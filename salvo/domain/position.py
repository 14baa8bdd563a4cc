"""How a locked session's game stands now.

A `Position` holds every secret. Views take from it what their viewer may see, and never hand it to
a template.
"""

from collections.abc import Iterable
from functools import cached_property

from django.db.models import prefetch_related_objects
from django.utils import timezone
from django.utils.translation import gettext as _

from common.errors import Refused
from common.times import believable
from salvo.domain.replay import Replay
from salvo.models import Orders, OrdersAhead, Publication, Round
from salvo.rules.bulletin import Bulletin, bulletin_for
from salvo.rules.departures import Playing, departures, out_of_play
from salvo.rules.game import Game, Verdict, judge
from salvo.rules.options import Options
from sessions_app.domain.change import require_locked
from sessions_app.domain.outcomes import ACTIVE, ELIMINATED
from sessions_app.models import Entry, Session, Substitution


class Position(Replay):
    """What follows from the history: the round, its orders, the players and the verdict."""

    @cached_property
    def options(self) -> Options:
        return options_of(self.session)

    @cached_property
    def publications(self) -> list[Publication]:
        """Those that stand: one for each round so far."""
        return [publication for publication in self.history if publication.stands]

    @cached_property
    def game(self) -> Game:
        return self.game_after(self.publications).without(self.departed)

    @cached_property
    def playing(self) -> Game:
        """The game as this round will be played.

        In a round that was undone, this still has the players who left after it was first played.
        """
        upcoming = Playing(self.round_number, len(self.status_changes), None, self.is_frozen)
        playings = [*(each.playing for each in self.history), upcoming]
        departed = departures(playings, self.status_changes)[-1]
        return self.game.without(departed).with_substitutes(self._substituted(self.saved))

    @cached_property
    def departed(self) -> dict[int, str]:
        """Players who are out of play now, with 'disqualified' or 'resigned'."""
        return out_of_play(self.status_changes)

    @cached_property
    def verdict(self) -> Verdict | None:
        return judge(self.game, draw_declared=self.draw_declared)

    @property
    def is_decided(self) -> bool:
        """Whether the game has a result that counts. One that was called off has none."""
        return self.verdict is not None and not self.session.was_called_off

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

    @cached_property
    def undone(self) -> list[Publication]:
        """The earlier publications of the round that is being played."""
        return [each for each in self.history if each.round.number == self.round_number]

    @property
    def attempt(self) -> int:
        return 1 + len(self.undone)

    @property
    def is_frozen(self) -> bool:
        """Whether this round's results have been seen, so that only a host can change orders."""
        return bool(self.undone)

    @property
    def deadline_has_passed(self) -> bool:
        now = timezone.now()
        stands_at = believable(self.session.paused_at or now, now)
        return self.round is not None and self.round.deadline <= stands_at

    @property
    def announces_sinkings(self) -> bool:
        """Whether this round's results will say which ships sank."""
        if self.undone:
            return self.undone[-1].announces_sinkings
        return self.options.announced_sinkings

    @property
    def move(self) -> str:
        return move_token(len(self.publications), len(self.history))

    @cached_property
    def saved(self) -> list[Orders]:
        """Every saving of orders for this round, oldest first."""
        return list(self.round.orders.all()) if self.round else []

    @cached_property
    def orders(self) -> dict[int, Orders]:
        """The orders that count so far in this round, for each of its players who has any."""
        latest = self._latest(self.saved)
        return {player: latest[player] for player in self.playing.active if player in latest}

    @property
    def waiting_for(self) -> list[int]:
        return [player for player in self.playing.active if player not in self.orders]

    @cached_property
    def names(self) -> list[str]:
        return [entry.name for entry in self.entries]

    @cached_property
    def left_ahead(self) -> list[OrdersAhead]:
        return list(self.session.orders_ahead.filter(round_number__gt=self.round_number))

    @cached_property
    def substitutions(self) -> list[Substitution]:
        return list(self.session.substitutions.all())

    @cached_property
    def substitutes(self) -> dict[int, str]:
        """Who plays each place now, for the places that have gone to a substitute."""
        return {self.numbers[row.entry_id]: row.name for row in self.substitutions}

    def label(self, player: int, in_round: int | None = None) -> str:
        """The roster's name, with the substitute who plays it now or played it in that round."""
        rows = [row for row in self.substitutions if self.numbers[row.entry_id] == player]
        rows = [row for row in rows if in_round is None or row.position < in_round]
        if not rows:
            return self.name(player)
        words = _("%(name)s (played by %(substitute)s)")
        return words % {"name": self.name(player), "substitute": rows[-1].name}

    def load_hosts(self) -> None:
        """Fetch who made each move in a few queries, for a caller that goes through them all."""
        prefetch_related_objects(self.history, "by", "retraction__by", "declared_draw__by")

    def entry(self, player: int) -> Entry:
        return self.entries[player - 1]

    def name(self, player: int) -> str:
        return self.names[player - 1]

    def playing_name(self, player: int) -> str:
        """Who plays this place now, and so gets its result: a substitute, or its first player."""
        return self.substitutes.get(player) or self.name(player)

    def named(self, players: Iterable[int]) -> list[str]:
        return [self.name(player) for player in players]

    def status(self, player: int) -> str:
        return self.departed.get(player) or (ACTIVE if player in self.game.active else ELIMINATED)

    def eliminated_in(self, player: int) -> int | None:
        return self._sunk_in.get(player)

    def bulletin(self, number: int) -> Bulletin:
        announced = self.publications[number - 1].announces_sinkings
        return bulletin_for(self.game, self.names, number, sinkings=announced)

    def foresee(self) -> Game:
        """The position if this round were resolved now."""
        assert self.round is not None
        orders = {player: row.cells for player, row in self.orders.items()}
        return self.playing.resolve(orders, self.round.shots)

    @cached_property
    def _sunk_in(self) -> dict[int, int]:
        return {player: each.number for each in self.game.rounds for player in each.eliminated}


class Stale(Refused):
    """The form was filled in before the latest move: a second click, or another host's screen."""


def options_of(session: Session) -> Options:
    return Options.read(session.options, session.zone)


def move_token(rounds: int, published: int) -> str:
    """A short text that changes whenever a round is published or undone, such as '4.1'.

    A form carries it, so that a page that is out of date can be refused. It is the number
    of the round being played and the number of undos so far, a pair that never comes twice.
    """
    return f"{rounds + 1}.{published - rounds}"


def position_at(session: Session, move: str = "") -> Position:
    """The game, which must still be at the move that the form's page showed, if it names one."""
    require_locked(session)
    position = Position.of(session)
    if move and move != position.move:
        raise Stale(what_has_changed(position))
    return position


def position_in_play(session: Session, move: str = "") -> tuple[Position, Round]:
    """The game, which must not be over, and its current round."""
    position = position_at(session, move)
    if position.round is None:
        raise Refused(_("The game is over."))
    return position, position.round


def what_has_changed(position: Position) -> str:
    """For somebody whose page showed an earlier move."""
    if not position.history:
        return _("Play has begun since that page was loaded, so nothing more was changed.")
    if position.history[-1].stands:
        return _(
            "Round %(round)s has been published since that page was loaded, so nothing more was "
            "changed."
        ) % {"round": position.history[-1].round.number}
    return _(
        "Round %(round)s has been undone since that page was loaded, so nothing more was changed."
    ) % {"round": position.round_number}
