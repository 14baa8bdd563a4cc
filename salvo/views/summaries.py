"""The public facts that several pages show, taken out of a `Position` that also holds secrets."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime

from django.http import HttpRequest
from django.urls import reverse
from django.utils import timezone

from common.web.addresses import absolute_url
from salvo.queries.position import Position
from salvo.reports.markup import STYLES, PlainText
from salvo.reports.posts import NextRound, Post
from sessions_app.queries.statuses import ACTIVE, ELIMINATED


@dataclass(frozen=True)
class RoundStatus:
    """The round that is being played. `undone_because` is empty unless its orders are frozen."""

    number: int
    shots: int
    deadline: datetime | None
    passed: bool
    one_at_a_time: bool
    undone_because: str
    now: datetime


@dataclass(frozen=True)
class Standing:
    number: int
    name: str
    status: str
    words: str


@dataclass(frozen=True)
class Paste:
    style: str
    label: str
    text: str


def round_status(state: Position) -> RoundStatus | None:
    current = state.round
    if current is None:
        return None
    undone = [each.retraction.reason for each in state.history if each.round_id == current.pk]
    return RoundStatus(
        number=current.number,
        shots=current.shots,
        deadline=None if state.is_frozen or state.session.is_paused else current.deadline,
        passed=state.deadline_has_passed,
        one_at_a_time=state.game.one_at_a_time,
        undone_because=undone[-1] if undone else "",
        now=timezone.now(),
    )


def announcement_of(state: Position) -> NextRound | None:
    """The round that is being played, for a post."""
    status = round_status(state)
    if status is None:
        return None
    zone = state.session.zone
    return NextRound(status.number, status.shots, status.deadline, zone, status.one_at_a_time)


def standings(state: Position) -> list[Standing]:
    """Survivors first, then the eliminated from the latest back, then those who left."""
    sunk = [player for result in state.game.rounds for player in result.eliminated]
    order = dict.fromkeys([*state.game.active, *reversed(sunk), *state.game.ocean.players])
    ranked = sorted(order, key=lambda player: player in state.departed)
    return [standing_of(state, player) for player in ranked]


def standing_of(state: Position, player: int) -> Standing:
    status = state.status(player)
    words = status.capitalize()
    if state.verdict and player in state.verdict.players:
        words = "Winner" if state.verdict.winner else "Shares the draw"
    elif status == ACTIVE:
        words = "Afloat"
    elif status == ELIMINATED:
        words = f"Sunk in round {state.eliminated_in(player)}"
    return Standing(player, state.name(player), status, words)


def post_of(request: HttpRequest, state: Position, number: int) -> Post:
    session, attempt = state.session, state.publications[number - 1].attempt
    picture = reverse("salvo:picture", args=[session.code, number])
    # Forums keep their own copy of a picture, so a corrected one needs an address that is new.
    picture += f"?attempt={attempt}" if attempt > 1 else ""
    is_latest = number == len(state.publications)
    left = set(state.departed).intersection(state.game.rounds[-1].survivors) if is_latest else ()
    return Post(
        title=session.title,
        bulletin=state.bulletin(number),
        sequel=_sequel(state, number),
        page_url=absolute_url(request, reverse("salvo:round", args=[session.code, number])),
        image_url=absolute_url(request, picture),
        corrected=attempt > 1,
        left_since=state.named(sorted(left)),
    )


def in_each_style(write: Callable[[PlainText], str]) -> list[Paste]:
    return [Paste(name, style.label, write(style)) for name, style in STYLES.items()]


def _sequel(state: Position, number: int) -> NextRound | str:
    if number < len(state.publications):
        following, result = state.publications[number], state.game.rounds[number]
        deadline, zone = following.round.deadline, state.session.zone
        return NextRound(number + 1, following.shots, deadline, zone, result.one_at_a_time)
    if state.verdict:
        return state.describe(state.verdict)
    return announcement_of(state) or f"The session was {state.session.ending}."
