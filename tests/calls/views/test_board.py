"""A board as the server draws it, for a phone that runs no scripts."""

import gzip
import random
import re
from datetime import UTC, datetime
from types import SimpleNamespace

import pytest
from django.utils.html import strip_tags

from calls.domain import calling
from calls.domain.autopilot import set_pace
from calls.domain.playoffs import start_playoff
from calls.domain.position import Position
from calls.models import Aim
from calls.rules.calls import CELLS
from sessions_app.domain import lifecycle, notices, roster
from tests.support.games import fresh, phone_of
from tests.support.radio import (
    call_all,
    cells_of,
    crowd,
    disqualify,
    draw,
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
    assert "3 of 4 afloat" in strip_tags(board(session, "Ada"))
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
    assert tied.game.public_state(tied)["playoff"] is True
    playoff = start_playoff(tied, host)
    assert "Stand by for the playoff" in board(fresh(tied), "Ada")
    assert "You’re out." in board(sink(playoff, "Cy"), "Cy")
    assert "3rd of 4" in board(sink(playoff, "Ben"), "Cy")
    lifecycle.cancel(playoff, host, "Static.")
    assert "a tie for first place" in board(tied, "Ada")


def test_nobody_stands_by_for_a_playoff_when_the_winner_is_disqualified(host):
    session = sink_together(overlapping_radio(host, game_key=bytes(32)), "Ada", "Ben")
    session = disqualify(session, "Cy")
    assert "a tie for first place" in board(session, "Ada")
    assert "playoff" not in session.game.public_state(session)


def test_the_end_card_says_how_long_a_fleet_lasted_and_offers_no_claim(host):
    session = sink(seeded_radio(host), "Cy")
    out_at, claim = len(Position(session).history), r'<form id="sunk"[^>]* hidden>'
    assert not re.search(claim, board(session, "Cy"))
    session = draw(session)
    assert f"Lasted {out_at} of {len(Position(session).history)} calls" in board(session, "Cy")
    assert re.search(claim, board(session, "Cy"))


def test_the_feed_names_a_few_leaders_and_a_shared_page_lists_all(
    client, host, django_assert_max_num_queries
):
    session = draw(crowd(host, 30, options={"lives": 5}), 20)
    position = Position(session)
    lives = sorted((position.public_lives[pk] for pk in position.active), reverse=True)
    named = session.game.public_state(session)["rivals"]
    assert sorted((left for _, _, left in named), reverse=True) == lives[:8]
    page = words_of(visit(client, session, "afloat"))
    assert [int(count) for count in re.findall(r"(\d) li[fv]es? left", page)] == lives
    with django_assert_max_num_queries(1):
        assert words_of(visit(client, session, "afloat")) == page


def test_the_official_game_shows_nobodys_lives_or_hits(client, host):
    session = sink(seeded_radio(host), "Cy")
    named = session.game.public_state(session)["rivals"]
    assert {name: lives for _, name, lives in named if lives is not None} == {"Cy": 0}
    assert not re.search("li[fv]es? left", words_of(visit(client, session, "afloat")))
    assert visit(client, session, f"afloat/{named[0][0]}").status_code == 403


def test_a_rivals_page_shows_the_calls_that_hit_them_while_they_are_afloat(client, host):
    session = draw(crowd(host, 12, options={"lives": 5, "fire": True}), 28)
    position = Position(session)
    assert 1 < len(position.active) < 12
    for entry in session.entries.all():
        page = words_of(visit(client, session, f"afloat/{entry.seed}"))
        hits = cells_of(session, entry.name) & set(map(str, position.history.called))
        shown = set(re.search('data-hits="(.*?)"', page)[1].split())
        assert shown == (hits if entry.pk in position.active else set())
        assert "data-ship" not in page


@pytest.mark.parametrize(
    ("fire", "afloat", "is_stopped"), [(False, 100, True), (False, 30, False), (True, 30, False)]
)
def test_an_update_stays_under_2_kb_with_long_names(
    client, host, monkeypatch, fire, afloat, is_stopped
):
    chance = random.Random(1)
    monkeypatch.setattr("fleets.seed_draw.secrets", SimpleNamespace(SystemRandom=lambda: chance))

    def letters(count):
        return "".join(chance.choices("abcdefghijklmnopqrstuvwxyzäöüéñ", k=count))

    options = {"lives": 9, "fire": fire}
    session = radio(host, (), locked=False, options=options, game_key=bytes(range(32)))
    entries = roster.add_players(session, host, [letters(40) for _ in range(400)])
    roster.lock(session, host)
    while len((position := Position(fresh(session))).active) > afloat:
        if fire:
            cell = chance.choice(sorted(set(CELLS) - set(position.history.called)))
            for entry in chance.sample(entries, 20):
                Aim(session=session, entry=entry, cell=str(cell), order=1).save()
        calling.draw_call(session, host)
    if is_stopped:
        notices.post_notice(session, host, letters(280))
        lifecycle.pause(session, host, letters(280))
    update = client.get(f"/g/{session.code}/live/", headers={"Accept-Encoding": "gzip"})
    assert len(update.content) < 2000 - 600  # The headers take the rest.


@pytest.mark.parametrize(
    ("alphabet", "sharing", "keeps_notice"),
    [
        ("abcdefghijklmnopqrstuvwxyzäöüéñ", 20, True),
        ("".join(map(chr, range(0x4E00, 0x5E00))), 200, False),
    ],
    ids=["Latin", "Chinese"],
)
def test_a_shared_shot_under_a_long_notice_stays_under_2_kb(
    client, host, monkeypatch, alphabet, sharing, keeps_notice
):
    chance = random.Random(1)
    monkeypatch.setattr("fleets.seed_draw.secrets", SimpleNamespace(SystemRandom=lambda: chance))
    *names, notice = ("".join(chance.choices(alphabet, k=k)) for k in [40] * 500 + [280])
    session = radio(host, (), locked=False, options={"lives": 9, "fire": True}, game_key=bytes(32))
    entries = roster.add_players(session, host, names)
    roster.lock(session, host)
    called = Position(draw(fresh(session), 55)).history.called
    set_pace(session, host, 10)
    notices.post_notice(session, host, notice)
    for cell in chance.sample(sorted(set(CELLS) - set(called)), 45):
        session.aims.all().delete()
        Aim.objects.bulk_create(
            Aim(session=session, entry=entry, cell=str(cell), order=1)
            for entry in chance.sample(entries, sharing)
        )
        gunner = session.entries.get(pk=calling.draw_call(session, host).history.last.gunner)
        update = client.get(f"/g/{session.code}/live/?lang=de", HTTP_ACCEPT_ENCODING="gzip")
        # The server adds a status line and the date.
        assert len(update.serialize()) + 60 < 2000, len(update.content)
        text = gzip.decompress(update.content).decode()
        assert gunner.name in text
        assert notice in text or (not keeps_notice and f'/log/">{notice[:30]}' in text)
        if session.outcome():
            break
    assert notice in client.get(f"/g/{session.code}/log/").text
