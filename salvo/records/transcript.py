"""Results as record.json holds them. The server writes them so, and the verifier compares."""

from collections.abc import Sequence
from typing import Any

from salvo.rules.chance import Ocean
from salvo.rules.results import RoundResult


def write_ocean(ocean: Ocean, names: Sequence[str]) -> list[dict[str, Any]]:
    return [
        {"name": names[ship.owner - 1], "cells": [str(cell) for cell in ship.cells]}
        for ship in ocean.ships
    ]


def write_waves(
    result: RoundResult, names: Sequence[str], *, sinkings: bool
) -> list[dict[str, Any]]:
    """`sinkings` says whether the round announced them (S11)."""
    return [
        {
            "composite": [
                {"cell": str(splash.cell), "result": splash.result, "times": splash.times}
                for splash in wave.composite
            ],
            "eliminated": [names[player - 1] for player in wave.eliminated],
            **({"sunk": [list(map(str, ship)) for ship in wave.sunk]} if sinkings else {}),
        }
        for wave in result.waves
    ]


def write_volleys(result: RoundResult, names: Sequence[str]) -> list[dict[str, Any]]:
    return [
        {
            "name": names[player - 1],
            "shots": [str(cell) for cell in volley.cells],
            "random": volley.random,
            "fired": len(result.fired_by(player)),
        }
        for player, volley in result.volleys.items()
    ]
