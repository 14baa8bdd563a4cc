"""What can be worked out from the results: unfinished hits, and cells with no room for a ship."""

from dataclasses import replace
from itertools import product
from random import Random

import pytest

from fleets.coordinates import Coordinate, parse_coordinate
from salvo.rules.game import Game
from salvo.rules.sightings import SeenRound, Sightings


def cells(text):
    return frozenset(parse_coordinate(name, 15) for name in text.split())


def seen(hits="", misses="", wrecks=None):
    return SeenRound(cells(hits), cells(misses), None if wrecks is None else cells(wrecks))


@pytest.mark.parametrize(
    ("rounds", "unfinished"),
    [
        ([seen("D4")], "D4"),
        ([seen("D4 D5"), seen("D6")], ""),
        ([seen("D4 D5 D6 D7")], "D4 D7"),
        ([seen("D4 D5 D6 D7", "C4 E4 D3 C5 E5")], "D7"),
        ([seen("D4 D5 D6 E4")], "E4"),
        ([seen("D4 D5 D6 E5 F5 G5")], ""),
        ([seen("D4 D5 D6 H8", wrecks="D4 D5 D6")], "H8"),
        ([seen("D4 D5"), seen("D6", wrecks="")], "D4 D5 D6"),
        ([seen("D4 D5 D6"), seen("D6", wrecks="")], ""),
        # The ship has left the game with its player.
        ([seen("D4"), seen(misses="D4")], ""),
        ([seen("A1"), seen(misses="A2 B1")], ""),
    ],
)
def test_which_hits_are_unfinished(rounds, unfinished):
    assert Sightings(15, rounds).unfinished == cells(unfinished)


@pytest.mark.parametrize(
    ("rounds", "no_room"),
    [
        ([], ""),
        ([seen(misses="A3 B1 B2")], "A1 A2 A3 B1 B2"),
        ([seen("A1 A2", "A4 B1 B2 B3")], "A4 B1 B2 B3"),
        ([seen("A1 A2 A3", "A4 B1 B2 B3")], "A1 A2 A3 A4 B1 B2 B3"),
        ([seen("B1 B2 B3", "A3")], "A3"),
        ([seen("B1 B2 B3", "A3", wrecks="B1 B2 B3")], "A1 A2 A3 B1 B2 B3"),
    ],
)
def test_where_there_is_no_room(rounds, no_room):
    assert Sightings(15, rounds).no_room == cells(no_room)


def test_own_ships_take_up_room_and_are_nothing_to_follow_up():
    own = cells("B1 B2 B3")
    sightings = Sightings(15, [seen("B2", "A3")], own, own)
    assert (sightings.no_room, sightings.unfinished) == (cells("A1 A2 A3"), set())


def positions(seed):
    """A random game round by round, in which players leave and the house rule comes and goes."""
    random = Random(seed)
    game = Game.start(random.randbytes(32), [5, 12, 20, 40][seed % 4])
    announced, share = [], [0, 1, 0.5][seed % 3]
    everywhere = [Coordinate(*place) for place in product(range(game.ocean.size), repeat=2)]
    targets = everywhere + sorted(game.ocean.ship_at)
    while len(game.active) > 1 and len(game.rounds) < 8:
        shots = len(everywhere) // len(game.ocean.players) // 5
        orders = {each: sorted(set(random.sample(targets, shots))) for each in game.active}
        game = game.resolve(orders, shots)
        announced.append(random.random() < share)
        if game.active and seed % 2 and random.random() < 0.4:
            game = game.without({*game.departed, random.choice(game.active)})
        yield game, list(announced), random.choice([None, *game.ocean.players[:3], *game.departed])


def afloat(game, but=None):
    ships = (ship for ship in game.ocean.ships if ship.owner not in {*game.departed, but})
    return {cell for ship in ships if not game.is_sunk(ship) for cell in ship.cells}


@pytest.mark.parametrize("seed", range(12))
def test_no_ship_afloat_is_ever_shaded_and_announcements_make_unfinished_hits_exact(seed):
    shaded_unfired = 0
    for game, announced, player in positions(seed):
        sightings = Sightings.of(game, announced, player)
        assert sightings.no_room.isdisjoint(afloat(game))
        assert sightings.unfinished <= game.damage - sightings.no_room - sightings.own
        if all(announced):
            damaged = game.damage & afloat(game, but=player)
            assert damaged <= sightings.unfinished
            assert game.departed or damaged == sightings.unfinished
        shaded_unfired += len(sightings.no_room - game.fired)
    assert shaded_unfired


def test_two_oceans_with_the_same_results_look_the_same():
    game = Game.start(bytes(32), 5)
    sunk, damaged = game.ocean.ships_of(2)[:2]
    orders = {1: sunk.cells, **dict.fromkeys([2, 3, 4, 5], damaged.cells[:1])}
    # The other ocean keeps player 1's ships and the two that are hit, which change owners.
    others = [ship for ship in game.ocean.ships if ship.owner > 1 and ship not in (sunk, damaged)]
    ships = [*game.ocean.ships_of(1), replace(sunk, owner=3), replace(damaged, owner=4)]
    other = replace(game, ocean=replace(game.ocean, ships=(*ships, *others[::2])))
    for player in (None, 1):
        first = Sightings.of(game.resolve(orders, 3), [False], player)
        assert first == Sightings.of(other.resolve(orders, 3).without([4]), [False], player)
        assert first.unfinished == {damaged.cells[0]}
