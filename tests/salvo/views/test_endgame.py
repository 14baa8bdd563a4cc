"""What pages offer and tell once players have begun to go out."""

import re

import pytest
from django.test import Client

from tests.support.games import phone_of
from tests.support.salvo import (
    NAMES,
    change_status,
    locked_salvo,
    play_round,
    sink,
    state_of,
    water,
    words,
)
from tests.support.visits import record_of

pytestmark = pytest.mark.django_db


def test_waves_in_which_nobody_fired_are_not_told(host):
    game = sink(locked_salvo(host), 4, 5)
    play_round(play_round(game, next_shots=20), {1: water(game)[:2]})
    page = words(Client().get(f"/g/{game.code}/rounds/{len(state_of(game).publications)}/"))
    assert set(re.findall(r"Wave (\d+)", page)) == {"1", "2"}
    assert len(record_of(game)["rounds"][-1]["waves"]) == 20


def test_only_those_who_can_resign_are_offered_it(host, host_client):
    game = sink(locked_salvo(host), 2)
    change_status(game, 3, "resigned")

    def offers():
        own = [name for name in NAMES[:5] if "/resign/" in phone_of(name).get(game.board_url).text]
        roster = host_client.get(f"{game.dashboard_url}players/").text
        by_host = game.entries.filter(pk__in=re.findall(r"/(\d+)/resign/", roster))
        return own, [entry.name for entry in by_host]

    assert offers() == (["Ada", "Di", "Ed"],) * 2
    sink(game, 4, 5)
    assert offers() == ([], [])
