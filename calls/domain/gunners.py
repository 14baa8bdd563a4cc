"""The gunners' scores, and the hits that anybody may hunt by. All of it is public (R23)."""

from collections import Counter
from collections.abc import Collection, Hashable, Sequence
from dataclasses import dataclass
from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from accounts.models import User
from calls.domain.history import MadeCall
from calls.domain.position import Position, positions_of
from calls.domain.roster import cache_key
from calls.rules import gunnery
from calls.rules.formats import Format
from common.cache import BoundedCache
from common.words import list_words, number
from sessions_app.domain.change import emit
from sessions_app.domain.events import Event, event_of
from sessions_app.models import Session


@dataclass(frozen=True)
class Scored:
    """What one call did to the fleets that were active. Players are entry ids."""

    call: MadeCall
    hit: list[int]
    out: list[int]
    points: dict[int, int]  # For each credited player.


@dataclass(frozen=True)
class Scoreboard:
    calls: list[Scored]
    scores: Counter[int]  # By entry id.


@dataclass(frozen=True)
class Gunner:
    entry_id: int
    name: str
    score: int
    rank: int  # Equal scores share one.


@dataclass(frozen=True)
class OwnShot:
    """A call with which one player was credited, as their board tells of it."""

    number: int
    cell: str
    is_gunner: bool
    points: int


@dataclass(frozen=True)
class TopGunnersNamed(Event):
    action = "top_gunners"

    names: list[str]
    score: int

    def sentence(self) -> str:
        if not self.names:
            return _("There is no longer a top gunner.")
        return ngettext(
            "The top gunner is %(names)s, with a score of %(score)s.",
            "The top gunners are %(names)s, each with a score of %(score)s.",
            len(self.names),
        ) % {"names": list_words(self.names), "score": number(self.score)}


_scoreboards: BoundedCache[Hashable, Scoreboard] = BoundedCache(size=256)


def scoreboard_of(position: Position) -> Scoreboard:
    """Empty in a game in which players do not fire, where hits may be secret."""
    calls = position.history.calls if position.format.fire else ()
    if not calls:
        return Scoreboard([], Counter())
    key = cache_key(position.session)
    return _scoreboards.get(key, lambda: _score(position), version=calls)


def leading_gunners(position: Position) -> list[Gunner]:
    """All who have scored and are not disqualified, the best first."""
    scores, rank_of = scoreboard_of(position).scores, dict[int, int]()
    return [
        Gunner(pk, position.roster.names[pk], scores[pk], rank_of.setdefault(scores[pk], place))
        for place, pk in enumerate(gunnery.ranked(scores, position.out_of_play), start=1)
    ]


def top_gunners(position: Position) -> list[Gunner]:
    """Nobody until the game has an outcome."""
    if not (position.format.fire and position.session.is_locked and position.verdict):
        return []
    return [gunner for gunner in leading_gunners(position) if gunner.rank == 1]


def top_gunners_of(sessions: Sequence[Session]) -> Collection[int]:
    """The entries that lead these locked games."""
    leaders: set[int] = set()
    for position in positions_of([each for each in sessions if Format.of(each.options).fire]):
        leaders.update(gunnery.top_gunners(_score(position).scores, position.out_of_play))
    return leaders


def honour(position: Position) -> TopGunnersNamed | None:
    """Who the top gunners are, with a sentence. A game that was called off has none."""
    if position.session.was_called_off or not (top := top_gunners(position)):
        return None
    return TopGunnersNamed([gunner.name for gunner in top], top[0].score)


def announce_top_gunners(session: Session, by: User | None) -> None:
    """After a change that may have ended the game, or have changed who leads one that is over."""
    if not Format.of(session.options).fire:
        return
    position = Position(session)
    if named := honour(position):
        told = session.log.filter(action__in=["outcome", named.action]).last()
        if not told or event_of(told) != named:
            emit(session, named, by)
    elif position.verdict:
        told = session.log.filter(action=TopGunnersNamed.action).last()
        if told and event_of(told) != (nobody := TopGunnersNamed([], 0)):
            emit(session, nobody, by)


def shots_of(position: Position, entry_id: int) -> list[OwnShot]:
    """In the order of the calls. Their points add up to the player's score."""
    return [
        OwnShot(
            number=each.call.number,
            cell=str(each.call.coordinate),
            is_gunner=each.call.gunner == entry_id,
            points=each.points[entry_id],
        )
        for each in scoreboard_of(position).calls
        if entry_id in each.points
    ]


def hits_on(position: Position, entry_id: int) -> list[MadeCall]:
    """The calls that took this fleet's lives. Only a short game may show them (R18)."""
    assert position.format.is_short
    return [position.history.calls[n - 1] for n in position.results.hits_on(entry_id)]


def for_feed(position: Position) -> dict[str, Any]:
    """`credited` pairs each share of the last call's points with the players who got it.

    They are a set of bits in hexadecimal, one for each column of the roster, so that every phone
    can find its own score there however many shared the shot.
    """
    calls, leaders = scoreboard_of(position).calls, leading_gunners(position)
    shares = Counter[int]()
    for entry_id, points in calls[-1].points.items() if calls else ():
        shares[points] |= 1 << position.roster.index.column_of[entry_id]
    return {
        "gunner": calls[-1].call.gunner if calls else None,
        "credited": [[points, f"{players:x}"] for points, players in shares.items()],
        "hit": [len(each.hit) for each in calls],
        "topScore": leaders[0].score if leaders else None,
    }


def _score(position: Position) -> Scoreboard:
    board, results = Scoreboard([], Counter()), position.results
    for call in position.history.calls:
        hit, out = (
            results.hit_by(call.number),
            results.eliminated_by(call.number, call.disqualified),
        )
        board.calls.append(Scored(call, hit, out, gunnery.points_for(call.credited, hit, out)))
        board.scores.update(board.calls[-1].points)
    return board
