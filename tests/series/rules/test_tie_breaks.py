from collections import Counter
from random import Random

from series.rules.points import Total
from series.rules.tie_breaks import deciding_finishes, deciding_place, rank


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
