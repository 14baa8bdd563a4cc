"""Pages that a browser comes back to."""

import pytest
from playwright.sync_api import expect

from benchmarks.rig.games import Game


def test_back_keeps_the_language_that_was_chosen_last(devices, shared_server):
    page = devices.phone(shared_server)
    for address, language in (("/rules/", "Español"), ("/", "Deutsch")):
        page.goto(address)
        with page.expect_navigation():
            page.get_by_role("link", name=language).click()
    while "/rules/" not in page.url:
        page.go_back()
    assert page.get_attribute("html", "lang") == "de"


@pytest.mark.slow
def test_a_phone_is_told_when_a_restore_has_taken_its_game(devices, server):
    assert server.run("backup", "copy").returncode == 0
    game = Game.announce(server, server.admin(), "radio", names=())
    page = devices.phone(server)
    page.goto(f"/g/{game.code}/")
    server.stop()
    assert server.run("restore", "--force", "copy").returncode == 0
    server.start()
    expect(page.get_by_role("main")).to_contain_text("restored from a backup")
