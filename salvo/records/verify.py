"""Checking a Salvo record by playing its game again, with no database."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from salvo.records.replay import Replay, expect_all
from salvo.records.transcript import write_ocean
from salvo.rules.chance import ALGORITHM, fingerprint, key_commitment
from salvo.rules.game import Game
from salvo.rules.options import HOUSE_RULES
from sessions_app.records.reader import (
    Fields,
    Findings,
    Judged,
    RecordError,
    check_envelope,
    check_outcomes,
    count_of,
    describe_outcome,
    show,
)

_NOT_BEFORE_THE_CLOSE = (
    "The ocean, the rounds and the outcome: the game key is published at the close.",
    "Until then, any hit, miss, random shot, announced sinking, elimination, undo or correction.",
    "Until then, any player's status, and whether the resignations, disqualifications, "
    "reinstatements and substitutions fit the rounds.",
)
_NEVER = (
    "That the orders are the ones that the players sent: each can check their own.",
    "That orders came before their deadline, and that nobody with random shots had sent any.",
    "That each resignation, disqualification, reinstatement, substitution and undo was really "
    "made, and for a good reason.",
    "That the numbers of shots and the house rules are the ones that were announced.",
    "That the moderator kept the ocean and the orders secret.",
    "The round in progress, which players were added by a host or run by the computer, whether it "
    "was a practice, how the session ended, and the games before and after it.",
)


def verify(record: Mapping[str, Any]) -> Findings:
    """Check a locked game's record.json. Raises `RecordError` at the first fault."""
    fields = Fields(record)
    check_envelope(fields)
    fields.choice("algorithm", [ALGORITHM])
    names = _read_roster(fields)
    roster = f"The roster of {len(names)} players and the key's commitment give the fingerprint."
    if not fields.has("game_key") and not fields.has("closed_at"):
        return Findings([roster], [*_NOT_BEFORE_THE_CLOSE, *_NEVER])
    replay = Replay(fields, names, _start(fields, names))
    _play(fields, replay)
    check_outcomes(fields, replay.outcomes)
    _check_standings(fields, replay, names)
    house_rules = check_house_rules(fields, names)
    return Findings([roster, *_confirmed(fields, replay), *house_rules], list(_NEVER))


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


def _read_roster(record: Fields) -> list[str]:
    names = [line.text("name") for line in record.objects("roster")]
    commitment = record.digest("key_commitment")
    if fingerprint(record.text("code"), commitment, names) != record.digest("fingerprint"):
        raise RecordError(
            "The roster does not give the fingerprint: the game code, a name, the players' order, "
            "the key's commitment or the fingerprint has changed."
        )
    return names


def _start(record: Fields, names: Sequence[str]) -> Game:
    game_key = bytes.fromhex(record.digest("game_key"))
    if key_commitment(game_key) != record.digest("key_commitment"):
        raise RecordError("The game key is not the one that the fingerprint committed to.")
    try:
        game = Game.start(game_key, len(names))
    except ValueError as error:
        raise RecordError(str(error)) from None
    expect_all(record, "The ocean", size=game.ocean.size, ocean=write_ocean(game.ocean, names))
    return game


def _play(record: Fields, replay: Replay) -> None:
    rounds = record.objects("rounds")
    every = sorted(rounds + record.objects("undone_rounds"), key=lambda each: each.number("serial"))
    for serial, written in enumerate(every, start=1):
        if written.number("serial") != serial:
            raise RecordError(f"Publication {serial} is missing from the rounds.")
    replay.play(every)
    if replay.in_force != rounds or any(written.has("undone") for written in rounds):
        raise RecordError("The list of rounds is not the one that the undos leave standing.")


def _check_standings(record: Fields, replay: Replay, names: Sequence[str]) -> None:
    if verdict := replay.verdict:
        drawn = [names[player - 1] for player in verdict.drawn]
        record.child("outcome").expect("The outcome", drawn=drawn)
    sunk = {player: each.number for each in replay.game.rounds for player in each.eliminated}
    for player, line in enumerate(record.objects("roster"), start=1):
        line.expect(
            f"The standing of {names[player - 1]}",
            status=replay.departed.get(player) or ("eliminated" if player in sunk else "active"),
            eliminated_at=sunk.get(player),
        )


def _credited(record: Fields, judged: Judged) -> Judged:
    """The record knows a place by the roster's name, but a win belongs to whoever played it."""
    lines = record.objects("substitutions") if record.has("substitutions") else []
    names = [line.text("substitute") for line in lines if line.text("name") == judged.winner]
    return judged._replace(winner=f"{names[-1]}, in place of {judged.winner}") if names else judged


def _confirmed(record: Fields, replay: Replay) -> Iterator[str]:
    rounds, undone = replay.game.rounds, len(record.objects("undone_rounds"))
    volleys = (volley for each in rounds for volley in each.volleys.values())
    drawn = sum(len(volley.cells) for volley in volleys if volley.random)
    yield "The game key is the one committed to, and gives this ocean."
    yield (
        f"{count_of(len(rounds), 'round')} and {undone} undone give the published results "
        f"again, with {count_of(drawn, 'random shot')}."
    )
    outcome = describe_outcome(_credited(record, replay.outcomes[-1])) if replay.verdict else "none"
    yield f"Every player's status follows from the rounds, and so does the outcome: {outcome}."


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
