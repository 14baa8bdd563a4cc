"""The public facts that pages and posts show, taken out of a `Position` that also holds secrets."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from django.utils import timezone
from django.utils.translation import gettext as _

from common.words import list_words
from salvo.events import RoundPublished
from salvo.models import Publication
from salvo.queries.position import Position
from salvo.rules import Game, Verdict, judge
from salvo.rules.bulletin import Bulletin, bulletin_for
from salvo.rules.departures import out_of_play
from sessions_app.models import Outcome, Session
from sessions_app.queries.nights import results_of_nights
from sessions_app.queries.statuses import ACTIVE, ELIMINATED

_ON_THE_PODIUM = 3


@dataclass(frozen=True)
class RoundStatus:
    """A round that is being played. It has no deadline while it is paused or undone."""

    number: int
    shots: int
    deadline: datetime | None
    one_at_a_time: bool
    passed: bool = False
    undone_because: str = ""

    @property
    def now(self) -> datetime:
        return timezone.now()


@dataclass(frozen=True)
class Standing:
    number: int
    name: str
    status: str
    words: str
    played_by: str  # The substitute, if there is one.
    is_champion: bool
    place: int | None = None


@dataclass(frozen=True)
class RoundLine:
    number: int
    shots: int
    hits: int
    eliminated: list[str]


@dataclass(frozen=True)
class RoundReport:
    """A round's results and what follows them: the next round, or the end in a sentence."""

    bulletin: Bulletin
    attempt: int
    next_round: RoundStatus | None
    ending: str = ""
    left_since: Sequence[str] = ()  # Survivors of the round who are no longer in the game.
    substitutions: Sequence[tuple[str, str]] = ()  # The roster's name, and who took it over.

    @property
    def heading(self) -> str:
        if self.attempt > 1:
            return _("Round %(round)s results (corrected)") % {"round": self.bulletin.number}
        return _("Round %(round)s results") % {"round": self.bulletin.number}


def round_status(state: Position) -> RoundStatus | None:
    current = state.round
    if current is None:
        return None
    return RoundStatus(
        number=current.number,
        shots=current.shots,
        deadline=None if state.is_frozen or state.session.is_paused else current.deadline,
        one_at_a_time=(state.playing if state.is_frozen else state.game).one_at_a_time,
        passed=state.deadline_has_passed,
        undone_because=state.undone[-1].retraction.reason if state.undone else "",
    )


def standings(state: Position) -> list[Standing]:
    """Survivors first, then the eliminated from the latest back, then those who left."""
    sunk = [player for result in state.game.rounds for player in result.eliminated]
    order = dict.fromkeys([*state.game.active, *reversed(sunk), *state.game.ocean.players])
    ranked = sorted(order, key=lambda player: player in state.departed)
    return [standing_of(state, player) for player in ranked]


def standing_of(state: Position, player: int) -> Standing:
    status, verdict = state.status(player), state.verdict
    if verdict and player in verdict.players and not state.session.was_called_off:
        words = _("Winner") if verdict.winner else _("Shares the draw")
    elif status == ACTIVE:
        words = _("Afloat")
    elif status == ELIMINATED:
        words = _("Sunk in round %(round)s") % {"round": state.eliminated_in(player)}
    else:
        words = _("Resigned") if status == "resigned" else _("Disqualified")
    is_champion = bool(verdict and verdict.winner == player and not state.session.was_called_off)
    substitute = state.substitutes.get(player, "")
    return Standing(player, state.name(player), status, words, substitute, is_champion)


def placings(state: Position) -> list[Standing]:
    """The standings by place (R19). Nobody has one while still afloat in an unfinished game."""
    if state.session.was_called_off:
        return standings(state)
    found = []
    for placed in results_of_nights([[state.session]])[0].players:
        standing = standing_of(state, state.numbers[placed.entry_id])
        is_settled = state.verdict or standing.status != ACTIVE
        found.append(replace(standing, place=placed.place if is_settled else None))
    return found


def podium(placed: Sequence[Standing]) -> list[tuple[int, str]]:
    """Places 1 to 3, each with the names of those who share it. A tie can leave a place empty."""
    names: dict[int, list[str]] = {}
    for standing in placed:
        if standing.place and standing.place <= _ON_THE_PODIUM:
            names.setdefault(standing.place, []).append(standing.played_by or standing.name)
    return [(place, list_words(shared)) for place, shared in names.items()]


def round_lines(state: Position, latest: int | None) -> list[RoundLine]:
    """That many rounds, or all of them, the latest first."""
    return [
        RoundLine(each.number, len(each.shots), each.hits, state.named(each.eliminated))
        for each in state.game.rounds[::-1][:latest]
    ]


def describe_verdict(state: Position, verdict: Verdict, cause: str = Outcome.Cause.PLAY) -> str:
    if names := state.named(verdict.drawn):
        words = _("The game is a draw between %(names)s.")
        return words % {"names": list_words(names, most=len(names))}
    winner = state.label(verdict.winner) if verdict.winner else None
    return Outcome.explain(verdict.kind, winner, cause, allows_resigning=True)


def describe_ending(state: Position) -> str:
    """Empty while play goes on. A game that was called off has no winner."""
    if state.session.ending == Session.Ending.CANCELLED:
        return _("The session was cancelled.")
    if state.session.ending == Session.Ending.RESTARTED:
        return _("The session was restarted.")
    if state.verdict is None:
        return ""
    outcome = state.session.outcome()
    cause = (outcome.rests_on or outcome.cause) if outcome else Outcome.Cause.PLAY
    return describe_verdict(state, state.verdict, cause)


def report_of(state: Position, number: int) -> RoundReport:
    """A round that stands, as it is told now."""
    attempt, substitutions = state.publications[number - 1].attempt, _substitutions(state, number)
    report = RoundReport(state.bulletin(number), attempt, None, substitutions=substitutions)
    if number < len(state.publications):
        following, result = state.publications[number], state.game.rounds[number]
        due = following.round.deadline
        played = RoundStatus(number + 1, following.shots, due, result.one_at_a_time, passed=True)
        return replace(report, next_round=played)
    return replace(
        report,
        next_round=round_status(state),
        ending=describe_ending(state),
        left_since=_left_since(state, state.game),
    )


def report_as_published(state: Position, event: RoundPublished) -> RoundReport:
    """A round as it was told when it was published, even if it has been undone since."""
    publication, game = _find(state, event)
    game = game.without(out_of_play(state.status_changes[: publication.status_changes]))
    announced, verdict = publication.announces_sinkings, judge(game)
    due = datetime.fromisoformat(event.next_deadline) if event.next_deadline else None
    following = RoundStatus(event.round + 1, event.next_shots or 0, due, game.one_at_a_time)
    return RoundReport(
        bulletin_for(game, state.names, event.round, sinkings=announced),
        event.attempt,
        next_round=None if verdict else following,
        ending=describe_verdict(state, verdict) if verdict else "",
        left_since=_left_since(state, game),
        substitutions=_substitutions(state, event.round),
    )


def _find(state: Position, event: RoundPublished) -> tuple[Publication, Game]:
    def is_it(publication: Publication) -> bool:
        return (publication.round.number, publication.attempt) == (event.round, event.attempt)

    if state.publications and is_it(state.publications[-1]):
        return state.publications[-1], state.game
    return next(found for found in state.positions() if is_it(found[0]))


def _substitutions(state: Position, number: int) -> list[tuple[str, str]]:
    """Those made while that round was open."""
    made = (row for row in state.substitutions if row.position == number - 1)
    return [(state.name(state.numbers[row.entry_id]), row.name) for row in made]


def _left_since(state: Position, game: Game) -> list[str]:
    return state.named(sorted(game.departed.intersection(game.rounds[-1].survivors)))
