"""From the home page to the end of a try-out and on to another, on a small phone (R25)."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.accessibility import axe_faults

pytestmark = pytest.mark.slow
SMALL = {"viewport": {"width": 360, "height": 640}}
STATE = "JSON.parse(document.querySelector('#feed').dataset.state)"


def take_another_go(phone):
    finished = phone.url
    # A page may load itself again as its game ends, so axe gets a tab that hears no news.
    with phone.context.new_page() as still:
        still.route("**/live/**", lambda route: route.abort())
        still.goto(finished)
        assert axe_faults(still) == []
    phone.get_by_role("button", name="Another go").click()
    phone.wait_for_url(lambda url: url != finished and url.endswith("/board/"))


def test_a_radio_game_hurried_to_its_end(devices, shared_server):
    phone = devices.phone(shared_server, **SMALL)
    phone.goto("/")
    phone.get_by_role("button", name="Play now").click()
    hurry = phone.get_by_role("button", name="Next call now")
    expect(hurry).to_be_in_viewport(ratio=1)
    expect(phone.locator("[data-cell=J10]")).to_be_in_viewport(ratio=0.9)
    with phone.expect_response("**/hurry/") as answer:
        hurry.click()
    assert answer.value.status == 204
    # The autopilot calls too, so the game can end, and the button go, between any two presses.
    while not (state := phone.evaluate(STATE))["outcome"]:
        hurry.evaluate_all("buttons => buttons.forEach((button) => button.click())")
        phone.wait_for_function(f"seen => {STATE}.revision > seen", arg=state["revision"])
    expect(hurry).to_be_hidden()
    expect(phone.get_by_role("button", name="Another go")).to_be_in_viewport()
    take_another_go(phone)


def test_a_salvo_game_answers_each_order_at_once(devices, shared_server):
    phone = devices.phone(shared_server, **SMALL)
    phone.goto("/")
    phone.get_by_role("button", name="Try Salvo").click()
    for number, shots in enumerate(["A1 B2 C3", "D4 E5 F6"], start=2):
        phone.fill("[name=shots]", shots)
        phone.get_by_role("button", name="Fire", exact=True).click()
        expect(phone.locator("#now")).to_contain_text(f"Round {number}")
    board = phone.url
    phone.goto(board.replace("board", "resign"))
    phone.get_by_role("button", name="Resign").click()
    # The computers play on, and a slow page may never show one of their rounds.
    expect(phone.locator("#now")).to_contain_text(re.compile(r"Round ([5-9]|\d\d)"))
    take_another_go(phone)
