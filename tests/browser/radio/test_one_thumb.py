"""A host runs the night on a small phone, with one button that never moves."""

import pytest
from playwright.sync_api import expect

from benchmarks.rig.games import Game
from tests.support.accessibility import axe_faults
from tests.support.browser import sign_in
from tests.support.night import Organizer

BUTTON = "#next-step .primary"
# Those of the elements that are off the screen or covered, at their top or their foot.
OUT_OF_SIGHT = """all => all.filter((element) => {
    const { top, bottom, left, width } = element.getBoundingClientRect();
    const isAt = (y) => element.contains(document.elementFromPoint(left + width / 2, y));
    return scrollY > 0 || !isAt(top + 4) || !isAt(bottom - 4);
}).map(({ id }) => id)"""


def at_the_desk(page, server, **fields):
    host = server.admin()
    made = host.post(
        "/organize/new/practice/", {"mode": "radio", "language": "en", "players": 6, **fields}
    )
    game = Game(host, made.path.split("/")[2])
    game.act("lock")
    sign_in(page).goto(f"/organize/{game.code}/")
    return game, Organizer(page)


def tap(page, box):
    page.touchscreen.tap(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)


@pytest.mark.parametrize("form", ["/organize/new/", "/organize/new/practice/", "/series/new/"])
def test_a_game_is_made_and_locked_without_scrolling(devices, shared_server, form):
    page = sign_in(devices.phone(shared_server))

    def press(words):
        button = page.get_by_text(words)
        expect(button).to_be_visible()
        assert button.evaluate_all(OUT_OF_SIGHT) == []
        place = button.bounding_box()
        page.locator("footer a").last.focus()
        assert page.locator(":focus").evaluate("e => e.getBoundingClientRect().bottom") < place["y"]
        with page.expect_navigation():
            tap(page, place)

    page.goto(form)
    if "practice" not in form:
        page.locator("[name=title]").fill("Friday net")
    press("Create the")
    if "series" in form:
        page.get_by_role("button", name="Open the next game").tap()
    press("Lock and start")
    expect(page.locator(".invite")).to_have_count(0)


@pytest.mark.parametrize(
    "fields",
    [
        pytest.param({"lives": 17}, id="official", marks=pytest.mark.slow),
        pytest.param({"lives": 5}, id="drawn", marks=pytest.mark.slow),
        pytest.param({"lives": 5, "fire": 1}, id="fired", marks=pytest.mark.slow),
        pytest.param({"lives": 1}, id="sudden death"),
    ],
)
def test_the_button_stays_in_one_place_from_lock_to_champion(devices, shared_server, fields):
    page = devices.phone(shared_server)
    game, desk = at_the_desk(page, shared_server, **fields)
    place = page.locator(BUTTON).bounding_box()

    def shows(words):
        expect(page.locator(BUTTON)).to_contain_text(words)
        assert page.locator(BUTTON).bounding_box() == place
        wanted = f"#words, #left, #aimed, #pace, #undo, {BUTTON}"
        assert page.eval_on_selector_all(wanted, OUT_OF_SIGHT) == []

    assert page.locator("#aimed").all_inner_texts() == ["6 have aimed"] * fields.get("fire", 0)
    assert page.locator("#undo").bounding_box()["y"] < place["y"] - 300
    page.get_by_label("Seconds a call").fill("600")
    page.get_by_role("button", name="Start autopilot").tap()
    shows("Pause")
    expect(page.get_by_role("timer")).to_be_in_viewport()
    tap(page, place)
    shows("Call")
    game.act("pause", reason="Static.")
    shows("Resume calls")
    game.act("resume")

    while page.get_attribute("#position", "data-halt") != "outcome":
        shows("Call")
        move = desk.move
        page.locator(BUTTON).dispatch_event("click")
        desk.wait_for_move(move + 1)
    shows("Start the playoff" if page.locator("#playoff").count() else "Close the session")
    assert axe_faults(page) == []


def test_two_taps_on_a_slow_line_make_one_call(devices, shared_server):
    page, delayed = devices.phone(shared_server), []
    game, desk = at_the_desk(page, shared_server, lives=9)
    page.route("**/call/", lambda route: delayed.append(route))
    with page.expect_request("**/call/"):
        page.tap(BUTTON)
    page.locator(BUTTON).dispatch_event("click")
    delayed[0].continue_()
    desk.wait_for_move(1)
    assert (len(delayed), len(game.record()["calls"])) == (1, 1)


@pytest.mark.parametrize("lives", [5, 17])
def test_the_desk_works_without_javascript(devices, shared_server, lives):
    page = devices.phone(shared_server, java_script_enabled=False)
    at_the_desk(page, shared_server, lives=lives)
    place = page.locator(BUTTON).bounding_box()
    page.tap(BUTTON)
    expect(page.locator("#words")).to_contain_text("Call 1:")
    page.get_by_label("Seconds a call").fill("600")
    page.get_by_role("button", name="Start autopilot").tap()
    page.get_by_role("button", name="Call now").tap()
    expect(page.locator("#words")).to_contain_text("Call 2:")
    assert page.locator(BUTTON).bounding_box() == place
    page.get_by_role("button", name="Pause").tap()
    page.get_by_role("link", name="Undo the last call").tap()
    page.get_by_role("button", name="Undo call 2").tap()
    expect(page.locator("#words")).to_contain_text("Correction. Call 2")
