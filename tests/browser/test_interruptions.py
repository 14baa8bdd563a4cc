"""What goes wrong on a real night."""

import pytest
from playwright.sync_api import expect

from tests.support.browser import sign_in
from tests.support.night import Organizer, Phone, night


def test_a_half_typed_call_survives_an_update(devices, shared_server):
    organizer, _, _ = night(devices, shared_server)
    organizer.page.keyboard.type("J1")

    cohost, dashboard = shared_server.admin(), f"/organize/{organizer.code}/"
    cohost.post(f"{dashboard}pause/", {"reason": "Static."})
    expect(organizer.page.locator("#next-step")).to_contain_text("Resume calls")
    cohost.post(f"{dashboard}resume/", {})
    cohost.post(f"{dashboard}call/", {"coordinate": "B2"})
    organizer.wait_for_move(1)
    organizer.page.keyboard.type("0\n")
    organizer.confirm()

    assert organizer.called == ["B2", "J10"]


@pytest.mark.slow
def test_a_co_host_takes_over(devices, shared_server):
    shared_server.python(
        "from accounts.models import User;"
        "User.objects.create_user('relief', password='second watch', display_name='Relief')"
    )
    organizer, ada, _ = night(devices, shared_server)
    code = organizer.code
    organizer.call("A1")
    organizer.follow("Co-hosts")
    organizer.page.get_by_label("Host", exact=True).select_option(label="Relief (relief)")
    organizer.page.get_by_role("button", name="Add as co-host").click()
    expect(organizer.page.get_by_role("link", name="Remove Relief")).to_be_visible()
    organizer.page.close()

    relief = Organizer(sign_in(devices.laptop(shared_server), "relief", "second watch"))
    relief.page.get_by_role("link", name="Friday net").click()
    relief.page.wait_for_selector(".advice")
    relief.call("B2")

    ada.has_call(2)
    moves = shared_server.client().get(f"/g/{code}/record.json").json()["moves"]
    assert [move["by"] == "Relief" for move in moves] == [False, True]


@pytest.mark.slow
def test_a_stale_preview_makes_no_call(devices, shared_server):
    organizer, _, _ = night(devices, shared_server)
    # An update would take the preview away before it could be confirmed.
    organizer.page.route("**/organize/*/live/**", lambda route: route.abort())
    organizer.page.reload()
    organizer.page.wait_for_selector("#coordinate:focus")
    organizer.page.keyboard.type("C3\n")
    organizer.page.wait_for_selector("#ready button:focus")
    shared_server.admin().post(f"/organize/{organizer.code}/call/", {"coordinate": "B2"})

    organizer.page.keyboard.press("Enter")

    expect(organizer.page.locator("#ready")).to_contain_text("C3 was not called, because B2")
    assert organizer.called == ["B2"]


@pytest.mark.slow
def test_stopping_and_disqualifying_reach_the_phones(devices, shared_server):
    organizer, ada, ben, _ = night(devices, shared_server, ("Ada", "Ben", "Cy"))
    organizer.act("Stop calls", "Stop calls", reason="Priority traffic.")
    ada.sees("Priority traffic.")
    organizer.act("Resume calls", "Resume calls")
    expect(ada.page.locator("#live")).not_to_contain_text("stopped")

    organizer.page.get_by_role("link", name="Players").click()
    organizer.page.get_by_role("row", name="Ben").get_by_role("link", name="Disqualify").click()
    organizer.page.get_by_label("Reason").fill("Two fleets.")
    organizer.page.get_by_role("button", name="Disqualify Ben").click()

    ben.sees("Two fleets.")
    ada.sees("2 of 3 afloat")
    assert "Two fleets." not in ada.page.content()


@pytest.mark.slow
def test_a_restart_carries_every_phone_to_its_new_fleet(devices, shared_server):
    organizer, *phones = night(devices, shared_server, ("Ada", "Ben", "Cy"))
    hall = devices.laptop(shared_server)
    hall.goto(f"/g/{organizer.code.lower()}/display/")
    phones[0].page.goto(f"/g/{organizer.code}/")
    phones[0].page.get_by_role("link", name="Open the board").tap()
    organizer.call("E4")
    expect(hall.locator(".last-call")).to_contain_text("Echo Four")
    before = [(phone.seed, phone.fleet) for phone in phones]

    organizer.act("Restart", "Restart", reason="The repeater failed.")
    expect(organizer.page.get_by_role("heading", name="3 players")).to_be_visible()

    hall.wait_for_url(f"**/g/{organizer.code}/display/")
    for phone, (seed, fleet) in zip(phones, before, strict=True):
        phone.page.wait_for_url(f"**/g/{organizer.code}/board/")
        assert phone.seed == seed
        assert len(phone.fleet) == 17
        assert phone.fleet != fleet
    expect(organizer.page.locator("#roster")).not_to_contain_text("not opened")


def test_a_seat_is_recovered_by_rejoin_code(devices, shared_server):
    organizer, ada = night(devices, shared_server, ("Ada",), locked=False)
    page = devices.phone(shared_server)
    page.goto(f"/g/{organizer.code}/")
    page.get_by_label("Radio name or nickname").fill("ADA ")
    page.get_by_role("button", name="Join the game").tap()

    page.get_by_role("link", name="That’s me").tap()
    page.get_by_label("Rejoin code").fill(ada.rejoin_code.lower())
    page.get_by_role("button", name="Open my board").tap()

    page.wait_for_url("**/board/")
    assert Phone(page).fleet == ada.fleet


@pytest.mark.slow
def test_a_seat_is_recovered_by_pairing_and_the_old_device_is_told(devices, shared_server):
    organizer, ada, _ = night(devices, shared_server, ("Ada", "Ben"))
    code, fleet, old_rejoin_code = organizer.code, ada.fleet, ada.rejoin_code
    page = devices.phone(shared_server)
    page.goto(f"/g/{code}/")
    page.get_by_role("link", name="Get your seat back").tap()
    page.get_by_label("Radio name or nickname").fill("ada")
    page.get_by_role("button", name="Ask for my seat").tap()
    number = page.text_content("[data-pairing-number]")

    organizer.page.get_by_role("link", name="Enter a pairing number").click()
    organizer.page.get_by_label("Pairing number").fill(number)
    organizer.page.get_by_role("button", name="Look it up").click()
    organizer.page.get_by_role("button", name="Move the seat").click()

    page.wait_for_url("**/board/")
    assert Phone(page).fleet == fleet
    assert Phone(page).rejoin_code != old_rejoin_code
    ada.sees("This device was signed out")
    assert "The seat of Ada was moved" in shared_server.client().get(f"/g/{code}/log/").text


@pytest.mark.slow
def test_an_open_board_gets_the_fingerprint_and_the_hall_follows_a_rematch(devices, shared_server):
    organizer, ada = night(devices, shared_server, ("Ada",))
    record = shared_server.client().get(f"/g/{organizer.code}/record.json").json()
    expect(ada.page.locator("#fingerprint")).to_have_text(record["fingerprint"])
    hall = devices.laptop(shared_server)
    hall.goto(f"/g/{organizer.code}/display/")

    organizer.act("Cancel the session", "Cancel the session", reason="No signal.")
    organizer.page.get_by_role("link", name="Rematch").click()
    organizer.page.get_by_role("button", name="rematch").click()
    expect(organizer.page.get_by_role("heading", name="Game code")).to_be_visible()

    hall.wait_for_url(f"**/g/{organizer.code}/display/")
    ada.sees("Go to the rematch")
