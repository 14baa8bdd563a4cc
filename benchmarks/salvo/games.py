"""Games through the real services, in which all 40 players fire in every round."""

import random
import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import product
from statistics import median
from typing import NamedTuple

from django.test import RequestFactory

from accounts.models import User
from fleets.coordinates import Coordinate
from salvo.domain.orders.saving import enter_orders
from salvo.domain.position import Position
from salvo.domain.posts.picture import draw_round
from salvo.domain.rounds import preview_token, publish
from salvo.rules.chance import Ocean
from salvo.rules.options import MAX_PLAYERS
from salvo.rules.orders import MAX_SHOTS
from salvo.views.public import results
from sessions_app.domain import creation, roster
from sessions_app.models import Session


class Timing(NamedTuple):
    wall: float
    cpu: float


def timed_game(seed: int, shots: int, rounds: int) -> Iterator[dict[str, Timing]]:
    """The seconds that each round took. The first has three shots, as in every game."""
    chance = random.Random(seed)
    session = _locked_session(chance.randbytes(32))
    host, ocean = session.main_host, Position.of(session).game.ocean
    targets = _all_but_one_cell_of_each_fleet(ocean)
    for number in range(1, rounds + 1):
        allowed = session.rounds.get(number=number).shots
        orders = {player: chance.sample(targets, allowed) for player in ocean.players}
        enter_orders(session, host, orders)
        yield {
            "resolve": _timed(_publishing(session, shots)),
            "draw": _timed(partial(_draw, session, number)),
        }


def results_costs(stops: Sequence[int]) -> Iterator[float]:
    """The processor time to build Results afresh, as after a change, at each of these rounds."""
    chance = random.Random(0)
    session = _locked_session(chance.randbytes(32))
    host, ocean = session.main_host, Position.of(session).game.ocean
    targets = _all_but_one_cell_of_each_fleet(ocean)
    request = RequestFactory().get("/", headers={"Host": "localhost"})
    for number in range(1, max(stops) + 1):
        enter_orders(session, host, {player: chance.sample(targets, 3) for player in ocean.players})
        _publishing(session, 3)()
        if number in stops:
            session.refresh_from_db()
            yield median(_timed(partial(results, request, session)).cpu for _ in range(15))


def long_game(stops: Sequence[int]) -> Iterator[str]:
    """Play with the most shots that a round allows, and give the game's code at these rounds."""
    chance = random.Random(0)
    session = _locked_session(chance.randbytes(32))
    host, ocean = session.main_host, Position.of(session).game.ocean
    targets = _all_but_one_cell_of_each_fleet(ocean)
    for number in range(1, max(stops) + 1):
        allowed = session.rounds.get(number=number).shots
        orders = {player: chance.sample(targets, allowed) for player in ocean.players}
        enter_orders(session, host, orders)
        _publishing(session, MAX_SHOTS)()
        if number in stops:
            yield session.code


def _publishing(session: Session, next_shots: int) -> Callable[[], object]:
    """Preview the round. Calling the result publishes it."""
    session.refresh_from_db()
    position = Position.of(session)
    seen = {"move": position.move, "previewed": preview_token(position)}
    return partial(publish, session, session.main_host, next_shots=next_shots, **seen)


def _locked_session(game_key: bytes) -> Session:
    host, _ = User.objects.get_or_create(username="moderator")
    session = creation.create_session(host, mode="salvo", title="Benchmark", game_key=game_key)
    roster.add_players(session, host, [f"Player {number}" for number in range(MAX_PLAYERS)])
    roster.lock(session, host)
    session.refresh_from_db()
    return session


def _all_but_one_cell_of_each_fleet(ocean: Ocean) -> list[Coordinate]:
    spared = {ocean.ships_of(player)[0].cells[0] for player in ocean.players}
    cells = (Coordinate(*place) for place in product(range(ocean.size), repeat=2))
    return [cell for cell in cells if cell not in spared]


def _draw(session: Session, number: int) -> bytes:
    return draw_round(Position.of(session).bulletin(number), session.code)


def _timed(step: Callable[[], object]) -> Timing:
    wall, cpu = time.perf_counter(), time.process_time()
    step()
    return Timing(time.perf_counter() - wall, time.process_time() - cpu)
