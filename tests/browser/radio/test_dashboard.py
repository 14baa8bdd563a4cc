"""The dashboard makes the calls that its host chose, and no others."""

import re

import pytest
from playwright.sync_api import expect

from benchmarks.rig.games import Game
from tests.support.browser import sign_in
from tests.support.night import Organizer

SPEECH = """
    window.spoken = [];
    speechSynthesis.speak = ({ text, lang }) => text && spoken.push([lang, text]);
"""


class Desk(Organizer):
    """A practice game's dashboard."""

    def __init__(self, devices, server, code=None, **fields):
        self.host = server.admin()
        if code is None:
            made = self.host.post(
                "/organize/new/practice/", {"mode": "radio", "language": "en", **fields}
            )
            code = made.path.split("/")[2]
            self.host.post(f"/organize/{code}/lock/")
        page = devices.laptop(server)
        page.add_init_script(SPEECH)
        sign_in(page).goto(f"/organize/{code}/")
        super().__init__(page)

    def elsewhere(self, action, **fields):
        """Another host does something."""
        Game(self.host, self.code).act(action, **fields)

    def calls_made(self):
        return self.host.get(f"/g/{self.code}/record.json").json()["calls"]

    def start_autopilot(self):
        self.page.get_by_role("button", name="Start autopilot").click()
        expect(self.page.get_by_role("timer")).to_contain_text("Next call")

    def is_paused(self, reason):
        expect(self.page.locator(".thumb .halt")).to_contain_text(reason)
        expect(self.page.get_by_role("timer")).to_be_hidden()


def test_the_autopilot_is_heard_and_the_keyboard_runs_it(devices, shared_server):
    desk = Desk(devices, shared_server, lives=9, language="de")
    page = desk.page
    page.get_by_label("Speak").check()
    page.get_by_label("Seconds a call").fill("1")
    page.keyboard.press("Enter")
    page.wait_for_function("() => spoken.some(([, words]) => words.includes('1:'))")
    assert page.evaluate("spoken.at(-1)[0]") == "de"

    page.keyboard.press("Space")
    desk.is_paused("A host has paused")
    calls = desk.calls_made()
    page.keyboard.press("Space")
    page.get_by_label("Seconds a call").fill("600")
    desk.start_autopilot()
    page.keyboard.press("<")
    desk.is_paused("asked to undo")
    assert desk.calls_made() == calls
    desk.confirm()
    assert desk.calls_made() == calls[:-1]


def test_a_pace_that_is_being_typed_survives_a_call(devices, shared_server):
    desk = Desk(devices, shared_server, lives=9)
    desk.page.get_by_label("Seconds a call").fill("600")
    desk.start_autopilot()
    desk.page.get_by_label("Seconds a call").fill("300")
    desk.elsewhere("call", draw=1)
    desk.wait_for_move(1)
    desk.page.get_by_role("button", name="Set", exact=True).click()
    expect(desk.page.get_by_role("timer")).to_contain_text(re.compile(r"4:[3-5]\d"))


def test_no_key_or_click_makes_a_call_that_was_not_meant(devices, shared_server):
    desk = Desk(devices, shared_server)
    page = desk.page
    desk.wait_for_advice()
    for key in ("Control++", "Meta++", "PageDown"):
        page.keyboard.press(key)
    page.click("#take-advice")
    desk.wait_for_move(1)
    desk.wait_for_advice()
    page.locator("#take-advice").dispatch_event("click", {"detail": 2})
    typed = "J10" if desk.called == ["I3"] else "I3"
    page.keyboard.type(f"{typed}\n")
    desk.confirm()
    assert desk.calls_made()[1:] == [typed]

    page.get_by_text("Keys, clicker and autopilot").click()
    page.get_by_label("A clicker").check()
    page.keyboard.down("PageDown")
    desk.wait_for_move(3)
    page.keyboard.down("PageDown")  # It is held, so this is a repeat.
    page.keyboard.up("PageDown")
    desk.wait_for_advice()
    assert len(desk.calls_made()) == 3


def test_typing_ahead_of_a_slow_answer_loses_nothing(devices, shared_server):
    desk = Desk(devices, shared_server)
    page, delayed = desk.page, []
    page.route("**/live/**", lambda route: route.abort())
    page.reload()
    page.route("**/call/", lambda route: delayed.append(route))
    page.keyboard.type("E4\n")
    page.wait_for_selector("#ready button:focus")
    with page.expect_request("**/call/"):
        page.keyboard.press("Enter")
    page.keyboard.type("F")
    delayed[0].continue_()
    desk.wait_for_move(1)
    page.keyboard.type("5\n")
    expect(page.locator("#ready")).to_contain_text("Call 2: Foxtrot Five")


def test_words_that_have_become_false_go(devices, shared_server):
    desk = Desk(devices, shared_server)
    page = desk.page
    page.keyboard.type("/nobody\n")
    expect(page.locator("#finding")).to_contain_text("Nobody on the roster")
    page.keyboard.press("Escape")
    page.keyboard.type("/fulmar\n")
    expect(page.locator("#finding")).to_contain_text("still afloat")
    page.keyboard.press("Escape")
    page.keyboard.type("E4\n")
    expect(page.locator("#ready")).to_contain_text("Not called yet")

    desk.elsewhere("call", coordinate="E4")
    expect(page.locator("#ready")).to_have_text("")
    expect(page.locator("#finding")).to_contain_text("still afloat")

    page.get_by_text("Latest calls and recap").click()
    page.get_by_role("button", name="Show").click()
    expect(page.locator("#ready")).to_contain_text("Recap from call 1")
    desk.elsewhere("undo")
    expect(page.locator("#ready")).to_have_text("")
    expect(page.locator("#finding")).to_have_text("")


def test_a_slash_starts_a_claim_afresh_and_enter_leads_back_to_the_draw(devices, shared_server):
    desk = Desk(devices, shared_server, lives=5)
    page, claim_box = desk.page, desk.page.get_by_label("Fleet Seed, name or both")
    page.keyboard.type("/K1ABC/P\n")
    expect(page.locator("#finding")).to_contain_text("“K1ABC/P”")
    page.keyboard.type("/fulmar")
    expect(claim_box).to_have_value("fulmar")

    page.get_by_label("Spell out").check()
    page.keyboard.press("Enter")
    expect(page.locator("#next-call")).to_be_focused()
    assert desk.calls_made() == []
    page.keyboard.press("Enter")
    desk.wait_for_move(1)


@pytest.mark.parametrize("lives", [5, 17])
def test_enter_before_the_preview_of_an_undo_calls_nothing(devices, shared_server, lives):
    desk = Desk(devices, shared_server, lives=lives)
    page, delayed = desk.page, []
    desk.elsewhere("call", draw=1)
    desk.wait_for_move(1)
    if lives == 17:
        page.keyboard.press("*")
        page.wait_for_selector("#ready button:focus")
    posts = []
    page.on("request", lambda request: request.method == "POST" and posts.append(request.url))
    page.route("**/undo/*", lambda route: delayed.append(route), times=1)

    with page.expect_request("**/undo/*"):
        page.keyboard.press("<")
    page.keyboard.press("Enter")
    delayed[0].continue_()

    page.wait_for_selector("#undoing button:focus")
    assert (posts, len(desk.calls_made())) == ([], 1)


def test_the_next_coordinate_replaces_the_one_in_the_call_box(devices, shared_server):
    desk = Desk(devices, shared_server)
    page, box = desk.page, desk.page.get_by_label("Next call")
    page.keyboard.type("e4\n")
    page.wait_for_selector("#ready button:focus")
    page.keyboard.type("k5\n")
    expect(page.locator("#ready [role=alert]")).to_be_visible()
    assert box.input_value() == "k5"
    page.keyboard.type("f5\n")
    expect(page.locator("#ready")).to_contain_text("Call 1: Foxtrot Five")

    desk.elsewhere("call", coordinate="A1")
    expect(page.locator("#ready")).to_have_text("")
    page.keyboard.type("g6\n")
    expect(page.locator("#ready")).to_contain_text("Call 2: Golf Six")

    desk.wait_for_advice()
    page.keyboard.press("+")
    desk.wait_for_move(2)
    assert box.input_value() == ""


def test_escape_leaves_the_claim_box_in_a_game_with_a_paper_seat(devices, shared_server):
    game = Game.announce(shared_server, shared_server.admin(), "radio", ["Ada"])
    shared_server.python(
        "from sessions_app.models import Session; from sessions_app.domain import roster;"
        f"game = Session.objects.get(code='{game.code}');"
        "roster.add_players(game, game.organizer, ['Bo'], paper=True)"
    )
    game.act("lock")
    desk = Desk(devices, shared_server, game.code)
    desk.page.keyboard.type("/Ada")

    for key in ("Escape", "*"):
        desk.page.keyboard.press(key)

    desk.wait_for_move(1)
    assert desk.page.get_by_label("Fleet Seed, name or both").input_value() == "Ada"
    assert len(desk.calls_made()) == 1


def test_a_search_typed_before_the_scripts_have_come_is_answered(devices, shared_server):
    page, delayed = Desk(devices, shared_server).page, []
    page.route("**/live*.js", lambda route: delayed.append(route))
    with page.expect_request("**/live*.js"):
        page.reload(wait_until="commit")
    page.get_by_placeholder("Find a name or Fleet Seed").fill("fulmar")
    delayed[0].continue_()
    expect(page.locator("#fleets tbody tr")).to_have_count(1)
