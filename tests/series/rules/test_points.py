import pytest

from series.rules.points import USUAL_SCALE, Score, Tally, Total, by_player, points_for


def points(place, scale=USUAL_SCALE, **facts):
    facts = {"is_champion": place == 1, "is_solo": False, "is_top_gunner": False} | facts
    return points_for(scale, place, **facts)


def test_points_by_place():
    assert [points(place) for place in range(1, 9)] == [11, 7, 5, 4, 3, 2, 1, 1]


@pytest.mark.parametrize(("scale", "expected"), [(USUAL_SCALE, 7), ([25, 18], 19), ([5], 1)])
def test_first_place_without_a_champion_scores_as_second(scale, expected):
    assert points(1, scale, is_champion=False) == expected


def test_a_solo_game_gives_one_point():
    assert points(1, is_champion=False, is_solo=True) == 1


def test_a_top_gunner_gets_three_more_in_any_place():
    assert [points(place, is_top_gunner=True) for place in (1, 30)] == [14, 4]


def test_countback_takes_no_solo_game_and_a_shared_first_place_as_a_second():
    scores = [Score("a", "A", 1, 1, False, is_solo=True), Score("a", "A", 1, 7, False)]
    tally = Tally([], best_nights=None, countback=True)
    for score in scores:
        tally.add({"a": score})
    assert tally.totals() == {"a": Total(8, 0, 2, (2,))}


def test_merged_names_on_one_night_give_only_the_better_result():
    scores = [Score("bobby", "Bobby", 2, 7, False), Score("rob", "Rob", 3, 5, False)]
    assert by_player(scores, {"bobby": "rob", "rob": "bob"}) == {"bob": scores[0]}
