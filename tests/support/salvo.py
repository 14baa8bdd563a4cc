"""Games of Salvo at each stage, made through the services, and ways to read their pages.

Players go by number, from 1. Player n is called NAMES[n - 1] and plays on `phone_of` that name.
"""

import re
from html import unescape
from itertools import product

from fleets.coordinates import Coordinate, parse_coordinate
from salvo.domain import rounds
from salvo.domain.orders import saving
from salvo.domain.position import Position
from salvo.domain.rounds import preview_token
from sessions_app.domain import creation, joining, lifecycle, outcomes, roster
from tests.support.games import device_of, fresh

NAMES = ["Ada", "Bo", "Cy", "Di", "Ed", *(f"Sailor {number}" for number in range(6, 42))]
GAME_KEY = bytes(range(32))


def open_salvo(host, players=5, *, names=NAMES, options=None, **fields):
    """Before the lock. `options` are those of salvo.forms.OptionsForm."""
    fields = {"title": "Autumn Salvo", "game_key": GAME_KEY, **fields}
    session = creation.create_session(host, mode="salvo", options=options or {}, **fields)
    for name in names[:players]:
        joining.join(session, device_of(name), name)
    return fresh(session)


def locked_salvo(host, players=5, **settings):
    """With round 1 open."""
    session = open_salvo(host, players, **settings)
    roster.lock(session, host)
    return fresh(session)


def running_salvo(host, players=5, **settings):
    """With round 1 published, and the orders of player 1 saved for round 2."""
    session = locked_salvo(host, players, **settings)
    play_round(session, {1: ship_cells(session, 2)[:3]})
    send(session, 1, water(session)[-3:])
    return fresh(session)


def finished_salvo(host, players=5, **settings):
    """Won by player 1, and not yet closed."""
    session = locked_salvo(host, players, **settings)
    sink(session, *range(2, players + 1))
    return fresh(session)


def closed_salvo(host, players=5, **settings):
    session = finished_salvo(host, players, **settings)
    lifecycle.close(session, host)
    return fresh(session)


def state_of(session):
    return Position.of(fresh(session))


def ship_cells(session, player):
    """The cells of a player's ships that are still whole, as text."""
    game = state_of(session).game
    own = game.ocean.ships_of(player)
    return [str(cell) for ship in own for cell in ship.cells if cell not in game.damage]


def water(session):
    ocean = state_of(session).game.ocean
    cells = (Coordinate(*place) for place in product(range(ocean.size), repeat=2))
    return [str(cell) for cell in cells if cell not in ocean.ship_at]


def cells_of(shots):
    return [parse_coordinate(shot, 26) for shot in shots]


def send(session, player, shots, round_number=None):
    """A player saves their own orders."""
    entry = session.entries.all()[player - 1]
    number = round_number or (state_of(session).round_number if fresh(session).is_locked else 1)
    return saving.save_orders(session, entry, cells_of(shots), number)


def enter(session, shots_by_player, move=""):
    """The moderator enters orders."""
    parsed = {player: cells_of(shots) for player, shots in shots_by_player.items()}
    saving.enter_orders(session, session.organizer, parsed, move)


def publish_round(session, **fields):
    """As from a preview that has just been loaded, unless `fields` say otherwise."""
    state = state_of(session)
    seen = {"move": state.move, "previewed": preview_token(state)}
    return rounds.publish(session, session.organizer, **seen | fields)


def undo_round(session, reason, move=None):
    rounds.undo(session, session.organizer, reason, move or state_of(session).move)


def play_round(session, shots_by_player=None, *, next_shots=None):
    """Publish a round. Players left out fire once at open water; with None, they miss it."""
    given = dict.fromkeys(state_of(session).game.active, water(session)[:1])
    given |= shots_by_player or {}
    enter(session, {player: shots for player, shots in given.items() if shots})
    publish_round(session, next_shots=next_shots)
    return fresh(session)


def sink(session, *victims):
    """Play rounds in which everybody fires at these players, until all of them are out."""
    while targets := [cell for victim in victims for cell in ship_cells(session, victim)]:
        state = state_of(session)
        each = state.round.shots
        volleys = [targets[start : start + each] for start in range(0, len(targets), each)]
        play_round(session, dict(zip(state.game.active, volleys, strict=False)))
    return fresh(session)


def change_status(session, player, kind):
    entry = session.entries.all()[player - 1]
    outcomes.change_status(session, entry, kind, session.organizer, "Because.")


def words(response):
    return " ".join(unescape(re.sub(r"<[^>]*>", " ", response.text)).split())


def hidden(response):
    fields = re.findall(r'<input type="hidden" name="(\w+)" value="([^"]*)"', response.text)
    return {name: unescape(value) for name, value in fields}


def submit(client, url, fields=None, **options):
    """Load a form, and send it with its hidden fields."""
    return client.post(url, hidden(client.get(url)) | (fields or {}), **options)


def ship_cells_on(response):
    return set(re.findall(r'data-cell="(\w+)" data-ship', response.text))


def ticks_on(response):
    """The chooser's tick boxes, each with whether it is ticked."""
    boxes = re.findall(r'name="ticked[-\d]*" value="(\w+)"( checked)?', response.text)
    return {cell: bool(checked) for cell, checked in boxes}
