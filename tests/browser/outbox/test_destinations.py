"""A moderator sets a forum up from a phone, while the real server does the sending."""

import pytest
from playwright.sync_api import expect

from tests.outbox.stand_ins.discourse import Discourse
from tests.outbox.stand_ins.server import Reply
from tests.support.accessibility import axe_faults, overflow_faults
from tests.support.browser import sign_in

NAMES = ["Ada", "Bo", "Cy", "Di", "Ed"]


@pytest.mark.slow
def test_open_pages_follow_deliveries_and_a_stop(make_server, devices):
    server = make_server(env={"BATTLESHIP_PRIVATE_DESTINATIONS": "1"}).start()
    moderator, faults = server.admin(), []
    moderator.post("/organize/new/", {"title": "Autumn Salvo", "mode": "salvo", "code": "FORUM"})
    for name in NAMES:
        server.client().post("/g/FORUM/join/", {"name": name})
    moderator.post("/organize/FORUM/lock/")
    page = sign_in(devices.phone(server))

    def press(name, role="button"):
        page.get_by_role(role, name=name).first.click()

    def look():
        faults.extend([*axe_faults(page), *overflow_faults(page)])

    with Discourse(users=NAMES[:4]) as forum:
        page.goto("/organize/FORUM/destinations/")
        page.get_by_text("A topic on a Discourse forum").click()
        for name in ("url", "api_key", "api_username"):
            page.fill(f"#discourse-{name}", forum.fields[name])
        press("Add the destination")
        press("Send a test message")
        expect(page.locator("#deliveries .tag")).to_have_text(["Sent", "Sent"])

        press("Send players their ships", "link")
        look()
        for name in NAMES:
            page.get_by_role("checkbox", name=name).check()
        press("Preview the messages")
        expect(page.get_by_text("The ships of Ed go to @Ed")).to_be_visible()
        look()
        press("Send 5 private messages")
        expect(page.get_by_role("link", name="Check the name and send it again")).to_be_visible()
        look()
        press("Skip it")

        page.goto("/organize/FORUM/")
        expect(page.locator("#alerts .notice")).to_have_count(0)
        forum.is_closed = True
        moderator.post("/organize/FORUM/notice/", {"text": "Good luck."})
        expect(page.locator("#alerts")).to_contain_text("The topic has been closed")
        press("See to it", "link")
        forum.is_closed = False
        forum.forget()
        press("Try again now")
        expect(page.locator("#deliveries .tag").first).to_have_text("Sent")
        assert "Good luck." in forum.texts[0]

        forum.interruptions.append(Reply(200, {"action": "enqueued"}))
        moderator.post("/organize/FORUM/notice/", {"text": "Last orders."})
        expect(page.locator("#deliveries .tag").first).to_have_text("Awaits approval")
        look()
        press("It has been approved")
        expect(page.locator("#deliveries .tag").first).to_have_text("Sent")
    assert faults == []
