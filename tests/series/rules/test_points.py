from series.rules.points import Score, Total, by_player, points_for, rank


def test_points_by_place():
    points = [points_for(place, is_champion=place == 1, is_solo=False) for place in range(1, 9)]
    assert points == [11, 7, 5, 4, 3, 2, 1, 1]


def test_first_place_without_a_champion_scores_as_second():
    assert points_for(1, is_champion=False, is_solo=False) == 7


def test_a_solo_game_gives_one_point():
    assert points_for(1, is_champion=False, is_solo=True) == 1


def test_wins_break_a_tie_and_players_level_on_both_share_a_place():
    totals = {"a": Total(11, 0, 2), "b": Total(11, 1, 1), "c": Total(11, 0, 3), "d": Total(1)}
    assert list(rank(totals).items()) == [("b", 1), ("a", 2), ("c", 2), ("d", 4)]


def test_merged_names_on_one_night_give_only_the_better_result():
    scores = [Score("bobby", "Bobby", 2, 7, False), Score("rob", "Rob", 3, 5, False)]
    assert by_player(scores, {"bobby": "rob", "rob": "bob"}) == {"bob": scores[0]}
