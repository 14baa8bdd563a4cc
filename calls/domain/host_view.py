"""All that hosts may know of the fleets and the calls (R15)."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from calls.domain.history import MadeCall
from calls.domain.position import Position, waiting_claims
from sessions_app.models import Entry

_OFFERED = 8


@dataclass(frozen=True)
class FleetStatus:
    entry: Entry
    ships_afloat: int
    lives: int | None  # None in the official game.
    sunk_at: int | None
    is_disqualified: bool
    verified: bool


@dataclass(frozen=True)
class CallTotals:
    """Among the fleets that were active as the call was made."""

    call: MadeCall
    fleets_hit: int | None  # None if it would be one fleet's secret hits.
    ships_sunk: int
    fleets_sunk: int
    gunner: str | None


@dataclass(frozen=True)
class Claimant:
    name: str
    seed: int
    says_sunk: bool


@dataclass(frozen=True)
class ToVerify:
    first: list[Claimant]  # Those who pressed the button, in turn, then the latest to go out.
    more: int
    claims: int  # How many pressed the button, whether they are out or not.
    out: int  # How many "Verify all" would verify.


def fleet_statuses(position: Position, entries: Iterable[Entry]) -> list[FleetStatus]:
    return [
        FleetStatus(
            entry,
            position.results.ships_afloat(entry.pk),
            position.public_lives.get(entry.pk),
            position.results.sunk_at(entry.pk),
            entry.pk in position.out_of_play,
            entry.pk in position.verified,
        )
        for entry in entries
    ]


def call_totals(position: Position, calls: Sequence[MadeCall]) -> list[CallTotals]:
    """Newest first."""
    rows = []
    for call in reversed(calls):
        effect = position.results.effect_of(call.number)
        is_secret = effect.active_before == 1 and not position.format.is_short
        hit = None if is_secret else effect.fleets_hit
        gunner = position.roster.names[call.gunner] if call.gunner else None
        rows.append(CallTotals(call, hit, sum(effect.ships_sunk.values()), len(effect.out), gunner))
    return rows


def to_verify(position: Position) -> ToVerify:
    waiting = waiting_claims(position.session).values_list("entry_id", flat=True)
    claimed = dict.fromkeys(pk for pk in waiting if pk not in position.out_of_play)
    queue = [*claimed, *(pk for pk in position.unverified if pk not in claimed)]
    names, seeds = position.roster.names, position.roster.seeds
    first = [Claimant(names[pk], seeds[pk], pk in claimed) for pk in queue[:_OFFERED]]
    return ToVerify(first, len(queue) - len(first), len(claimed), len(position.unverified))
