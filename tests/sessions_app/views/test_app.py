"""The installed app: its manifest, and the page that it opens on."""

import pytest
from django.contrib.staticfiles import finders
from django.test import Client
from PIL import Image

from sessions_app.domain import lifecycle
from tests.support.games import fresh, phone_of
from tests.support.radio import radio, sink
from tests.support.salvo import open_salvo

pytestmark = pytest.mark.django_db


def test_the_manifest_names_its_icons_and_opens_on_the_players_games(client):
    manifest = client.get("/manifest.webmanifest").json()
    assert (manifest["start_url"], manifest["display"]) == ("/my-games/", "standalone")
    icons = [finders.find(icon["src"].removeprefix("/static/")) for icon in manifest["icons"]]
    assert [Image.open(icon).size for icon in icons] == [(192, 192), (512, 512)]
    assert 'rel="manifest" href="/manifest.webmanifest"' in client.get("/").text


def test_it_lists_the_devices_own_games_with_the_unclosed_first(host):
    slow, over = open_salvo(host), radio(host, ["Ada", "Ben"])
    lifecycle.close(sink(over, "Ben"), host)
    radio(host, ["Zed"], locked=False)
    listed = phone_of("Ada").get("/my-games/").context["games"]
    assert listed == [(slow, ["Ada"]), (fresh(over), ["Ada"])]


def test_an_app_without_the_browsers_cookies_asks_once_for_the_rejoin_code(host):
    game, app = radio(host), Client()
    assert '<details class="card" open>' in app.get("/my-games/").text
    code = game.entries.get(name="Ada").seat.grouped_rejoin_code
    assert app.post("/rejoin/", {"rejoin_code": code}).url == game.board_url
    page = app.get("/my-games/").text
    assert game.board_url in page
    assert '<details class="card" open>' not in page


def test_the_service_worker_is_the_same_for_everybody_until_an_upgrade(host, host_client, settings):
    radio(host)
    script = phone_of("Ada").get("/service-worker.js")
    assert script["Cache-Control"] == "no-store"
    assert script.text == host_client.get("/service-worker.js").text
    settings.RELEASE = "next"
    assert script.text != host_client.get("/service-worker.js").text
