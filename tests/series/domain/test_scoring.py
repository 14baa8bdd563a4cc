"""Points, merged names, seasons and prizes."""

import pytest

from common.errors import Refused
from series.domain import prizes, scoring, seasons
from series.domain.players import merged_names_that_met
from series.domain.prizes import prizes_owed
from series.domain.table import current_table, ledger_of
from sessions_app.domain import lifecycle, roster
from tests.series.season import finish, new_series, open_game, play_night, table_of
from tests.support.games import delete_session, fresh
from tests.support.radio import disqualify

pytestmark = pytest.mark.django_db


@pytest.fixture
def series(host):
    return new_series(host)


def public_log(series):
    return list(series.log.filter(public=True).values_list("text", flat=True))


def test_an_adjustment_lists_a_name_that_never_played(series, host):
    play_night(series, "Ada")
    scoring.adjust_points(series, host, [("ADA", -3), ("Old hand", 20)], "Our old table.")
    assert table_of(series) == [("Old hand", 20, 0, 0), ("Ada", -2, 1, 0)]
    assert "Ada (-3) and Old hand (+20). The reason: Our old table." in public_log(series)[-1]


def test_names_are_merged_and_parted_in_public(series, host):
    play_night(series, "Bob", "Ada")
    play_night(series, "Bobby")
    scoring.merge_names(series, host, "bobby", "BOB")
    assert table_of(series) == [("Bob", 12, 2, 1), ("Ada", 7, 1, 0)]
    with pytest.raises(Refused, match="already count as one"):
        scoring.merge_names(series, host, "Bob", "Bobby")
    with pytest.raises(Refused, match="Ada and Bobby both played on"):
        scoring.merge_names(series, host, "Ada", "Bobby")
    for _ in range(2):
        scoring.part_names(series, host, series.merges.get().pk)
    assert table_of(series) == [("Bob", 11, 1, 1), ("Ada", 7, 1, 0), ("Bobby", 1, 1, 0)]
    assert public_log(series)[-2:] == [
        "Bobby now counts as Bob.",
        "Bobby and Bob count as two players again.",
    ]


def test_names_that_are_playing_each_other_cannot_be_merged(series, host):
    scoring.adjust_points(series, host, [("Bob", 1), ("Bobby", 1)], "Our old table.")
    roster.lock(open_game(series, ["Bob", "Bobby"]), host)
    with pytest.raises(Refused, match="both played"):
        scoring.merge_names(series, host, "Bobby", "Bob")
    with pytest.raises(Refused, match="Nobody called Rob"):
        scoring.merge_names(series, host, "Rob", "Bob")


def test_merged_names_that_meet_later_score_once_and_the_hosts_are_told(series, host):
    scoring.adjust_points(series, host, [("Bob", 1), ("Bobby", 1)], "Our old table.")
    scoring.merge_names(series, host, "Bobby", "Bob")
    play_night(series, "Bobby", "Bob")
    assert table_of(series) == [("Bob", 13, 1, 1)]
    assert merged_names_that_met(current_table(fresh(series))) == ["Bob"]


def test_a_season_keeps_its_table_and_the_next_starts_from_nothing(series, host):
    scoring.adjust_points(series, host, [("Ada", 5), ("Bob", 3), ("Bobby", 3)], "Our old table.")
    scoring.merge_names(series, host, "Bobby", "Bob")
    undecided = open_game(series, ["Cy"])
    seasons.end_season(series, host, number=1, name="Winter")
    assert table_of(series) == []
    with pytest.raises(Refused, match="nothing to end"):
        seasons.end_season(series, host)
    scoring.part_names(series, host, series.merges.get().pk)
    roster.lock(undecided, host)
    finish(undecided, ("Cy",))
    past, present = ledger_of(fresh(series)).tables
    assert (str(past.season), [(r.name, r.points) for r in past.leaders]) == (
        "Winter",
        [("Bob", 6)],
    )
    assert [row.name for row in present.rows] == ["Cy"]
    assert "Season 1 has ended. Its champion is Bob." in public_log(series)


def test_prizes_are_owed_until_they_are_noted(host):
    series = new_series(host, prize="A mug", season_prize="The cup")

    def owed():
        return [(prize.name, prize.text) for prize in prizes_owed(fresh(series))]

    first = play_night(series, "Ada", "Bo")
    second = play_night(series, "Bo", "Cy", close=False)
    assert owed() == [("Ada", "A mug"), ("Bo", "A mug")]
    disqualify(second, "Bo")
    lifecycle.close(second, host)
    seasons.end_season(series, host)
    assert owed() == [("Ada", "A mug"), ("Ada", "The cup")]
    reference = prizes_owed(fresh(series))[0].reference
    prizes.note_handed_over(series, host, reference)
    assert owed() == [("Ada", "The cup")]
    with pytest.raises(Refused, match="not owed"):
        prizes.note_handed_over(series, host, reference)
    prizes.note_still_owed(series, host, series.handovers.get().pk)
    assert len(owed()) == 2
    prizes.note_handed_over(series, host, reference)
    delete_session(first)
    assert not series.handovers.exists()
