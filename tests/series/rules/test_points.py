from collections import Counter
from random import Random

import pytest

from series.rules.points import (
    USUAL_SCALE,
    Score,
    Total,
    add_up,
    by_player,
    deciding_finishes,
    deciding_place,
    points_for,
    rank,
)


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
    totals = add_up([{"a": score} for score in scores], [], best_nights=None, countback=True)
    assert totals == {"a": Total(8, 0, 2, (2,))}


def test_countback_agrees_with_counting_each_place_and_shows_enough_to_see_why():
    chance = Random(22)
    for _ in range(200):
        totals = {
            key: Total(finishes=tuple(sorted(chance.choices(range(2, 6), k=chance.randrange(5)))))
            for key in "abcdef"
        }
        counts = {k: [Counter(t.finishes)[p] for p in range(2, 6)] for k, t in totals.items()}
        places = rank(totals)
        assert places == {k: 1 + sum(o > counts[k] for o in counts.values()) for k in totals}
        shown = deciding_finishes(totals[key] for key in places)
        for ahead, behind in zip(places, list(places)[1:], strict=False):
            if places[ahead] != places[behind]:
                first = next(p for p in range(4) if counts[ahead][p] != counts[behind][p])
                assert deciding_place(shown[totals[ahead]], shown[totals[behind]]) == first + 2


def test_wins_break_a_tie_and_players_level_on_both_share_a_place():
    totals = {"a": Total(11, 0, 2), "b": Total(11, 1, 1), "c": Total(11, 0, 3), "d": Total(1)}
    assert list(rank(totals).items()) == [("b", 1), ("a", 2), ("c", 2), ("d", 4)]


def test_merged_names_on_one_night_give_only_the_better_result():
    scores = [Score("bobby", "Bobby", 2, 7, False), Score("rob", "Rob", 3, 5, False)]
    assert by_player(scores, {"bobby": "rob", "rob": "bob"}) == {"bob": scores[0]}
