import pytest

from common.markup import STYLES
from salvo.domain.posts.forum import Forum
from sessions_app.domain.events import event_of
from tests.support.games import fresh
from tests.support.salvo import enter, locked_salvo, play_round, publish_round, send, undo_round

pytestmark = pytest.mark.django_db


def forum_of(game):
    return Forum.of(fresh(game), "https://club.example")


def test_a_round_is_told_as_it_was_published_even_after_its_correction(host):
    game = play_round(locked_salvo(host), {1: ["K13"]})
    event = event_of(game.log.get(action="round_published"))

    def told():
        forum = forum_of(game)
        report = forum.report(event)
        return forum.results(report, STYLES["discord"]), forum.picture(report)

    before = told()
    undo_round(game, "A mistake.")
    enter(game, {1: ["K14"]})
    publish_round(game)
    assert "K13" in before[0]
    assert told() == before


def test_a_reminder_names_nobody_unless_asked(host):
    send(game := locked_salvo(host), 1, ["A1"])
    forum = forum_of(game)
    reminder = forum.reminder(forum.open_round, STYLES["text"])
    assert ("missing from 4 players" in reminder, "Bo" in reminder) == (True, False)
