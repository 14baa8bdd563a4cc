"""A board as the server draws it, for a phone that runs no scripts."""

import random
from datetime import UTC, datetime
from types import SimpleNamespace

import pytest

from calls.domain import calling
from calls.domain.playoffs import start_playoff
from calls.domain.position import Position
from sessions_app.domain import lifecycle, notices, roster
from tests.support.games import fresh, phone_of
from tests.support.radio import (
    call_all,
    cells_of,
    disqualify,
    overlapping_radio,
    radio,
    sink,
    sink_together,
)
from tests.support.records import seeded_radio
from tests.support.visits import visit, words_of

pytestmark = pytest.mark.django_db


def board(session, name):
    return words_of(visit(phone_of(name), session, "board"))


def test_it_counts_the_cells_left_and_then_gives_the_place(host):
    session = seeded_radio(host)
    call_all(session, sorted(cells_of(session, "Cy"))[:16])
    assert "1 cell left" in board(session, "Cy")
    sink(session, "Cy")
    assert "4th of 4" in board(session, "Cy")
    assert "3 of 4 afloat" in board(session, "Ada")
    assert "th of 4" not in board(disqualify(session, "Cy"), "Cy")


def test_a_sealed_lobby_says_what_is_coming_and_when(host):
    start = datetime(2031, 1, 10, 19, tzinfo=UTC)
    page = board(radio(host, locked=False, sealed=True, starts_at=start), "Ada")
    assert "It will appear here by itself" in page
    assert ">Fri 10 Jan 2031, 19:00 UTC</time>" in page
    assert "Read my fleet" not in page


def test_the_fleet_is_spelled_out_cell_by_cell(host):
    session = seeded_radio(host)
    words = board(session, "Ada").partition('id="fleet-words"')[2].partition("</p>")[0]
    assert words.count(":") == 5
    assert words.count(",") == 17 - 5
    assert "Carrier: " in words


def test_a_tie_is_called_one_and_a_playoffs_place_is_out_of_the_whole_night(host):
    tied = disqualify(overlapping_radio(host, ("Ada", "Ben", "Cy", "Dee")), "Dee")
    tied = sink_together(tied, "Ada", "Ben", "Cy")
    assert "Stand by for the playoff" in board(tied, "Ada")
    playoff = start_playoff(tied, host)
    assert "Stand by for the playoff" in board(fresh(tied), "Ada")
    assert "You’re out." in board(sink(playoff, "Cy"), "Cy")
    assert "3rd of 4" in board(sink(playoff, "Ben"), "Cy")
    lifecycle.cancel(playoff, host, "Static.")
    assert "a tie for first place" in board(tied, "Ada")


def test_an_update_stays_under_2_kb_with_long_names_a_notice_and_a_stop(client, host, monkeypatch):
    chance = random.Random(1)
    monkeypatch.setattr("fleets.seed_draw.secrets", SimpleNamespace(SystemRandom=lambda: chance))

    def letters(count):
        return "".join(chance.choices("abcdefghijklmnopqrstuvwxyzäöüéñ", k=count))

    session = radio(host, (), locked=False, options={"lives": 9}, game_key=bytes(range(32)))
    roster.add_players(session, host, [letters(40) for _ in range(400)])
    roster.lock(session, host)
    while len(Position(fresh(session)).active) > 100:
        calling.draw_call(session, host)
    notices.post_notice(session, host, letters(280))
    lifecycle.pause(session, host, letters(280))
    update = client.get(f"/g/{session.code}/live/", headers={"Accept-Encoding": "gzip"})
    assert len(update.content) < 2000 - 600  # The headers take the rest.
