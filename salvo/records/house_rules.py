"""Checking that a closed record keeps to its house rules (S11)."""

from collections.abc import Sequence

from salvo.rules.options import HOUSE_RULES
from sessions_app.records.reader import Fields, RecordError, show


def check_house_rules(record: Fields, names: Sequence[str]) -> list[str]:
    """Returns a sentence for each house rule that was used. The replay checks what they did."""
    listed = record.texts("house_rules") if record.has("house_rules") else []
    if unknown := [name for name in listed if name not in HOUSE_RULES]:
        raise RecordError(f"There is no house rule called {show(unknown[0])}.")
    publications = record.objects("rounds") + record.objects("undone_rounds")
    used = {
        "orders_ahead": _check_orders_ahead(record),
        "substitutes": _check_substitutions(record, names),
        "announced_sinkings": any(each.has("announces_sinkings") for each in publications),
    }
    if unlisted := [name for name in HOUSE_RULES if used[name] and name not in listed]:
        raise RecordError(f"The game used {show(unlisted[0])}, which is not among its house rules.")
    sentences = {
        "orders_ahead": "Orders marked as left ahead are those left for that round.",
        "substitutes": "Each substitute was new to the game, and began with no orders or misses.",
        "announced_sinkings": "The sinkings that were announced are the ships that sank.",
    }
    return [sentences[name] for name in HOUSE_RULES if used[name]]


def _check_orders_ahead(record: Fields) -> bool:
    left = {_whose(line): line.texts("shots") for line in _optional(record, "orders_ahead")}
    lines = _orders_from(record, "ahead")
    for line in lines:
        shots = line.texts("shots")
        if shots != left.get(_whose(line), [])[: len(shots)]:
            name, number = _whose(line)
            raise RecordError(f"{name} did not leave those orders ahead for round {number}.")
    return bool(lines)


def _check_substitutions(record: Fields, names: Sequence[str]) -> bool:
    substitutions, seen = _optional(record, "substitutions"), set(names)
    for line in substitutions:
        if (name := line.text("substitute")) in seen:
            raise RecordError(f"The substitute {show(name)} was already in the game.")
        seen.add(name)
    dropped = _orders_from(record, "substitution")
    made = [(line.text("name"), line.number("position") + 1) for line in substitutions]
    if made != list(map(_whose, dropped)) or any(line.texts("shots") for line in dropped):
        raise RecordError("The substitutions are not those for which orders were dropped.")
    return bool(substitutions)


def _orders_from(record: Fields, source: str) -> list[Fields]:
    return [line for line in record.objects("orders") if line.text("source") == source]


def _whose(line: Fields) -> tuple[str, int]:
    return line.text("name"), line.number("round")


def _optional(record: Fields, key: str) -> list[Fields]:
    return record.objects(key) if record.has(key) else []
