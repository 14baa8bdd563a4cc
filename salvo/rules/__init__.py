"""The rules of Salvo, S2 to S11, in plain Python: no Django, no clock, no global randomness."""

from salvo.rules.chance import (
    ALGORITHM,
    DealtShip,
    Ocean,
    fingerprint,
    key_commitment,
    lay_ocean,
    random_shots,
)
from salvo.rules.game import QUIET_ROUNDS_FOR_DRAW, Ending, Game, Verdict, judge, may_declare_draw
from salvo.rules.options import MAX_PLAYERS, MIN_PLAYERS, Setup, setup_for
from salvo.rules.orders import (
    MAX_SHOTS,
    STANDARD_SHOTS,
    Fault,
    IllegalOrders,
    check_orders,
    list_cells,
)
from salvo.rules.results import RoundResult, Shot, Sinking, Splash, Volley, Wave

__all__ = [
    "ALGORITHM",
    "MAX_PLAYERS",
    "MAX_SHOTS",
    "MIN_PLAYERS",
    "QUIET_ROUNDS_FOR_DRAW",
    "STANDARD_SHOTS",
    "DealtShip",
    "Ending",
    "Fault",
    "Game",
    "IllegalOrders",
    "Ocean",
    "RoundResult",
    "Setup",
    "Shot",
    "Sinking",
    "Splash",
    "Verdict",
    "Volley",
    "Wave",
    "check_orders",
    "fingerprint",
    "judge",
    "key_commitment",
    "lay_ocean",
    "list_cells",
    "may_declare_draw",
    "random_shots",
    "setup_for",
]
