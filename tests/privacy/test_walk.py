"""The whole URL table, in every role, at each stage of both games."""

import re
from dataclasses import replace

import pytest

from tests.privacy import checks
from tests.privacy.routes import ROUTES, url_table
from tests.privacy.scenes import ED, Scene, scenes
from tests.privacy.visits import Request, ReturningVisitor, Visitor, is_of_other_game
from tests.support.radio import cells_of
from tests.support.route_lists import PLAYER

pytestmark = [pytest.mark.django_db, pytest.mark.usefixtures("still_clock")]
both_games = pytest.mark.parametrize("mode", ["radio", "salvo"])


def test_every_route_is_known():
    assert url_table().keys() ^ ROUTES.keys() == set(), "Bring tests/APP/routes.py up to date."


# The two games as released at every stage, and their variants wherever they show something else.
@scenes(
    quick=["radio playing", "house playing"],
    slow=[
        "radio registration paused finished closed",
        "salvo registration playing paused finished closed",
        "short registration playing finished closed",
        "fire playing finished closed",
        "house finished",
    ],
)
def test_each_viewer_is_shown_only_what_the_rules_give_them(kind, stages):
    visitor = ReturningVisitor(Scene(kind))
    faults = [
        f"{stage}: {fault}"
        for stage in stages
        for fault in checks.walk(visitor, stage, visitor.views)
    ]
    assert not faults, "\n".join(faults[:30])


@pytest.mark.parametrize("mode", ["radio", pytest.param("salvo", marks=pytest.mark.slow)])
def test_only_those_who_are_let_in_can_act(mode):
    visitor = Visitor(Scene(mode))
    faults = checks.walk(visitor, "playing", visitor.attempts, with_twin=False)
    assert not faults, "\n".join(faults[:30])


@both_games
def test_no_action_is_taken_without_the_csrf_token(mode):
    visitor = Visitor(scene := Scene(mode))
    for first in visitor.addresses():
        if not is_of_other_game(first.route, scene):
            visit = visitor.visit(replace(first, method="POST", with_token=False))
            if first.route == "sessions:due":  # It does only what the clock would do anyway.
                assert (visit.status, visit.writes) == (204, [])
                continue
            assert (visit.status, visit.writes) == (403, []), visit.request
            assert "Forbidden (CSRF" in visit.log, visit.request


def test_printing_shows_the_paper_seats_fleet_alone_and_is_in_the_public_log():
    visitor = Visitor(scene := Scene("short"))
    printing = Request("calls:cards", f"{scene.session.dashboard_url}cards/", "host", "POST")
    with scene.at("playing"):
        cards, log = visitor.visit_and_look(printing, {}, f"/g/{scene.session.code}/log/")
        own = cells_of(scene.session, scene.entries[ED].name)
    ships = re.findall(r"<[^<>]*\bdata-ship\b[^<>]*>", cards.body)
    assert sorted(re.findall(r'data-cell="(\w+)"', " ".join(ships))) == sorted(own)
    assert re.search(r"printed[^<]*Ed\b|Ed\b[^<]*printed", log.body)


def test_a_player_who_gave_up_their_place_sees_no_more_than_a_stranger():
    visitor, seen = Visitor(scene := Scene("house")), []
    own = [r for r in visitor.addresses() if ROUTES[r.route].gate is PLAYER]
    own = [replace(r, role="Bo") for r in own if not is_of_other_game(r.route, scene)]
    for twin in (False, True):
        with scene.at("playing", twin=twin):
            seen.append([visitor.visit(replace(r, method=m)) for r in own for m in ("GET", "POST")])
    assert len(own) > 5
    for visit, twin in zip(*seen, strict=True):
        assert list(checks.difference(visit, twin)) == [], visit.request
        assert not any("salvo_" in sql for sql in visit.writes), visit.request
