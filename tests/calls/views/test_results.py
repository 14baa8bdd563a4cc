"""Endings, playoffs, standings and the replay."""

import csv
import io
import re

import openpyxl
import pytest

from calls.domain.playoffs import start_playoff
from sessions_app.domain import lifecycle
from tests.support.games import fresh
from tests.support.radio import (
    call_all,
    disqualify,
    overlapping_radio,
    radio,
    sink,
    sink_together,
)
from tests.support.records import seeded_radio
from tests.support.visits import (
    act,
    assert_refused,
    feed_state,
    record_of,
    unchanged,
    visit,
    words_of,
)

pytestmark = pytest.mark.django_db


def ending(session):
    outcome = record_of(session)["outcome"]
    return outcome["kind"], outcome["winner"]


@pytest.fixture
def tied(host):
    """Cy is disqualified, and one call has sunk all three."""
    session = overlapping_radio(host, game_key=bytes(32))
    return sink_together(disqualify(session, "Cy"), "Ada", "Ben", "Cy")


def test_a_solo_game_completes_with_no_winner(host):
    assert ending(sink(radio(host, ["Ada"]), "Ada")) == ("solo_complete", None)


def test_a_playoff_crowns_a_champion_and_leaves_the_outcome_as_it_was(client, host_client, tied):
    act(host_client, tied, "playoff")
    playoff = fresh(tied).next_session()
    assert (tied.is_closed, ending(tied)) == (True, ("no_winner", None))
    assert [entry.name for entry in playoff.entries.all()] == ["Ada", "Ben"]
    assert playoff.is_locked
    assert playoff.game_key != tied.game_key
    assert "Champion" not in visit(client, tied, "results").text

    sink(playoff, "Ada")
    for game in (tied, playoff):
        assert "Champion after the playoff: Ben." in visit(client, game, "results").text


def test_a_win_that_is_called_off_crowns_nobody(client, host, host_client, tied):
    act(host_client, tied, "playoff")
    playoff = sink(fresh(tied).next_session(), "Ada")
    assert feed_state(playoff)["winner"]
    lifecycle.cancel(playoff, host, "Interference.")
    assert feed_state(playoff)["winner"] is None
    assert "Champion" not in visit(client, tied, "results").text


def test_there_is_no_playoff_unless_announced_and_needed(host, host_client):
    without = overlapping_radio(host, ["Ada", "Ben"], options={"playoff": False})
    for session, cause in [
        (sink_together(without, "Ada", "Ben"), "there is no playoff"),
        (sink(radio(host, ["Ada", "Ben"]), "Ada"), "A playoff needs"),
    ]:
        with unchanged(session):
            assert_refused(act(host_client, session, "playoff"), cause)


def test_fleets_sunk_together_share_a_place_in_both_exports(client, tied):
    text = client.get(f"/g/{tied.code}/standings.csv").content.decode("utf-8-sig")
    book = openpyxl.load_workbook(io.BytesIO(client.get(f"/g/{tied.code}/standings.xlsx").content))

    rows = [(row["Place"], row["Name"], row["Status"]) for row in csv.DictReader(io.StringIO(text))]
    assert rows == [
        ("1", "Ada", "eliminated"),
        ("1", "Ben", "eliminated"),
        ("", "Cy", "disqualified"),
    ]
    assert [row[:2] for row in book["Standings"].values][1:] == [
        (1, "Ada"),
        (1, "Ben"),
        (None, "Cy"),
    ]
    assert [row[1] for row in book["Calls"].values][1:] == record_of(tied)["calls"]


def test_the_replay_counts_who_was_in_play_at_each_call(client, host):
    session = sink(disqualify(call_all(radio(host), ["A1"]), "Cy"), "Ada")
    last = len(record_of(session)["calls"])
    assert "3 left." in words_of(visit(client, session, "calls", call=1))
    assert "2 left." in words_of(visit(client, session, "calls", call=2))
    assert "Ada is out; 1 left." in words_of(visit(client, session, "calls", call=last))


def test_one_table_gives_the_places_across_the_playoff(client, host, tied):
    sink(start_playoff(tied, host), "Ada")
    page = visit(client, tied, "results").text
    assert page.index("Champion</span> <bdi>Ben") < page.index("<table")
    rows = re.findall(r"<td>(\S+)</td>\s*<th[^>]*>(?:<a[^>]*>)?<bdi>(\w+)", page)
    assert rows == [("1", "Ben"), ("2", "Ada"), ("–", "Cy")]


def test_the_summary_of_a_cancelled_win_names_no_winner(client, host):
    session = sink(seeded_radio(host, ("Ada", "Cy")), "Cy")
    lifecycle.cancel(session, host, "Interference.")
    page = words_of(visit(client, session, "results"))
    assert "The session was cancelled." in page
    assert " wins" not in page


def test_the_summary_has_the_closing_fingerprint_and_pings_nobody(client, host):
    session = disqualify(radio(host, ["@everyone", "Cy"]), "Cy")
    lifecycle.close(session, host)
    [summary] = re.findall(r"<textarea[^>]*>([^<]*)", visit(client, session, "results").text)
    assert f"Closing fingerprint: {record_of(session)['closing_fingerprint']}" in summary
    assert "@" not in summary


def test_those_who_share_a_place_are_in_the_order_of_their_names(client, host):
    names = ["K0ABC", "k5ABC", "K9ABC"]
    page = visit(client, radio(host, names[::-1]), "results").text
    assert sorted(names, key=page.partition("<table")[2].index) == names


def test_results_tell_the_story_under_a_podium_and_fold_the_table_away(client, host):
    session = sink(seeded_radio(host, ("Ada", "Bjørn", "Cy")), "Bjørn")
    page = visit(client, session, "results").text
    assert ('class="podium"' in page, 'id="standings" open' in page) == (False, True)

    page = visit(client, sink(session, "Cy"), "results").text
    steps = re.findall(r'class="place-(\d)">.*?<bdi>(\w+)', page, re.S)
    assert steps == [("1", "Ada"), ("2", "Cy"), ("3", "Bjørn")]
    assert re.findall(r"\?call=\d+.*\s*<p>(.*)</p>", page) == [
        "Bjørn is out; 2 left. First out! The final two!",
        "Cy is out; 1 left.",
    ]
    assert 'id="standings" open' not in page
