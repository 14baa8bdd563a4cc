"""The announcement and the board, left open while seats and registration change."""

from datetime import timedelta

from playwright.sync_api import expect

from tests.support.browser import sign_in


def new_game(admin, **fields):
    return admin.post("/organize/new/", {"title": "Net", "mode": "radio", **fields}).path.split(
        "/"
    )[2]


def test_a_half_typed_name_survives_joins_until_the_game_is_full(devices, shared_server):
    code = new_game(shared_server.admin(), capacity=2)
    phone = devices.phone(shared_server)
    phone.goto(f"/g/{code}/")
    phone.fill("[name=name]", "Ad")

    shared_server.client().post(f"/g/{code}/join/", {"name": "Ben"})
    expect(phone.locator("#terms")).to_contain_text("1 of 2")
    expect(phone.locator("[name=name]")).to_have_value("Ad")

    shared_server.client().post(f"/g/{code}/join/", {"name": "Cy"})
    expect(phone.locator("#joining")).to_have_text("The roster is full: it holds 2 players.")


def test_the_form_goes_at_the_deadline(devices, shared_server):
    admin, phone = shared_server.admin(), devices.phone(shared_server)
    deadline = shared_server.now() + timedelta(seconds=4)
    code = new_game(admin, registration_deadline=f"{deadline:%Y-%m-%dT%H:%M:%S}")
    phone.goto(f"/g/{code}/")
    expect(phone.locator("#joining")).to_contain_text("its deadline has passed")
    expect(phone.locator("[name=name]")).to_have_count(0)


def test_a_second_device_hears_of_a_rename_and_signs_out_the_first(devices, shared_server):
    code = new_game(shared_server.admin())
    old, new = devices.phone(shared_server), devices.phone(shared_server)
    old.goto(f"/g/{code}/")
    old.fill("[name=name]", "Ada")
    old.press("[name=name]", "Enter")
    new.goto(f"/g/{code}/rejoin/")
    new.fill("[name=rejoin_code]", old.locator("[data-rejoin-code]").text_content())
    new.press("[name=rejoin_code]", "Enter")
    expect(old.locator("[data-devices]")).to_have_text("2 devices hold your seat.")

    old.goto(f"/g/{code}/rename/")
    old.fill("[name=name]", "Adele")
    old.press("[name=name]", "Enter")
    expect(new.locator("h1")).to_contain_text("Adele")

    new.locator("#other-devices").get_by_text("Sign out my other devices").click()
    new.get_by_role("button", name="Sign out my other devices").click()
    expect(old.locator("#your-seats")).to_contain_text("This device was signed out.")


def test_the_new_session_form_shows_the_chosen_games_fields(devices, shared_server):
    laptop = sign_in(devices.laptop(shared_server))
    laptop.goto("/organize/new/")
    laptop.get_by_text("More settings").click()
    expect(laptop.locator("[data-fields-of=radio]")).to_be_visible()
    laptop.check("[name=mode][value=salvo]")
    expect(laptop.locator("[data-fields-of=radio]")).to_be_hidden()
