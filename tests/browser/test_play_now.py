"""From the home page to the end of a try-out and on to another, on a small phone (R25)."""

import pytest
from playwright.sync_api import expect

from tests.support.accessibility import axe_faults

pytestmark = pytest.mark.slow
SMALL = {"viewport": {"width": 360, "height": 640}}


def take_another_go(phone):
    assert axe_faults(phone) == []
    finished = phone.url
    with phone.expect_navigation():
        phone.get_by_role("button", name="Another go").click()
    assert phone.url != finished
    assert phone.url.endswith("/board/")


def test_a_radio_game_hurried_to_its_end(devices, shared_server):
    phone = devices.phone(shared_server, **SMALL)
    phone.goto("/")
    phone.get_by_role("button", name="Play now").click()
    hurry = phone.get_by_role("button", name="Next call now")
    expect(hurry).to_be_in_viewport(ratio=1)
    expect(phone.locator("[data-cell=J10]")).to_be_in_viewport(ratio=0.9)
    for number in range(1, 101):
        hurry.click()
        phone.wait_for_function(
            "n => JSON.parse(document.querySelector('#feed').dataset.state).game.calls.length >= n",
            arg=number,
        )
        if phone.locator("#feed .outcome").count():
            break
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
    expect(phone.locator("#now")).to_contain_text("Round 5", timeout=15_000)
    take_another_go(phone)
