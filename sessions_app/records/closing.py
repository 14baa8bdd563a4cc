"""The closing fingerprint: one digest of all that decides a result. Plain Python.

Players note it at the close, so it may cover only what can never change afterwards.
"""

import hashlib
import json
from collections.abc import Mapping
from typing import Any

_PREFIX = b"radio-battleship-closing-1\n"
_DECIDING = (
    *("mode", "algorithm", "code", "fingerprint", "practice", "origin", "ending", "roster"),
    *("status_changes", "substitutions", "outcome", "outcome_history"),
    *("lives", "fire", "calls", "moves", "claims", "afloat_checks", "eliminations"),
    *("house_rules", "size", "game_key", "ocean", "rounds", "undone_rounds"),
    *("orders", "orders_ahead"),
)
# A host can change their public name, and a survivor can publish their fleet's key, after the
# close. Keys need no cover: the registration fingerprint already fixes every fleet.
_LEFT_OUT = ("at", "by", "fleet_key")


def closing_fingerprint(record: Mapping[str, Any]) -> str:
    deciding = _without_loose_ends({key: record[key] for key in _DECIDING if key in record})
    text = json.dumps(deciding, ensure_ascii=False, sort_keys=True, separators=(",", ":"))
    return hashlib.sha256(_PREFIX + text.encode(errors="surrogatepass")).hexdigest()


def _without_loose_ends(value: Any) -> Any:
    if isinstance(value, dict):
        return {k: _without_loose_ends(v) for k, v in value.items() if k not in _LEFT_OUT}
    if isinstance(value, list):
        return [_without_loose_ends(item) for item in value]
    return value
