"""Salvo's part of record.json. docs/salvo-algorithm.md gives the format."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from salvo.domain.position import Position, options_of
from salvo.models import Move, Orders, Publication
from salvo.records.transcript import write_ocean, write_volleys, write_waves
from salvo.rules.chance import ALGORITHM, key_commitment
from salvo.rules.departures import out_of_play
from salvo.rules.game import Game
from salvo.rules.options import HOUSE_RULES
from salvo.rules.results import RoundResult
from sessions_app.domain.record import stamp
from sessions_app.models import Session


def add_to_record(session: Session, record: dict[str, Any]) -> None:
    record.update(algorithm=ALGORITHM, rounds=[], undone_rounds=[], current_round=None)
    position = Position.of(session) if session.is_locked else None
    if house_rules := _house_rules(session, position):
        record["house_rules"] = house_rules
    if position is None:
        return
    if position.substitutions:
        record["substitutions"] = [
            {"name": row.entry.name, "substitute": row.name, "position": row.position, **stamp(row)}
            for row in session.substitutions.select_related("entry", "by")
        ]
    record["size"] = position.game.ocean.size
    record["key_commitment"] = key_commitment(position.game.game_key)
    _add_rounds(position, record)
    if current := position.round:
        deadline = None if position.is_frozen or session.is_paused else current.deadline.isoformat()
        record["current_round"] = {
            "number": current.number,
            "shots": current.shots,
            "deadline": deadline,
        }
    if record["outcome"]:
        record["outcome"]["drawn"] = position.named(
            position.verdict.drawn if position.verdict else ()
        )
    if session.is_closed:
        _add_secrets(position, record)


def _house_rules(session: Session, position: Position | None) -> list[str]:
    """Those that are on, and any that was used before a host turned it off."""
    chosen = options_of(session).house_rules
    if position is None:
        return chosen
    used = {
        "orders_ahead": session.orders.filter(source=Orders.Source.AHEAD).exists(),
        "substitutes": bool(position.substitutions),
        "announced_sinkings": any(each.announces_sinkings for each in position.history),
    }
    return [name for name in HOUSE_RULES if name in chosen or used[name]]


def _add_rounds(position: Position, record: dict[str, Any]) -> None:
    position.load_hosts()
    for serial, (publication, game) in enumerate(position.positions(), start=1):
        if _needs_version_2(position, publication, game):
            record["version"] = 2
        written = _round(position, publication, game.rounds[-1])
        record["rounds" if publication.stands else "undone_rounds"].append(
            {"serial": serial, **written}
        )


def _needs_version_2(position: Position, publication: Publication, game: Game) -> bool:
    """Whether release 1.0.0 would replay this round wrongly."""
    *earlier, result = game.rounds
    if result.departed != set(out_of_play(position.status_changes[: publication.status_changes])):
        return True
    # It knows no substitutes, and would count a substitute's first miss as one more in a run.
    before = replace(game, rounds=tuple(earlier))
    return any(
        volley.random and player in result.substituted and before.misses_in_a_row(player)
        for player, volley in result.volleys.items()
    )


def _round(position: Position, publication: Publication, result: RoundResult) -> dict[str, Any]:
    orders = {
        p: row for p, row in position.orders_behind(publication).items() if p in result.volleys
    }
    written = {
        "number": result.number,
        "attempt": publication.attempt,
        "shots": publication.shots,
        "one_at_a_time": result.one_at_a_time,
        "waves": write_waves(result, position.names, sinkings=publication.announces_sinkings),
        "entered_by_moderator": _names_with(position, orders, Orders.Source.MODERATOR),
        "corrected": _names_with(position, orders, Orders.Source.CORRECTION),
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
    if position.session.is_closed:
        written["volleys"] = write_volleys(result, position.names)
    return written


def _add_secrets(position: Position, record: dict[str, Any]) -> None:
    record["game_key"] = position.game.game_key.hex()
    record["ocean"] = write_ocean(position.game.ocean, position.names)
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
        for row in position.session.orders.select_related("round", "entry", "by")
    ]
    if ahead := position.session.orders_ahead.select_related("entry", "by"):
        record["orders_ahead"] = [
            {"round": row.round_number, "name": row.entry.name, "shots": row.shots.split()}
            | stamp(row)
            for row in ahead
        ]


def _names_with(
    position: Position, orders: Mapping[int, Orders], source: Orders.Source
) -> list[str]:
    return position.named(sorted(player for player, row in orders.items() if row.source == source))


def _move(move: Move) -> dict[str, Any]:
    return {"status_changes": move.status_changes, **stamp(move)}
