"""Nothing changes a season once it has ended (R22)."""

import re

import pytest

from calls.domain.calling import undo_call
from calls.domain.playoffs import start_playoff
from common.errors import Refused
from series.domain import blanking, prizes, scoring, seasons
from series.domain.prizes import prizes_owed
from series.models import FinalRow
from sessions_app.domain import lifecycle
from tests.series.season import finish, new_series, play_night, table_of
from tests.support.games import delete_session, fresh, phone_of
from tests.support.salvo import words

pytestmark = [pytest.mark.django_db, pytest.mark.both_databases]

END = "/series/FRIDAY/seasons/end/"


@pytest.fixture
def series(host):
    return new_series(host, season_prize="The cup")


@pytest.fixture
def first_season(series, host_client):
    """Reads all that is said of the first season's table and champion."""

    def read():
        files = ("standings.csv", "attendance.csv")
        page = words(host_client.get("/s/FRIDAY/seasons/1/"))
        return {
            **{file: host_client.get(f"/series/FRIDAY/seasons/1/{file}").text for file in files},
            "table": page[page.index("After ") : page.index("Nights")],
            "player": words(host_client.get("/s/FRIDAY/players/bo/")),
        }

    return read


def champions(series, client):
    listed = re.search(r"Past seasons Season 1 (.*) About", words(client.get("/s/FRIDAY/")))[1]
    assert listed == " ".join(prize.name for prize in prizes_owed(fresh(series)))
    return listed


def hidden_fields(page):
    return dict(re.findall(r'type="hidden" name="(number|digest)" value="(\w+)"', page.text))


def test_the_stored_season_is_the_one_that_was_shown_and_outlives_its_games(
    series, host, client, first_season
):
    won = play_night(series, "Ada", "Bo", "Cy")
    play_night(series, "Bo", "Cy", friendly=True)
    play_night(series, "Bobby")
    scoring.merge_names(series, host, "Bobby", "Bo")
    scoring.adjust_points(series, host, [("Di", 2)], "For the cake.")
    shown = first_season()
    seasons.end_season(series, host)
    stored = first_season()
    assert stored == shown | {"table": stored["table"]}  # An ended table has no arrows.
    delete_session(won)
    assert (first_season(), champions(series, client)) == (stored, "Ada")
    assert won.code not in client.get("/s/FRIDAY/players/bo/").text


def test_a_playoff_after_the_end_changes_no_table(series, host, client, first_season):
    tied = play_night(series, ("Ada", "Bo"))
    seasons.end_season(series, host)
    stored = first_season()
    playoff = finish(start_playoff(tied, host), ("Bo",), ("Ada",))
    assert (first_season(), champions(series, client), table_of(series)) == (stored, "Ada Bo", [])
    assert "You won 7 points." in words(phone_of("Bo").get(f"/g/{playoff.code}/board/"))


@pytest.mark.parametrize("friendly", [False, True])
def test_it_cannot_end_while_an_outcome_can_be_undone(series, host, host_client, friendly):
    play_night(series, "Cy")
    game = play_night(series, "Ada", "Bo", close=False, friendly=friendly)
    assert f"Game {game.code} can still change" in words(host_client.get(END))
    refused = host_client.post(END, hidden_fields(host_client.get(END)))
    assert refused.status_code == 422
    assert f"cannot end until game {game.code} is closed" in words(refused)
    undo_call(game, host)
    assert host_client.post(END, hidden_fields(host_client.get(END))).status_code == 302
    assert fresh(game).membership.night.season.number == 2


def test_it_cannot_end_during_a_playoff(series, host):
    playoff = start_playoff(play_night(series, ("Ada", "Bo")), host)
    with pytest.raises(Refused, match=playoff.code):
        seasons.end_season(series, host)
    lifecycle.cancel(playoff, host, "Bedtime.")
    assert seasons.end_season(series, host).ended_at


def test_the_host_sees_a_result_that_a_merge_drops_before_it_is_final(series, host, host_client):
    scoring.adjust_points(series, host, [("Bob", 1), ("Bobby", 1)], "Our old table.")
    scoring.merge_names(series, host, "Bobby", "Bob")
    play_night(series, "Bobby", "Bob")
    assert "Two of the merged names of Bob played on the same night" in words(host_client.get(END))


def test_a_post_without_the_hidden_fields_ends_nothing(series, host_client):
    play_night(series, "Ada")
    refused = host_client.post(END, {"name": "Winter"})
    assert (refused.status_code, series.seasons.count()) == (422, 1)
    assert "lacks the hidden fields" in words(refused)


def test_a_stale_form_is_refused_and_comes_back_with_the_new_table(series, host, host_client):
    play_night(series, "Ada")
    stale = hidden_fields(host_client.get(END))
    scoring.adjust_points(series, host, [("Bo", 9)], "For the cake.")
    refused = host_client.post(END, stale | {"name": "Winter"})
    assert (refused.status_code, series.seasons.count()) == (422, 1)
    assert "The table has changed" in words(refused)
    assert 'value="Winter"' in refused.text
    form = hidden_fields(refused)
    assert host_client.post(END, form).status_code == 302
    play_night(series, "Cy")
    again = host_client.post(END, form)
    assert (again.status_code, series.seasons.count()) == (422, 2)
    assert "That season has already ended" in words(again)


def test_the_admin_blanks_a_name_and_the_figures_stay(series, host, admin_client, first_season):
    game = play_night(series, "Zebedee", "Bo")
    play_night(series, "Bo")
    scoring.adjust_points(series, host, [("Zebedee", 1)], "For the cake.")
    seasons.end_season(series, host)
    prizes.note_handed_over(series, host, prizes_owed(fresh(series))[0].reference)
    delete_session(game)
    before = first_season()
    chosen = {"action": "blank", "_selected_action": FinalRow.objects.get(place=1).pk}
    for _ in range(2):
        assert admin_client.post("/admin/series/finalrow/", chosen).status_code == 302
    after = first_season()
    assert after["standings.csv"] == before["standings.csv"].replace("Zebedee", "—")
    assert after["table"] == before["table"].replace("Zebedee", "Name removed")
    admin_client.force_login(host)
    for path in ("/s/FRIDAY/", "/s/FRIDAY/seasons/1/", "/series/FRIDAY/prizes/", "/series/FRIDAY/"):
        assert "zebedee" not in admin_client.get(path).text.lower()
    assert admin_client.get("/s/FRIDAY/players/zebedee/").status_code == 404
    assert admin_client.get("/series/FRIDAY/seasons/1/season.xlsx").status_code == 200
    assert prizes_owed(fresh(series)) == []
    assert series.log.filter(action="series_blanked").count() == 1
    log = words(admin_client.get("/s/FRIDAY/log/"))
    assert "Its champion is —." in log
    assert "— was given 1 point. The reason: For the cake." in log


def test_a_name_leaves_the_log_with_each_season_and_its_other_spellings_go_too(series, host):
    def stored():
        tables = (series.log, series.adjustments, series.merges, series.final_rows)
        return str([list(rows.values()) for rows in tables]).lower()

    scoring.adjust_points(series, host, [("Zebedee", 5), ("Zebby", 1), ("Bo", 2)], "Ours.")
    scoring.merge_names(series, host, "Zebby", "Zebedee")
    seasons.end_season(series, host)
    scoring.adjust_points(series, host, [("Zebby", 3)], "Cake.")
    seasons.end_season(series, host)
    first, second = FinalRow.objects.filter(name="Zebedee")
    blanking.blank_name(first, host)
    assert [entry.text for entry in series.log.all()][1:-1] == [
        "Points were adjusted for — (+5), — (+1) and Bo (+2). The reason: Ours.",
        "— now counts as —.",
        "Season 1 has ended. Its champion is —.",
        "Zebby was given 3 points. The reason: Cake.",
        "Season 2 has ended. Its champion is Zebedee.",
    ]
    blanking.blank_name(second, host)
    assert "zeb" not in stored()
