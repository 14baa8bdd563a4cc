"""A phone turns notifications on, is shown one, and loses its signal."""

import json

import pytest
from playwright.sync_api import expect

from benchmarks.rig.games import Game
from tests.outbox.stand_ins.push import PushService
from tests.support.accessibility import axe_faults, overflow_faults
from tests.support.server import wait_until

# Subscribing is the one step at which Chromium would speak to Google, so the stand-in answers it.
SUBSCRIBE_LOCALLY = """
PushManager.prototype.subscribe = async ({ applicationServerKey }) => {
  const key = applicationServerKey.toBase64({ alphabet: "base64url", omitPadding: true });
  const { endpoint, ...keys } = await subscribeAtStandIn(key);
  return { toJSON: () => ({ endpoint, keys }) };
};
"""
SHOWN = """async () => (await (await navigator.serviceWorker.ready).getNotifications())
  .map(({ title, body, data }) => [title, body, data.url])"""
STORED = """async () => {
  const stores = await Promise.all((await caches.keys()).map((name) => caches.open(name)));
  return (await Promise.all(stores.map((each) => each.keys()))).flat().map(({ url }) => url);
}"""


def join(page, code):
    page.goto(f"/g/{code}/")
    page.fill("[name=name]", "Flo")
    with page.expect_navigation():
        page.press("[name=name]", "Enter")


@pytest.mark.slow
def test_a_pushed_message_is_shown_and_the_app_outlasts_its_signal(make_server, whole_devices):
    server = make_server(env={"BATTLESHIP_PRIVATE_DESTINATIONS": "1"}).start()
    game = Game.announce(server, server.admin(), "salvo")
    # Only loopback counts as secure without https.
    page = whole_devices.phone(server, base_url=server.url, permissions=["notifications"])
    with PushService(server.now) as service:
        page.expose_function("subscribeAtStandIn", lambda key: service.subscribe("Flo", key))
        page.add_init_script(SUBSCRIBE_LOCALLY)
        join(page, game.code)
        assert page.context.service_workers == []
        page.get_by_role("button", name="Turn on notifications").click()
        expect(page.get_by_role("button", name="Turn off notifications")).to_be_focused()
        assert [*axe_faults(page), *overflow_faults(page)] == []
        game.act("lock")
        game.play("Ada", "orders", shots="A1")
        game.act("resolve")
        (message,) = wait_until(lambda: service.shown, "the push")

    tools, registrations = page.context.new_cdp_session(page), []
    tools.on(
        "ServiceWorker.workerRegistrationUpdated",
        lambda event: registrations.extend(event["registrations"]),
    )
    tools.send("ServiceWorker.enable")
    wait_until(lambda: page.wait_for_timeout(10) or registrations, "the service worker")
    target = {"origin": server.url, "registrationId": registrations[0]["registrationId"]}
    tools.send("ServiceWorker.deliverPushMessage", {**target, "data": json.dumps(message)})
    board = f"/g/{game.code}/board/"
    assert wait_until(lambda: page.evaluate(SHOWN), "the notification") == [
        ["Friday salvo", "Round 1 is published. See what it did.", board]
    ]

    page.goto("/my-games/")
    page.get_by_role("button", name="Turn off notifications").click()
    expect(page.get_by_role("button", name="Turn on notifications")).to_be_visible()
    page.goto(board)
    assert [url.split("/")[3] for url in page.evaluate(STORED)] == 4 * ["static"]
    server.stop()
    page.reload()
    expect(page.get_by_role("heading", name="No signal")).to_be_visible()
    server.start()
    expect(page.get_by_role("heading", name="Flo", exact=True)).to_be_visible()


@pytest.mark.slow
def test_where_push_cannot_work_the_page_says_what_to_do(shared_server, devices):
    game = Game.announce(shared_server, shared_server.admin(), "salvo", [])
    on_wifi = devices.phone(shared_server)
    join(on_wifi, game.code)
    on_wifi.get_by_text("Get a reminder").click()
    expect(on_wifi.get_by_text("does not start with https")).to_be_visible()
    expect(on_wifi.locator("[data-push]").get_by_text("Save the calendar file")).to_be_visible()

    iphone = devices.phone(shared_server, base_url=shared_server.url)
    iphone.add_init_script("delete window.PushManager; navigator.standalone = false;")
    join(iphone, Game.announce(shared_server, game.host, "salvo", []).code)
    iphone.get_by_text("Get a reminder").click()
    expect(iphone.get_by_text("Add to Home Screen")).to_be_visible()
    expect(iphone.get_by_role("button", name="Turn on notifications")).to_be_hidden()
