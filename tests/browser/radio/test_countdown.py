"""The countdown to the autopilot's next call, on a player's phone (R24)."""

import re
import sys
from datetime import timedelta

import pytest
from playwright.sync_api import expect

from benchmarks.rig.games import Game


def board_in_play(devices, server):
    """The phone's clock is a day slow."""
    game = Game.announce(server, server.admin(), "radio", ["Ben", "Cy"], lives=9)
    phone = devices.phone(server)
    phone.clock.install(time=server.now() - timedelta(days=1))
    phone.goto(f"/g/{game.code}/")
    phone.fill("[name=name]", "Ada")
    with phone.expect_navigation():
        phone.press("[name=name]", "Enter")
    game.act("lock")
    return game, phone


def test_a_phone_counts_down_by_the_servers_clock_and_is_told_of_a_pause(devices, shared_server):
    game, phone = board_in_play(devices, shared_server)
    game.act("autopilot", seconds=300)
    expect(phone.locator(".countdown:visible")).to_have_text(re.compile(r"Next call\s*4:[2-5]\d"))
    game.act("autopilot", seconds=0)
    expect(phone.locator(".halt:visible")).to_have_text("A host has paused the autopilot.")
    expect(phone.locator(".countdown")).to_have_count(0)


@pytest.mark.slow
def test_under_plain_wsgi_an_open_page_keeps_the_calls_coming(devices, make_server):
    server = make_server().start()
    server.stop()
    short_lived = "--workers 2 --preload --max-requests 15 --no-control-socket"
    words = f"-m gunicorn {short_lived} --bind 127.0.0.1:{server.port} battleship_site.wsgi"
    server.launch([sys.executable, *words.split()])
    game, phone = board_in_play(devices, server)
    game.act("autopilot", seconds=1)
    expect(phone.locator("#feed")).to_have_attribute("data-state", re.compile(r'"move":[3-9]'))
