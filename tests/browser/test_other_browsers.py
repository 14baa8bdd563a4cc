"""A short path through each game in Firefox, and in WebKit, the engine of the iPhone."""

import random

import pytest

from benchmarks.rig.games import NAMES, Game
from tests.browser.slow_line import SlowLine
from tests.browser.webdriver import Firefox, WebKit
from tests.support.server import wait_until

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module", params=[Firefox, WebKit])
def phone(request, tmp_path_factory):
    with request.param(tmp_path_factory.mktemp(request.param.__name__)) as browser:
        yield browser


@pytest.fixture
def line(shared_server):
    with SlowLine(shared_server, random.Random(0)) as line:
        yield line


def join_and_start(phone, line, game):
    """Returns the cells of the fleet."""
    phone.open(f"{line.url}/g/{game.code}/")
    phone.type("[name=name]", "Zoë")
    check_the_look(phone, "announcement")
    phone.press("Join the game")
    phone.sees("rejoin code")
    game.act("lock")
    return wait_until(lambda: phone.cells("[data-ship]"), "the fleet")


def check_the_look(phone, name):
    """The screenshot is left in pytest's temporary folder, for a person to look at."""
    phone.screenshot(name)
    page = "document.documentElement"
    assert phone.run(f"return {page}.scrollWidth - {page}.clientWidth") == 0


def test_a_radio_game(phone, line, shared_server):
    game = Game.announce(shared_server, shared_server.admin(), "radio", NAMES[:2], lives=5, fire=1)
    own = join_and_start(phone, line, game)
    target = min(set(game.fleet_of("Ada")) - set(own))
    phone.sees("No aim yet")
    phone.tap(f'[data-cell="{target}"]')
    phone.sees(f"Aim saved: {target}")
    game.act("call", draw=1)
    phone.sees("Your shot!")
    check_the_look(phone, "radio-shot")

    phone.run("window.neverReloaded = true")
    with line.cut():
        phone.sees("Offline since")
        for cell in own[:2]:
            game.play("Ada", "aim", cell=cell, own_ship=1)
            game.act("call", draw=1)
        check_the_look(phone, "radio-offline")
    wait_until(lambda: phone.cells("[data-ship][data-shot]") == own[:2], "the missed calls")
    assert "Offline since" not in phone.text()
    assert phone.run("return window.neverReloaded")

    phone.sees(f"{game.play_out()['winner']} wins")
    check_the_look(phone, "radio-end")


def test_a_salvo_game(phone, line, shared_server):
    game = Game.announce(shared_server, shared_server.admin(), "salvo", NAMES[:4])
    own = join_and_start(phone, line, game)
    shots = game.fleet_of("Bjørn")[:2]
    for cell in shots:
        phone.tap(f'[data-cell="{cell}"]')
    check_the_look(phone, "salvo-aiming")
    phone.press("Save orders")
    phone.sees("Orders saved")

    with line.cut():
        phone.sees("Offline since")
        game.play("Ada", "orders", shots=own[0])
        game.act("resolve")
    # Those who sent no orders fired at random, so there may be more hits.
    wait_until(lambda: {own[0], *shots} <= set(phone.cells("[data-shot=hit]")), "the round")
    assert "Offline since" not in phone.text()
    check_the_look(phone, "salvo-round")

    game.act("resolve", next_shots=15)
    game.play("Ada", "orders", shots=" ".join(own[1:]))
    game.act("resolve")
    phone.sees(f"{game.play_out()['winner']} wins")
    check_the_look(phone, "salvo-end")
