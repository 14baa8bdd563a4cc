"""The whole URL table, in every role, at each stage of both games."""

from dataclasses import replace

import pytest

from tests.privacy import checks
from tests.privacy.routes import ROUTES, url_table
from tests.privacy.scenes import STAGES, Scene
from tests.privacy.visits import Visitor, is_of_other_game

pytestmark = [pytest.mark.django_db, pytest.mark.usefixtures("still_clock")]
both_games = pytest.mark.parametrize("mode", ["radio", "salvo"])


def test_every_route_is_known():
    assert url_table().keys() ^ ROUTES.keys() == set(), "Bring tests/APP/routes.py up to date."


@pytest.mark.parametrize("stage", STAGES)
@pytest.mark.parametrize("mode", ["radio", "short", "salvo"])
def test_each_viewer_is_shown_only_what_the_rules_give_them(mode, stage):
    visitor = Visitor(Scene(mode))
    faults = checks.walk(visitor, stage, visitor.views)
    assert not faults, "\n".join(faults[:30])


@both_games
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
            assert (visit.status, visit.writes) == (403, []), visit.request
            assert "Forbidden (CSRF" in visit.log, visit.request
