"""A season as an outside tool runs it, with nothing but the published routes and fields."""

import pytest
from django.test import Client

from sessions_app.models import Session
from tests.support.salvo import submit
from tests.support.visits import hidden_fields

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize("mode", ["radio", "salvo"])
def test_games_follow_one_another_and_a_device_keeps_its_seat(host_client, client, mode):
    made = host_client.post("/series/new/", {"title": "Net", "code": "friday", "mode": mode})
    assert made.url == "/series/FRIDAY/"

    def open_next():
        url = host_client.post("/series/FRIDAY/next/").url
        game = Session.objects.latest("pk")
        assert url == f"/organize/{game.code}/"
        return game

    def join(phone, game, name):
        phone.get(f"/g/{game.code}/")
        answer = phone.post(f"/g/{game.code}/join/", {"name": name})
        if "Are you" in answer.text:
            phone.post(f"/g/{game.code}/join/", hidden_fields(answer))
        return game.entries.get(name=name).seat

    def code_leads_to():
        typed = Client().get("/", {"code": "friday"}, follow=True).redirect_chain[-1][0]
        assert Client().get("/g/FRIDAY/", follow=True).redirect_chain[-1][0] == typed
        return typed

    assert code_leads_to() == "/s/FRIDAY/"
    first = open_next()
    assert (open_next(), code_leads_to()) == (first, f"/g/{first.code}/")
    ada = join(client, first, "Ada")
    bo, *_ = (join(Client(), first, name) for name in ("Bo", "Cy", "Di", "Ed"))
    host_client.post(f"/organize/{first.code}/lock/")

    second = open_next()
    first.refresh_from_db()
    assert (second != first, first.is_locked, first.is_closed) == (True, True, False)
    assert join(client, second, "Ada") == ada
    assert join(Client(), second, "Bo") != bo

    for game in (first, second):
        submit(host_client, f"/organize/{game.code}/cancel/", {"reason": "Snow."})
    assert code_leads_to() == "/s/FRIDAY/"
    assert client.get("/s/FRIDAY/standings.json").json()["standings"] == []
    assert open_next() not in (first, second)
