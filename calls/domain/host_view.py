"""All that hosts may know of the fleets and the calls (R15)."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from calls.domain.history import MadeCall
from calls.domain.position import Position
from sessions_app.domain.roster import search

_OFFERED = 8


@dataclass(frozen=True)
class FleetStatus:
    name: str
    seed: int
    is_paper: bool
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


def fleet_statuses(position: Position, entry_ids: Iterable[int]) -> list[FleetStatus]:
    roster = position.roster
    return [
        FleetStatus(
            roster.names[pk],
            roster.seeds[pk],
            pk in roster.paper_seats,
            position.results.ships_afloat(pk),
            position.public_lives.get(pk),
            position.results.sunk_at(pk),
            pk in position.out_of_play,
            pk in position.verified,
        )
        for pk in entry_ids
    ]


def find_fleets(position: Position, query: str) -> list[int]:
    """Entry ids, in the order of their names. An empty query finds them all."""
    by_name = position.roster.ids_by_name
    if not query:
        return by_name
    found = set(search(position.session, query).values_list("pk", flat=True))
    return [pk for pk in by_name if pk in found]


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
    claimed = dict.fromkeys(pk for pk in position.claimed if pk not in position.out_of_play)
    queue = [*claimed, *(pk for pk in position.unverified if pk not in claimed)]
    names, seeds = position.roster.names, position.roster.seeds
    first = [Claimant(names[pk], seeds[pk], pk in claimed) for pk in queue[:_OFFERED]]
    return ToVerify(first, len(queue) - len(first), len(claimed), len(position.unverified))
