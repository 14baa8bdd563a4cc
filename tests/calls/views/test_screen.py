import re

import pytest

from calls.domain import aims, calling
from calls.domain.position import Position
from calls.domain.rivals import MOST_NAMES, wall_of
from sessions_app.domain import lifecycle, roster
from tests.support.games import fresh
from tests.support.radio import (
    call_all,
    cells_of,
    draw,
    entry_of,
    overlapping_radio,
    radio,
    sink,
    sink_together,
)
from tests.support.records import seeded_radio
from tests.support.salvo import words
from tests.support.visits import make_move, visit, words_of

pytestmark = pytest.mark.django_db


def tiles(client, session):
    page = visit(client, session, "display").text
    return re.findall(r'<li class="([\w-]+)"><bdi[^>]*>([^<]+)', page)


def test_the_lobby_shows_the_way_in_and_the_newest_name_first(client, host):
    session = radio(host, locked=False)
    page = visit(client, session, "display").text
    assert re.findall(r"<li><bdi>(\w+)", page) == ["Cy", "Ben", "Ada"]
    assert f"/g/{session.code}/qr.svg" in page
    assert "<b>3</b> players" in page


def test_in_the_official_game_a_hit_changes_nothing_on_the_wall(client, host):
    session = seeded_radio(host)
    before = wall_of(Position(session))
    call_all(session, sorted(cells_of(session, "Cy"))[:16])
    assert wall_of(Position(session)) == before
    sink(session, "Cy")
    assert tiles(client, session)[1:] == [
        ("afloat", "Bjørn"),
        ("just-out", "Cy"),
        ("afloat", "Dee"),
    ]


def test_a_milestone_is_shown_once(client, host):
    shown = words(visit(client, sink(seeded_radio(host), "Cy"), "display"))
    assert shown.count("First out!") == 1
    assert "Cy is out; 3 left." in shown


def test_in_a_short_game_each_name_shows_its_lives(client, host, host_client):
    session = seeded_radio(host, options={"lives": 9})
    for _ in range(15):
        make_move(host_client, session, "call", draw=1)
    called = {str(cell) for cell in Position(session).history.called}
    lives = re.findall(r'(\w+)</bdi><span[^>]*"(\d) li', visit(client, session, "display").text)
    assert len(lives) == 4
    assert lives == [(name, str(9 - len(called & cells_of(session, name)))) for name, _ in lives]


def test_a_large_roster_shows_those_afloat_and_counts_the_rest(host):
    session = radio(host, (), locked=False)
    roster.add_players(session, host, [f"Player {number}" for number in range(MOST_NAMES + 30)])
    roster.lock(session, host)
    sink(fresh(session), "Player 0")
    wall = wall_of(Position(session))
    assert (wall.size, len(wall.tiles), wall.more_afloat) == (52, 52, 149 - 51)
    assert [tile.name for tile in wall.tiles if tile.state != "afloat"] == ["Player 0"]


def test_a_large_rosters_names_grow_as_the_field_narrows(host):
    session = radio(host, (), locked=False, options={"lives": 5})
    roster.add_players(session, host, [f"Player {number}" for number in range(MOST_NAMES + 30)])
    roster.lock(session, host)
    while len((position := Position(fresh(session))).active) > 18:
        calling.draw_call(session, host)
    wall = wall_of(position)
    assert len(wall.tiles) == wall.size <= 30
    assert sum("out" not in tile.state for tile in wall.tiles) == len(position.active)
    assert wall.more_afloat == 0


def test_the_champion_and_the_podium_go_if_the_game_is_cancelled(client, host):
    session = sink(sink(seeded_radio(host, ("Ada", "Bjørn", "Cy")), "Bjørn"), "Cy")
    page = visit(client, session, "display").text
    steps = re.findall(r'class="place-(\d)">.*?<bdi>(\w+)', page, re.S)
    assert steps == [("1", "Ada"), ("2", "Cy"), ("3", "Bjørn")]
    lifecycle.cancel(session, host, "Interference.")
    assert "Champion" not in words_of(visit(client, session, "display"))


def test_a_tie_promises_a_playoff_only_while_there_can_be_one(client, host):
    tied = sink_together(overlapping_radio(host), "Ada", "Ben", "Cy")
    assert "Stand by for the playoff" in visit(client, tied, "display").text
    lifecycle.close(tied, host)
    assert "Stand by for the playoff" not in visit(client, tied, "display").text


def test_the_gunner_is_named_then_leads_and_is_honoured_at_the_end(client, host):
    session = seeded_radio(host, ("Ada", "Bjørn"), options={"lives": 5, "fire": True})
    assert "Nobody has scored yet" in visit(client, session, "display").text
    target = min(cells_of(session, "Bjørn") - cells_of(session, "Ada"))
    aims.set_aim(session, entry_of(session, "Ada"), target)
    calling.draw_call(session, host)
    shown = words(visit(client, session, "display"))
    assert "Ada fires" in shown
    assert "Leading gunners 1 Ada 100" in shown
    assert "Top gunner" not in words(visit(client, session, "results"))

    draw(session)
    for page in ("display", "results"):
        assert "Top gunner Ada Score: 100" in words(visit(client, session, page))


def test_the_screen_counts_down_to_the_next_call(client, host, host_client):
    session = seeded_radio(host, options={"lives": 5})
    host_client.post(f"{session.dashboard_url}autopilot/", {"seconds": 30})
    page = visit(client, session, "display").text
    assert f'data-countdown="{fresh(session).due_at.isoformat()}"' in page
    assert "data-countdown-here" in page
