"""How everybody fared, in one game or across a night's playoffs (R19)."""

from collections.abc import Sequence
from dataclasses import dataclass

from calls.queries.fleets import disclosed_entries
from calls.queries.history import MadeCall
from calls.queries.position import Position
from sessions_app.models import Entry, Session
from sessions_app.queries.nights import Placed


@dataclass(frozen=True)
class Standing:
    place: int | None  # None for a disqualified fleet. Fleets that went out together share one.
    name: str
    seed: int | None
    status: str  # "active", "eliminated" or "disqualified"
    game: Session  # The one that gave their place.
    sunk_by: MadeCall | None
    verified: bool
    is_disclosed: bool


def standings_of(players: Sequence[Placed]) -> list[Standing]:
    """The details of some of a night's players, such as one page of them."""
    games = Session.objects.in_bulk({player.session_id for player in players})
    positions = {pk: Position(game) for pk, game in games.items()}
    disclosed = {entry for position in positions.values() for entry in disclosed_entries(position)}
    seeds = dict(Entry.objects.filter(session__in=games).values_list("pk", "seed"))

    def standing(player: Placed) -> Standing:
        position, entry = positions[player.session_id], player.entry_id
        sunk_at = position.results.sunk_at(entry) if position.session.is_locked else None
        status = "eliminated" if sunk_at else "active"
        return Standing(
            place=player.place,
            name=player.name,
            seed=seeds[entry],
            status=status if player.place else "disqualified",
            game=position.session,
            sunk_by=position.history.calls[sunk_at - 1] if sunk_at else None,
            verified=entry in position.verified,
            is_disclosed=entry in disclosed,
        )

    return [standing(player) for player in players]
