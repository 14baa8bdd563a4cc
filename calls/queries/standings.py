"""How everybody fared, and the chain of playoffs that a session belongs to."""

from collections.abc import Iterator
from dataclasses import dataclass

from calls.queries.history import MadeCall
from calls.queries.position import Position
from common.english import count_of
from common.web.spreadsheets import Row
from sessions_app.models import Outcome, Session
from sessions_app.queries.statuses import Statuses

_PLACES_IN_SUMMARY = 10


@dataclass(frozen=True)
class Standing:
    entry_id: int
    place: int | None  # None for a disqualified fleet. Fleets sunk together share one.
    name: str
    seed: int | None
    status: str
    sunk_by: MadeCall | None
    verified: bool


def standings(play: Position) -> list[Standing]:
    """Those afloat first, then by the call that eliminated them, latest first."""
    statuses = Statuses(play.out_of_play, play.results.eliminated())
    afloat = len(play.history) + 1

    def lasted(entry_id: int) -> int:
        return 0 if entry_id in statuses.out else statuses.eliminated.get(entry_id, afloat)

    entries = play.session.entries.order_by("folded_name").values_list("pk", "name", "seed")
    places: dict[int, int] = {}
    rows = []
    for rank, (pk, name, seed) in enumerate(sorted(entries, key=lambda e: -lasted(e[0])), start=1):
        sunk_at = statuses.eliminated.get(pk)
        place = places.setdefault(lasted(pk), rank) if lasted(pk) else None
        sunk_by = play.history.calls[sunk_at - 1] if sunk_at else None
        rows.append(Standing(pk, place, name, seed, statuses[pk], sunk_by, pk in play.verified))
    return rows


def playoff_chain(session: Session) -> list[tuple[Session, Outcome | None]]:
    """The first game, its playoffs and any restarts between them; empty if it has no playoff."""
    links = (Session.Origin.PLAYOFF, Session.Origin.RESTART)
    while session.origin in links and session.predecessor:
        session = session.predecessor
    chain = [session]
    while (following := chain[-1].next_session()) and following.origin in links:
        chain.append(following)
    if not any(game.origin == Session.Origin.PLAYOFF for game in chain):
        return []
    return [(game, game.outcome()) for game in chain]


def champion_of(chain: list[tuple[Session, Outcome | None]]) -> str:
    """The winner of the chain's last game, unless that game was called off."""
    if not chain:
        return ""
    last, outcome = chain[-1]
    return outcome.winner.name if outcome and outcome.winner and not last.was_called_off else ""


def summary(play: Position, rows: list[Standing], champion: str, url: str) -> str:
    """The result in plain text, to paste wherever the session was announced."""
    session = play.session
    lines = [
        f"{session.title} (game {session.code})",
        f"{count_of(len(rows), 'fleet')}, {count_of(len(play.history), 'call')}.",
        str(session.outcome() or "There is no outcome."),
        *([f"The session was {session.ending}."] if session.was_called_off else []),
        *([f"Champion after the playoff: {champion}."] if champion else []),
        "",
    ]
    for row in rows[:_PLACES_IN_SUMMARY]:
        fate = f"sunk by call {row.sunk_by.number}" if row.sunk_by else "afloat"
        if row.place:
            lines.append(f"Place {row.place}: {row.name}, {fate}")
    return "\n".join([*lines, "", f"Fingerprint: {session.fingerprint}", f"All results: {url}"])


def standings_sheet(play: Position) -> Iterator[Row]:
    yield ["Place", "Name", "Fleet Seed", "Status", "Sunk by call", "Coordinate", "Verified"]
    for row in standings(play):
        call = row.sunk_by
        sinking = [call.number, str(call.coordinate)] if call else [None, None]
        yield [row.place, row.name, row.seed, row.status, *sinking, "yes" if row.verified else "no"]


def calls_sheet(session: Session) -> Iterator[Row]:
    yield ["Call", "Coordinate", "Source", "Made by", "Time (UTC)", "Undone"]
    for call in session.calls.select_related("by", "reversal"):
        time, undone = f"{call.created_at:%Y-%m-%d %H:%M:%S}", hasattr(call, "reversal")
        yield [
            call.number,
            call.coordinate,
            call.source,
            str(call.by),
            time,
            "yes" if undone else "no",
        ]
