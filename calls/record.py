"""The radio game's part of record.json. docs/records.md gives the format."""

from collections.abc import Sequence
from typing import Any

from calls.models import AfloatCheck, Claim, Elimination
from calls.review import disclosed_entries
from calls.state import Play
from fleets.placement import ALGORITHM, commitment, fleet_key
from sessions_app.models import Entry, Session
from sessions_app.record import build_record, stamp


def extend_record(session: Session, record: dict[str, Any], entries: Sequence[Entry]) -> None:
    play = Play(session)
    disclosed = disclosed_entries(play)
    for entry, line in zip(entries, record["roster"], strict=True):
        key = _key_of(session, entry)
        line["verified"] = entry.pk in play.verified
        line["commitment"] = commitment(key) if session.is_locked else None
        line["fleet_key"] = key.hex() if entry.pk in disclosed else None
    record["algorithm"] = ALGORITHM
    record["calls"] = [str(coordinate) for coordinate in play.history.called]
    record["history_check"] = play.check if session.is_locked else None
    record["moves"] = _moves(session)
    record["claims"] = [_check(row) for row in session.claims.select_related("entry")]
    record["afloat_checks"] = [
        _check(row) for row in session.afloat_checks.select_related("entry", "by")
    ]
    record["eliminations"] = [
        {
            **_check(row),
            "call": row.call.number,
            "move": row.call.move,
            "reversed": hasattr(row.call, "reversal"),
        }
        for row in session.eliminations.select_related("entry", "by", "call__reversal")
    ]


def proof_of(session: Session, entry: Entry) -> dict[str, Any]:
    """The public record with one fleet key filled in. It is for that fleet's player alone."""
    record = build_record(session)
    for line in record["roster"]:
        if line["seed"] == entry.seed:
            line["fleet_key"] = _key_of(session, entry).hex()
    return record


def _key_of(session: Session, entry: Entry) -> bytes:
    assert entry.seed is not None
    return fleet_key(bytes(session.game_key), entry.seed)


def _moves(session: Session) -> list[dict[str, Any]]:
    moves: list[dict[str, Any]] = []
    for call in session.calls.select_related("by", "reversal__by"):
        cell = {"number": call.number, "coordinate": call.coordinate}
        moves.append(
            {"move": call.move, "kind": "call", **cell, "source": call.source, **stamp(call)}
        )
        if reversal := getattr(call, "reversal", None):
            moves.append({"move": reversal.move, "kind": "reversal", **cell, **stamp(reversal)})
    return sorted(moves, key=lambda move: move["move"])


def _check(row: Claim | AfloatCheck | Elimination) -> dict[str, Any]:
    entry = row.entry
    return {
        "name": entry.name,
        "seed": entry.seed,
        "history_length": row.history_length,
        **stamp(row),
    }
