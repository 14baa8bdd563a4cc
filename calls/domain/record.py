"""The radio game's part of record.json. docs/records.md gives the format."""

from collections.abc import Mapping, Sequence
from typing import Any

from calls.domain import gunners
from calls.domain.fleets import disclosed_entries
from calls.domain.history import read_disqualified
from calls.domain.position import Position
from calls.models import AfloatCheck, Call, Claim, Elimination, Reversal
from calls.rules.calls import CELL_NAMED
from calls.rules.results import Results
from fleets.coordinates import Coordinate
from fleets.placement import ALGORITHM, commitment, fleet_key
from sessions_app.domain.record import build_record, stamp
from sessions_app.models import Entry, Session


def extend_record(session: Session, record: dict[str, Any], entries: Sequence[Entry]) -> None:
    position = Position(session)
    disclosed = disclosed_entries(position)
    for entry, line in zip(entries, record["roster"], strict=True):
        key = _key_of(session, entry)
        line["verified"] = entry.pk in position.verified
        line["commitment"] = commitment(key) if session.is_locked else None
        line["fleet_key"] = key.hex() if entry.pk in disclosed else None
    record["algorithm"] = ALGORITHM
    record["lives"] = position.format.lives
    if position.format.is_short:
        record["version"] = 2  # Release 1.0.0 would replay it as an official game.
    if position.format.fire:
        _add_scores(position, record, entries)
    record["calls"] = [str(coordinate) for coordinate in position.history.called]
    record["history_check"] = position.history_check if session.is_locked else None
    record["moves"] = _moves(position, entries)
    # Matched up here, since with stale statistics PostgreSQL takes minutes over these joins.
    entry_with = {entry.pk: entry for entry in entries}
    calls = session.calls.select_related("reversal").in_bulk()
    record["claims"] = [_check(row, entry_with) for row in session.claims.all()]
    record["afloat_checks"] = [
        _check(row, entry_with) for row in session.afloat_checks.select_related("by")
    ]
    record["eliminations"] = [
        {
            **_check(row, entry_with),
            "call": calls[row.call_id].number,
            "call_move": calls[row.call_id].move,
            "reversed": hasattr(calls[row.call_id], "reversal"),
        }
        for row in session.eliminations.select_related("by")
    ]


def proof_of(session: Session, entry: Entry) -> dict[str, Any]:
    """The public record with one fleet key filled in. It is for that fleet's player alone."""
    record = build_record(session)
    record["proof_of"] = entry.seed
    for line in record["roster"]:
        if line["seed"] == entry.seed:
            line["fleet_key"] = _key_of(session, entry).hex()
    return record


def _key_of(session: Session, entry: Entry) -> bytes:
    assert entry.seed is not None
    return fleet_key(bytes(session.game_key), entry.seed)


def _add_scores(position: Position, record: dict[str, Any], entries: Sequence[Entry]) -> None:
    record |= {"version": 3, "fire": True}
    scores = gunners.scoreboard_of(position).scores
    for entry, line in zip(entries, record["roster"], strict=True):
        line["score"] = scores[entry.pk]
    if record["outcome"]:
        record["outcome"]["top_gunners"] = [each.name for each in gunners.top_gunners(position)]


def _moves(position: Position, entries: Sequence[Entry]) -> list[dict[str, Any]]:
    """Each call names the fleets it sank, or a game with a secret fleet could not be replayed."""
    session, seeds = position.session, {entry.pk: entry.seed or 0 for entry in entries}
    after_changes = read_disqualified([session])[session.pk]
    called: list[Coordinate] = []
    disqualified: list[frozenset[int]] = []
    moves: list[dict[str, Any]] = []
    for call in session.calls.select_related("by", "reversal__by"):
        called[call.number - 1 :] = [CELL_NAMED[call.coordinate]]
        disqualified[call.number - 1 :] = [after_changes[call.status_changes]]
        results = Results(position.roster.index, called, position.format.lives, disqualified)
        sunk = sorted(seeds[pk] for pk in results.eliminated_by(call.number))
        moves.append({**_move("call", call, call), "source": call.source, "eliminated": sunk})
        if position.format.is_short:
            moves[-1]["spared"] = sorted(seeds[pk] for pk in results.spared.get(call.number, ()))
        if position.format.fire:
            moves[-1]["hit"] = sorted(seeds[pk] for pk in results.hit_by(call.number))
        if credited := [position.roster.names[pk] for pk in call.credited]:
            moves[-1] |= {"gunner": credited[0], "credited": credited}
        if reversal := getattr(call, "reversal", None):
            moves.append(_move("reversal", reversal, call))
    return sorted(moves, key=lambda move: move["move"])


def _move(kind: str, row: Call | Reversal, call: Call) -> dict[str, Any]:
    return {
        "move": row.move,
        "kind": kind,
        "number": call.number,
        "coordinate": call.coordinate,
        "status_changes": row.status_changes,
        **stamp(row, by_site=row.by_id is None),
    }


def _check(row: Claim | AfloatCheck | Elimination, entries: Mapping[int, Entry]) -> dict[str, Any]:
    entry = entries[row.entry_id]
    return {
        "name": entry.name,
        "seed": entry.seed,
        "after_move": row.after_move,
        "history_length": row.history_length,
        **stamp(row, by_site=row.by_id is None and not isinstance(row, Claim)),
    }
