"""Salvo's part of record.json. docs/salvo-algorithm.md gives the format."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from salvo.models import Move, Orders, Publication
from salvo.queries.position import Position, options_of
from salvo.records.transcript import write_ocean, write_volleys, write_waves
from salvo.rules import ALGORITHM, Game, RoundResult, key_commitment
from salvo.rules.departures import out_of_play
from salvo.rules.options import HOUSE_RULES
from sessions_app.models import Session
from sessions_app.records.export import stamp


def add_to_record(session: Session, record: dict[str, Any]) -> None:
    record.update(algorithm=ALGORITHM, rounds=[], undone_rounds=[], current_round=None)
    state = Position.of(session) if session.is_locked else None
    if house_rules := _house_rules(session, state):
        record["house_rules"] = house_rules
    if state is None:
        return
    if state.substitutions:
        record["substitutions"] = [
            {"name": row.entry.name, "substitute": row.name, "position": row.position, **stamp(row)}
            for row in session.substitutions.select_related("entry", "by")
        ]
    record["size"] = state.game.ocean.size
    record["key_commitment"] = key_commitment(state.game.game_key)
    _add_rounds(state, record)
    if current := state.round:
        deadline = None if state.is_frozen or session.is_paused else current.deadline.isoformat()
        record["current_round"] = {
            "number": current.number,
            "shots": current.shots,
            "deadline": deadline,
        }
    if record["outcome"]:
        record["outcome"]["drawn"] = state.named(state.verdict.drawn if state.verdict else ())
    if session.is_closed:
        _add_secrets(state, record)


def _house_rules(session: Session, state: Position | None) -> list[str]:
    """Those that are on, and any that was used before a host turned it off."""
    chosen = options_of(session).house_rules
    if state is None:
        return chosen
    used = {
        "orders_ahead": session.orders.filter(source=Orders.Source.AHEAD).exists(),
        "substitutes": bool(state.substitutions),
        "announced_sinkings": any(each.announces_sinkings for each in state.history),
    }
    return [name for name in HOUSE_RULES if name in chosen or used[name]]


def _add_rounds(state: Position, record: dict[str, Any]) -> None:
    state.load_hosts()
    for serial, (publication, game) in enumerate(state.positions(), start=1):
        if _needs_version_2(state, publication, game):
            record["version"] = 2
        written = _round(state, publication, game.rounds[-1])
        record["rounds" if publication.stands else "undone_rounds"].append(
            {"serial": serial, **written}
        )


def _needs_version_2(state: Position, publication: Publication, game: Game) -> bool:
    """Whether release 1.0.0 would replay this round wrongly."""
    *earlier, result = game.rounds
    if result.departed != set(out_of_play(state.status_changes[: publication.status_changes])):
        return True
    # It knows no substitutes, and would count a substitute's first miss as one more in a run.
    before = replace(game, rounds=tuple(earlier))
    return any(
        volley.random and player in result.substituted and before.misses_in_a_row(player)
        for player, volley in result.volleys.items()
    )


def _round(state: Position, publication: Publication, result: RoundResult) -> dict[str, Any]:
    orders = {p: row for p, row in state.orders_behind(publication).items() if p in result.volleys}
    written = {
        "number": result.number,
        "attempt": publication.attempt,
        "shots": publication.shots,
        "one_at_a_time": result.one_at_a_time,
        "waves": write_waves(result, state.names, sinkings=publication.announces_sinkings),
        "entered_by_moderator": _names_with(state, orders, Orders.Source.MODERATOR),
        "corrected": _names_with(state, orders, Orders.Source.CORRECTION),
        **_move(publication),
        "draw_declared": None,
        "undone": None,
    }
    # Fields that release 1.0.0 lacked appear only where they apply, so its records stay the same.
    if publication.keeps_departures:
        written["keeps_departures"] = True
    if publication.announces_sinkings:
        written["announces_sinkings"] = True
    if hasattr(publication, "declared_draw"):
        written["draw_declared"] = _move(publication.declared_draw)
    if not publication.stands:
        retraction = publication.retraction
        written["undone"] = {"reason": retraction.reason, **_move(retraction)}
    if state.session.is_closed:
        written["volleys"] = write_volleys(result, state.names)
    return written


def _add_secrets(state: Position, record: dict[str, Any]) -> None:
    record["game_key"] = state.game.game_key.hex()
    record["ocean"] = write_ocean(state.game.ocean, state.names)
    record["orders"] = [
        {
            "round": row.round.number,
            "attempt": row.attempt,
            "name": row.entry.name,
            "shots": row.shots.split(),
            "source": row.source,
            **({"withdrawal": True} if row.is_withdrawal else {}),
            **stamp(row),
        }
        for row in state.session.orders.select_related("round", "entry", "by")
    ]
    if ahead := state.session.orders_ahead.select_related("entry", "by"):
        record["orders_ahead"] = [
            {"round": row.round_number, "name": row.entry.name, "shots": row.shots.split()}
            | stamp(row)
            for row in ahead
        ]


def _names_with(state: Position, orders: Mapping[int, Orders], source: Orders.Source) -> list[str]:
    return state.named(sorted(player for player, row in orders.items() if row.source == source))


def _move(move: Move) -> dict[str, Any]:
    return {"status_changes": move.status_changes, **stamp(move)}
