import pytest

from common.markup import STYLES
from sessions_app.domain.events import event_of
from tests.support.games import fresh
from tests.support.salvo import enter, locked_salvo, play_round, publish_round, undo_round

pytestmark = pytest.mark.django_db


def test_a_round_is_told_as_it_was_published_even_after_its_correction(host):
    game = play_round(locked_salvo(host), {1: ["K13"]})
    event = event_of(game.log.get(action="round_published"))

    def told():
        return game.game.post(fresh(game), event, STYLES["discord"], "https://club.example", ())

    before = told()
    undo_round(game, "A mistake.")
    enter(game, {1: ["K14"]})
    publish_round(game)
    assert "K13" in before.text
    assert told() == before
