"""A board as the server draws it, for a phone that runs no scripts."""

from datetime import UTC, datetime

import pytest

from tests.support.games import phone_of
from tests.support.radio import call_all, cells_of, disqualify, radio, sink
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
