"""The forecast of a game's length follows what its host types, however slow the line."""

import re

from playwright.sync_api import expect

from tests.support.browser import sign_in
from tests.support.night import Organizer

RUN_THE_FIRST_SCRIPT = "async () => { await import(document.querySelector('[type=module]').src) }"


def test_the_format_is_chosen_in_minutes(devices, shared_server):
    page = sign_in(devices.laptop(shared_server))
    page.goto("/organize/new/")
    five_lives = page.get_by_role("row", name=re.compile("^5 lives"))
    page.get_by_text("More settings").click()
    page.get_by_label("Players expected").fill("20")
    page.get_by_label("Seconds a call").fill("60")
    expect(five_lives).to_contain_text("42 minutes")

    page.get_by_label("Title").fill("Friday net")
    page.get_by_role("button", name="Create the session").click()
    page.get_by_label("Seconds a call").fill("60")
    expect(page.locator("#lengths")).to_contain_text("at 60 s a call")
    shared_server.client().post(f"/g/{Organizer(page).code}/join/", {"name": "Ada"})
    expect(page.locator("#lengths")).to_contain_text("1 fleet at 60 s a call")
    expect(page.get_by_label("Seconds a call")).to_be_focused()

    page.get_by_role("button", name="5 lives").click()
    expect(five_lives).to_contain_text("This game")


def test_the_pace_is_offered_only_once_it_would_be_heard(devices, shared_server):
    page, delayed = sign_in(devices.laptop(shared_server)), []
    lobby = shared_server.admin().post("/organize/new/", {"mode": "radio", "title": "Slow line"})
    page.route("**/live*.js", lambda route: delayed.append(route))
    page.goto(lobby.path, wait_until="commit")
    page.wait_for_selector("#pace", state="attached")
    page.evaluate(RUN_THE_FIRST_SCRIPT)
    assert page.get_by_label("Seconds a call").is_hidden()

    delayed[0].continue_()
    page.get_by_label("Seconds a call").fill("60")
    expect(page.locator("#lengths")).to_contain_text("at 60 s a call")


def test_a_late_update_does_not_leave_the_forecast_at_an_old_pace(devices, shared_server):
    page, delayed = sign_in(devices.laptop(shared_server)), []
    lobby = shared_server.admin().post("/organize/new/", {"mode": "radio", "title": "Slow line"})
    page.route("**/organize/*/live/**", lambda route: delayed.append(route), times=1)
    with page.expect_request("**/organize/*/live/**"):
        page.goto(lobby.path)
    page.get_by_label("Seconds a call").fill("60")
    expect(page.locator("#lengths")).to_contain_text("at 60 s a call")

    shared_server.client().post(f"/g/{Organizer(page).code}/join/", {"name": "Ada"})
    delayed[0].continue_()
    expect(page.locator("#lengths")).to_contain_text("1 fleet at 60 s a call")
