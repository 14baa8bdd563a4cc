"""S4 to S8 on small hand-made oceans."""

import pytest

from fleets.coordinates import parse_coordinate
from salvo.rules.chance import DealtShip, Ocean, random_shots
from salvo.rules.game import Ending, Game, Verdict, judge, may_declare_draw
from salvo.rules.orders import Fault, IllegalOrders, check_orders

KEY = bytes(range(32))
WATER = "O15"


def cells(text):
    return tuple(parse_coordinate(word, 15) for word in text.split())


def position(players, damage=""):
    """Player 1 has the ship A1 A2 A3, player 2 has B1 B2 B3, and so on."""
    ships = tuple(
        DealtShip(owner, cells(f"{row}1 {row}2 {row}3"))
        for owner, row in enumerate("ABCDE"[:players], start=1)
    )
    return Game(KEY, Ocean(15, range(1, players + 1), ships), damage=frozenset(cells(damage)))


def play(game, *orders, allowed=3):
    """One string for each player in turn. None misses the deadline, and the rest fire at water."""
    given = dict.fromkeys(game.ocean.players, WATER) | dict(enumerate(orders, start=1))
    return game.resolve({p: cells(text) for p, text in given.items() if text}, allowed)


def published(game):
    return [", ".join(map(str, wave.composite)) for wave in game.rounds[-1].waves]


class TestOrders:
    @pytest.mark.parametrize(
        ("text", "fault", "cell"),
        [
            ("", Fault.NO_SHOTS, "None"),
            ("A1 A2 A3 A4", Fault.TOO_MANY, "None"),
            ("A1 B2 A1", Fault.NAMED_TWICE, "A1"),
        ],
    )
    def test_refused(self, text, fault, cell):
        with pytest.raises(IllegalOrders) as raised:
            check_orders(cells(text), allowed=3, size=15)
        assert (raised.value.fault, str(raised.value.cell)) == (fault, cell)

    def test_off_the_grid_is_refused(self):
        with pytest.raises(IllegalOrders, match="A16 off the grid"):
            check_orders([parse_coordinate("A16", 20)], allowed=3, size=15)


class TestShotsLandTogether:
    def test_the_composite_is_sorted_and_counted(self):
        game = play(position(5), "D10 D2 C1", "D2 A9", "D2", "D10", "A10")
        assert published(game) == ["A9 miss, A10 miss, C1 hit, D2 hit x3, D10 miss x2"]

    def test_a_player_sunk_in_a_round_still_fires(self):
        game = play(position(5), "B1 B2 B3", "C1 C2 C3")
        assert game.rounds[-1].eliminated == (2, 3)
        assert game.active == (1, 4, 5)

    def test_an_eliminated_player_fires_no_more(self):
        game = play(play(position(5), "B1 B2 B3"), WATER, "A1")
        assert published(game) == ["O15 miss x4"]

    def test_a_cell_that_was_hit_before_is_a_hit_again_even_on_a_sunk_ship(self):
        game = play(play(position(5), "B1 B2 B3", "C1"), "B2 C1")
        assert published(game) == ["B2 hit, C1 hit, O15 miss x3"]
        assert game.rounds[-1].new_hits == set()

    def test_a_sinking_is_credited_to_those_who_hit_its_last_whole_cells(self):
        game = play(position(5, damage="E1"), "E1", "E2", "E3", "E3")
        (sinking,) = game.rounds[-1].waves[0].sinkings
        assert (sinking.ship.owner, sinking.by) == (5, (2, 3, 4))

    def test_four_fall_to_two_with_no_waves(self):
        game = play(position(4, damage="C1 C2 D1 D2"), "C3 D3", WATER, "N1 N2 A1", "N3 N4 B1")
        assert not game.rounds[-1].one_at_a_time
        assert len(published(game)) == 1
        assert game.active == (1, 2)
        assert set(cells("A1 B1")) <= game.damage

    def test_all_who_go_down_together_draw(self):
        game = play(position(4), "B1 B2 B3", "C1 C2 C3", "D1 D2 D3", "A1 A2 A3")
        assert judge(game) == Verdict(Ending.DRAW, (1, 2, 3, 4))


class TestMissedDeadlines:
    def test_first_second_and_third_miss_then_the_reset(self):
        game, fired = position(5), []
        for orders in [None, None, None, "N1", None, None]:
            game = play(game, orders, allowed=4)
            volley = game.rounds[-1].volleys[1]
            fired.append((len(volley.cells), volley.random))
        assert fired == [(4, True), (1, True), (1, True), (1, False), (4, True), (1, True)]

    def test_a_random_shot_can_hit_its_owner(self):
        game = Game.start(bytes([3]) * 32, 5)
        for _ in range(8):
            game = game.resolve({}, 3)
        shots = [shot for each in game.rounds for shot in each.shots if shot.struck == shot.player]
        assert shots
        assert all(shot.cell in game.damage & game.cells_of(shot.player) for shot in shots)

    def test_draws_are_independent_and_cover_the_whole_grid(self):
        volleys = [random_shots(KEY, number, 1, count=3, size=15) for number in range(1, 900)]
        assert len({cell for volley in volleys for cell in volley}) == 225
        assert any(len(set(volley)) < 3 for volley in volleys)

    def test_rounds_without_any_orders_are_counted(self):
        game = position(5).resolve({}, 3).resolve({}, 3)
        assert game.silent_rounds == 2
        assert game.resolve({1: cells(WATER)}, 3).silent_rounds == 0


class TestOneShotAtATime:
    def test_a_win_in_the_first_wave_that_would_have_been_a_draw(self):
        orders = ("B3 N1 N2", "N3 A3 N4")
        game = play(position(2, damage="A1 A2 B1 B2"), *orders)
        assert published(game) == ["B3 hit, N3 miss"]
        assert judge(game) == Verdict(Ending.WINNER, (1,))

        crowd = position(4, damage="A1 A2 B1 B2 C1 C2 D1 D2")
        assert judge(play(crowd, *orders, "D3", "C3")).kind is Ending.DRAW

    def test_three_fall_to_two_and_play_goes_on(self):
        game = play(position(3, damage="C1 C2"), "C3 N1 N2", "M1 M2 M3", "L1 A1 A2")
        assert published(game) == [
            "C3 hit, L1 miss, M1 miss",
            "M2 miss, N1 miss",
            "M3 miss, N2 miss",
        ]
        assert [wave.eliminated for wave in game.rounds[-1].waves] == [(3,), (), ()]
        assert judge(game) is None

    def test_a_draw_within_a_wave_leaves_out_whoever_sank_before_it(self):
        game = play(position(3, damage="A1 A2 B1 B2 C1 C2"), "C3 B3 N1", "M1 A3 M2")
        assert len(published(game)) == 2
        assert judge(game) == Verdict(Ending.DRAW, (1, 2))

    def test_a_single_random_shot_flies_in_the_first_wave(self):
        game = play(play(position(2), None), None, "M1 M2 M3")
        firing = [[shot.player for shot in wave.shots] for wave in game.rounds[-1].waves]
        assert firing == [[1, 2], [2], [2]]

    def test_short_orders_fill_the_first_of_as_many_waves_as_shots_allowed(self):
        game = play(position(2), "N1", "M1 M2", allowed=4)
        assert published(game) == ["M1 miss, N1 miss", "M2 miss", "", ""]

    def test_it_counts_those_who_are_active_as_the_round_is_resolved(self):
        assert play(position(4).without([4])).rounds[-1].one_at_a_time


class TestLeaving:
    def test_orders_are_not_fired_and_ships_become_open_water(self):
        before = play(position(5), "B1")
        game = play(before.without([2]), "B1 B2", "A1")
        assert published(game) == ["B1 miss, B2 miss, O15 miss x3"]
        assert game.rounds[0] == before.rounds[0]

    def test_the_last_player_left_wins_at_once(self):
        assert judge(position(3).without([1, 3])) == Verdict(Ending.WINNER, (2,))

    def test_removing_the_winner_promotes_nobody(self):
        game = play(position(4), "B1 B2 B3", "C1 C2 C3", "D1 D2 D3")
        assert judge(game) == Verdict(Ending.WINNER, (1,))
        assert judge(game.without([1])) == Verdict(Ending.NO_WINNER)

    def test_removing_one_of_two_who_drew_promotes_nobody(self):
        game = play(position(2, damage="A1 A2 B1 B2"), "B3", "A3")
        assert judge(game.without([1])) == Verdict(Ending.NO_WINNER)

    def test_no_round_follows_the_end(self):
        with pytest.raises(IllegalOrders, match="over"):
            play(position(2).without([1]))


def test_a_draw_may_be_declared_after_five_rounds_with_no_new_hit():
    game = play(position(5), "B1")
    for _ in range(5):
        assert not may_declare_draw(game)
        game = play(game, "B1")
    assert may_declare_draw(game)
    assert judge(game) is None
    assert judge(game, draw_declared=True) == Verdict(Ending.DRAW, (1, 2, 3, 4, 5))
    assert not may_declare_draw(play(game, "B2"))
