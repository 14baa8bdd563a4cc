"""What the shared scripts do for any open page."""

import pytest
from playwright.sync_api import expect

from benchmarks.rig.games import Game
from tests.support.browser import sign_in
from tests.support.night import Phone
from tests.support.server import wait_until

# As Safari on iOS: the wake lock and speech are refused outside a tap, until one has happened.
IOS = """
window.asked = [];
const inTap = () => window.event?.type === "click";
Object.defineProperty(navigator, "wakeLock", { value: { request() {
  asked.push(`wake lock ${inTap()}`);
  return inTap() ? Promise.resolve({ released: false, release() {} }) : Promise.reject();
} } });
speechSynthesis.speak = () => asked.push(`speech ${inTap()}`);
localStorage.setItem("prefers:speak", "true");
"""


def test_the_log_follows_the_game_and_a_flash_message_does_not_outlive_it(devices, shared_server):
    game = Game.start(shared_server, shared_server.admin(), "radio", ["Ada", "Bo"])
    log, host = devices.phone(shared_server), sign_in(devices.laptop(shared_server))
    log.goto(f"/g/{game.code}/log/")
    host.goto(f"/organize/{game.code}/notice/")
    host.press("[name=text]", "Enter")
    expect(host.locator("#messages")).to_contain_text("No notice is showing.")

    game.act("notice", text="Tea break.")

    expect(log.locator("#log")).to_contain_text("Notice: Tea break.")
    expect(host.locator("#messages")).to_be_empty()


def test_offline_goes_as_soon_as_the_server_answers(devices, shared_server):
    game = Game.start(shared_server, shared_server.admin(), "radio", ["Ada", "Bo"])
    page = devices.phone(shared_server)
    page.goto(f"/g/{game.code}/roster/")
    page.context.set_offline(True)
    expect(page.locator("#offline")).to_be_visible()

    with page.expect_response("**/live/*") as first:
        page.context.set_offline(False)

    # The server would have held a poll that named the present revision.
    assert "after=" not in first.value.url
    expect(page.locator("#offline")).to_be_hidden()


def test_a_page_that_must_reload_does_not_cancel_a_form_on_a_slow_line(devices, shared_server):
    game = Game.announce(shared_server, shared_server.admin(), "radio", [])
    page, polls, joins = devices.phone(shared_server), [], []
    page.route("**/live/*", lambda route: polls.append(route))
    page.route("**/join/", lambda route: joins.append(route))
    page.goto(f"/g/{game.code}/")
    page.fill("[name=name]", "Cy")
    page.press("[name=name]", "Enter", no_wait_after=True)
    wait_until(lambda: page.wait_for_timeout(20) or (polls and joins), "both requests")

    polls[-1].fulfill(headers={"X-Poll-Wait": "0", "X-Epoch": "a new release"})
    page.wait_for_timeout(500)
    joins[0].fulfill(body="The answer", content_type="text/plain")

    expect(page.locator("body")).to_have_text("The answer")


@pytest.mark.slow
def test_a_hosts_open_pages_say_when_the_game_is_no_longer_theirs(devices, shared_server):
    game = Game.start(shared_server, shared_server.admin(), "radio", ["Ada", "Bo"])
    slug = shared_server.python(
        "from accounts.models import User;"
        "print(User.objects.create_user('stand-in', password='second watch').slug)"
    )
    game.act("cohosts", host=slug)
    laptop = sign_in(devices.laptop(shared_server), "stand-in", "second watch").context
    pages = {path: laptop.new_page() for path in ("", "log/", "players/", "destinations/")}
    for path, page in pages.items():
        page.goto(f"/organize/{game.code}/{path}")

    game.act(f"cohosts/{slug}/remove")

    for page in pages.values():
        expect(page.locator("main")).to_contain_text("or are one no longer")


def test_a_hosts_banner_leads_to_the_next_dashboard(devices, shared_server):
    game = Game.start(shared_server, shared_server.admin(), "radio", ["Ada", "Bo"])
    page = sign_in(devices.laptop(shared_server))
    page.goto(f"/organize/{game.code}/")

    successor = game.attempt("restart", reason="Static.").headers["Location"]

    banner = page.locator("#next-step").get_by_role("link", name="Go to the restart, game")
    expect(banner).to_have_attribute("href", successor)


def test_a_switch_shows_as_off_until_the_tap_that_ios_needs(devices, shared_server):
    game = Game.start(shared_server, shared_server.admin(), "radio", ["Ada", "Bo"])
    page = Phone.of_player(devices, shared_server, game, "Ada").page
    page.add_init_script(IOS)
    page.reload()
    speech = page.locator("[data-preference=speak]")
    expect(page.locator("#needs-tap")).to_be_visible()
    expect(speech).not_to_be_checked()

    page.tap("#needs-tap")

    expect(speech).to_be_checked()
    expect(page.locator("#needs-tap")).to_be_hidden()
    assert page.evaluate("asked") == ["wake lock false", "speech true", "wake lock true"]


def test_a_phone_that_is_saving_its_battery_is_asked_for_one_tap_only(devices, shared_server):
    game = Game.start(shared_server, shared_server.admin(), "radio", ["Ada", "Bo"])
    ada = Phone.of_player(devices, shared_server, game, "Ada")
    ada.page.add_init_script("navigator.wakeLock = { request: () => Promise.reject() };")
    ada.page.reload()
    ada.page.tap("#needs-tap")
    expect(ada.page.locator("#needs-tap")).to_be_hidden()

    game.act("call", coordinate="A1")

    ada.has_call(1)
    expect(ada.page.locator("#needs-tap")).to_be_hidden()


def test_a_board_asks_only_when_it_is_named_and_keeps_its_readers_place(devices, shared_server):
    game = Game.start(shared_server, shared_server.admin(), "radio", ["Ada", "Bo", "Cy"])
    page, asked = Phone.of_player(devices, shared_server, game, "Ada").page, []
    page.on("request", lambda request: "/board/" in request.url and asked.append(request.url))
    page.get_by_text("Help and settings").tap()
    page.locator('[data-cell="C3"]').focus()
    for number in (1, 2):
        game.act("call", coordinate=f"A{number}")
        expect(page.locator("[data-show=count]")).to_have_text(str(number))
    assert asked == []

    entry = page.get_attribute("#private", "data-entry")
    game.act(f"players/{entry}/disqualify", reason="Two fleets.")

    expect(page.locator("#status")).to_contain_text("Two fleets.")
    expect(page.locator('[data-cell="C3"]')).to_be_focused()
    expect(page.locator("#help")).to_have_attribute("open", "")
