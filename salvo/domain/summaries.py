"""The public facts that pages and posts show, taken out of a `Position` that also holds secrets."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from common.words import list_words
from salvo.domain.position import Position
from salvo.models import Elimination, Publication
from salvo.rules.bulletin import Bulletin, bulletin_for
from salvo.rules.departures import Change, Playing, departures, out_of_play
from salvo.rules.game import Game, Verdict, judge
from salvo.rules.orders import MAX_SHOTS
from sessions_app.domain.events import Event
from sessions_app.domain.lifecycle import Closed
from sessions_app.domain.nights import result_shown_for
from sessions_app.domain.outcomes import ACTIVE, ELIMINATED
from sessions_app.models import Outcome, Session, StatusChange

# A round has one wave for each shot at most, so this comes after every wave.
_AFTER_THE_ROUND = MAX_SHOTS + 1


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
    def takes_orders(self) -> bool:
        return self.deadline is not None and not self.passed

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

    @property
    def playing_name(self) -> str:
        return self.played_by or self.name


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


@dataclass(frozen=True)
class RoundPublished(Event):
    action = "round_published"

    round: int
    attempt: int  # Above 1 if the round was undone before.
    fired: int
    hits: int
    waves: list[dict[str, Any]]  # As in record.json.
    eliminated: list[str]
    afloat: list[str]
    next_shots: int | None  # None if the round ended the game.
    next_deadline: str | None  # Also None if the next round is one that was undone.

    def sentence(self) -> str:
        totals = {
            "round": self.round,
            "shots": ngettext("%(count)s shot", "%(count)s shots", self.fired)
            % {"count": self.fired},
            "hits": ngettext("%(count)s hit", "%(count)s hits", self.hits) % {"count": self.hits},
        }
        if self.attempt > 1:
            words = _("Round %(round)s was published again: %(shots)s, %(hits)s.") % totals
        else:
            words = _("Round %(round)s was published: %(shots)s, %(hits)s.") % totals
        if self.eliminated:
            words += " " + _("Eliminated: %(names)s.") % {"names": ", ".join(self.eliminated)}
        return words


def round_status(position: Position) -> RoundStatus | None:
    current = position.round
    if current is None:
        return None
    return RoundStatus(
        number=current.number,
        shots=current.shots,
        deadline=None if position.is_frozen or position.session.is_paused else current.deadline,
        one_at_a_time=(position.playing if position.is_frozen else position.game).one_at_a_time,
        passed=position.deadline_has_passed,
        undone_because=position.undone[-1].retraction.reason if position.undone else "",
    )


def survivors_first(position: Position) -> list[Standing]:
    """Survivors first, then the eliminated from the latest back, then those who left."""
    sunk = [player for result in position.game.rounds for player in result.eliminated]
    order = dict.fromkeys([*position.game.active, *reversed(sunk), *position.game.ocean.players])
    ranked = sorted(order, key=lambda player: player in position.departed)
    return [standing_of(position, player) for player in ranked]


def standing_of(position: Position, player: int) -> Standing:
    status, verdict = position.status(player), position.verdict
    if verdict and player in verdict.players and not position.session.was_called_off:
        words = _("Winner") if verdict.winner else _("Shares the draw")
    elif status == ACTIVE:
        words = _("Afloat")
    elif status == ELIMINATED:
        words = _("Sunk in round %(round)s") % {"round": position.eliminated_in(player)}
    else:
        words = _("Resigned") if status == "resigned" else _("Disqualified")
    is_champion = bool(verdict and verdict.winner == player and not position.session.was_called_off)
    substitute = position.substitutes.get(player, "")
    return Standing(player, position.name(player), status, words, substitute, is_champion)


def standings_with_places(position: Position) -> list[Standing]:
    """The standings by place (R19). Nobody has one while still afloat in an unfinished game."""
    if position.session.was_called_off:
        return survivors_first(position)
    found = []
    for placed in result_shown_for(position.session).players:
        standing = standing_of(position, position.numbers[placed.entry_id])
        is_settled = position.verdict or standing.status != ACTIVE
        found.append(replace(standing, place=placed.place if is_settled else None))
    return found


def round_lines(position: Position, latest: int | None) -> list[RoundLine]:
    """That many rounds, or all of them, the latest first."""
    return [
        RoundLine(each.number, len(each.shots), each.hits, position.named(each.eliminated))
        for each in position.game.rounds[::-1][:latest]
    ]


def describe_verdict(position: Position, verdict: Verdict, cause: str = Outcome.Cause.PLAY) -> str:
    if names := [position.playing_name(player) for player in verdict.drawn]:
        words = _("The game is a draw between %(names)s.")
        return words % {"names": list_words(names, most=len(names))}
    winner = position.name(verdict.winner) if verdict.winner else None
    substitute = position.substitutes.get(verdict.winner) if verdict.winner else None
    return Outcome.explain(
        verdict.kind, winner, cause, allows_resigning=True, substitute=substitute
    )


def describe_ending(position: Position) -> str:
    """Empty while play goes on. A game that was called off has no winner."""
    if position.session.was_called_off:
        return Closed(position.session.ending, position.session.ending_reason).sentence()
    if position.verdict is None:
        return ""
    outcome = position.session.outcome()
    cause = (outcome.rests_on or outcome.cause) if outcome else Outcome.Cause.PLAY
    return describe_verdict(position, position.verdict, cause)


def report_of(position: Position, number: int) -> RoundReport:
    """A round that stands, as it is told now."""
    attempt, substitutions = (
        position.publications[number - 1].attempt,
        _substitutions(position, number),
    )
    report = RoundReport(position.bulletin(number), attempt, None, substitutions=substitutions)
    if number < len(position.publications):
        following, result = position.publications[number], position.game.rounds[number]
        due = following.round.deadline
        played = RoundStatus(number + 1, following.shots, due, result.one_at_a_time, passed=True)
        return replace(report, next_round=played)
    return replace(
        report,
        next_round=round_status(position),
        ending=describe_ending(position),
        left_since=_left_since(position, position.game),
    )


def report_as_published(position: Position, event: RoundPublished) -> RoundReport:
    """A round as it was told when it was published, even if it has been undone since."""
    publication, game = _find(position, event)
    game = game.without(out_of_play(position.status_changes[: publication.status_changes]))
    announced, verdict = publication.announces_sinkings, judge(game)
    due = datetime.fromisoformat(event.next_deadline) if event.next_deadline else None
    following = RoundStatus(event.round + 1, event.next_shots or 0, due, game.one_at_a_time)
    return RoundReport(
        bulletin_for(game, position.names, event.round, sinkings=announced),
        event.attempt,
        next_round=None if verdict else following,
        ending=describe_verdict(position, verdict) if verdict else "",
        left_since=_left_since(position, game),
        substitutions=_substitutions(position, event.round),
    )


def exits_of(sessions: Sequence[Session]) -> dict[int, tuple[int, ...]]:
    """By entry id: the round and the wave. Players who left between two rounds go in order."""
    playings: dict[int, list[Playing]] = defaultdict(list)
    changes: dict[int, list[Change]] = defaultdict(list)
    for pk, *playing in Publication.objects.filter(session__in=sessions).values_list(
        "session_id",
        "round__number",
        "status_changes",
        "retraction__status_changes",
        "keeps_departures",
    ):
        playings[pk].append(Playing._make(playing))
    for row in StatusChange.objects.filter(session__in=sessions).only("session", "entry", "kind"):
        changes[row.session_id].append((row.entry_id, row.kind))
    exits = {entry: left for pk in changes for entry, left in _leavers(playings[pk], changes[pk])}
    sunk = Elimination.objects.filter(session__in=sessions, publication__retraction=None)
    for entry, number, wave in sunk.values_list("entry_id", "publication__round__number", "wave"):
        exits[entry] = (number, wave or 1)
    return exits


def _find(position: Position, event: RoundPublished) -> tuple[Publication, Game]:
    def is_it(publication: Publication) -> bool:
        return (publication.round.number, publication.attempt) == (event.round, event.attempt)

    if position.publications and is_it(position.publications[-1]):
        return position.publications[-1], position.game
    return next(found for found in position.positions() if is_it(found[0]))


def _substitutions(position: Position, number: int) -> list[tuple[str, str]]:
    """Those made while that round was open."""
    made = (row for row in position.substitutions if row.position == number - 1)
    return [(position.name(position.numbers[row.entry_id]), row.name) for row in made]


def _left_since(position: Position, game: Game) -> list[str]:
    return position.named(sorted(game.departed.intersection(game.rounds[-1].survivors)))


def _leavers(
    playings: Sequence[Playing], changes: Sequence[Change]
) -> Iterator[tuple[int, tuple[int, ...]]]:
    left_out = zip(playings, departures(playings, changes), strict=True)
    each_round = [departed for playing, departed in left_out if playing.undone_after is None]
    order = {entry: place for place, (entry, _) in enumerate(changes)}
    for entry in out_of_play(changes):
        rounds_played = sum(entry not in departed for departed in each_round)
        yield entry, (rounds_played, _AFTER_THE_ROUND, order[entry])
