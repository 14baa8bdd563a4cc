import random
from collections import Counter

import pytest

from fleets.coordinates import parse_coordinate
from salvo.rules.game import Game, judge
from tests.salvo.rules.naive_salvo import NaiveSalvo, cell_name


def choose_orders(rng, naive, allowed):
    """Players who are often late, often brief, and good enough shots to finish the game."""
    targets = sorted(cell for cells in naive.whole.values() for cell in cells)

    def aim():
        if rng.random() < 0.4:
            return rng.choice(targets)
        return cell_name(rng.randrange(naive.size), rng.randrange(naive.size))

    return {
        player: list(dict.fromkeys(aim() for _ in range(rng.randint(1, allowed))))
        for player in naive.ships
        if rng.random() < 0.7
    }


def play_both(players, seed):
    rng = random.Random(f"{players}:{seed}")
    key = rng.randbytes(32)
    game, naive, allowed = Game.start(key, players), NaiveSalvo(key, players), 3
    while naive.outcome() is None:
        assert judge(game) is None
        if rng.random() < 0.06:
            leaver = rng.choice(naive.alive())
            naive.leave(leaver)
            game = game.without(game.departed | {leaver})
            continue
        orders = choose_orders(rng, naive, allowed)
        parsed = {p: [parse_coordinate(c, naive.size) for c in own] for p, own in orders.items()}
        game = game.resolve(parsed, allowed)
        waves = [
            (list(map(str, wave.composite)), list(wave.eliminated))
            for wave in game.rounds[-1].waves
        ]
        assert waves == naive.play(orders, allowed)
        assert list(game.active) == naive.alive()
        allowed = min(6, allowed + (rng.random() < 0.1))
    verdict = judge(game)
    assert (verdict.kind, list(verdict.players)) == naive.outcome()
    return game


@pytest.mark.parametrize("players", range(5, 41))
def test_seeded_games_agree_with_the_naive_model_round_by_round(players):
    for seed in range(2):
        play_both(players, seed)


def test_those_games_reach_every_kind_of_ending():
    games = [play_both(12, seed) for seed in range(60)]
    endings = Counter((judge(game).kind, game.rounds[-1].one_at_a_time) for game in games)
    assert {("winner", True), ("winner", False), ("draw", True)} <= set(endings)
