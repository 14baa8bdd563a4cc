"""Salvo in Chromium, against the real server."""

import re
from datetime import datetime, timedelta

import pytest
from playwright.sync_api import expect

from benchmarks.rig.games import Game
from tests.support.accessibility import axe_faults, overflow_faults
from tests.support.browser import sign_in
from tests.support.server import wait_until

NAMES = ["Ada", "Bo", "Cy", "Di", "Ed"]


def new_game(admin, players=()):
    dashboard = admin.post("/organize/new/", {"title": "Autumn Salvo", "mode": "salvo"})
    code = dashboard.path.split("/")[2]
    for client, name in players:
        client.post(f"/g/{code}/join/", {"name": name})
    return code


def join(phone, code, name):
    phone.goto(f"/g/{code}/")
    phone.fill("[name=name]", name)
    phone.get_by_role("button", name="Join the game").click()
    expect(phone.get_by_text("You are on the roster")).to_be_visible()
    return phone


def cell(page, name):
    return page.locator(f'[data-cell="{name}"]')


def own_cells(phone):
    expect(phone.locator("[data-ship]").first).to_be_attached()
    return phone.eval_on_selector_all("[data-ship]", "cells => cells.map(c => c.dataset.cell)")


def save(phone, shots=None):
    if shots:
        phone.fill("[name=shots]", " ".join(shots))
    with phone.expect_navigation():
        phone.get_by_role("button", name="Save orders").click()
    expect(phone.locator("#receipt")).to_contain_text("Orders saved")


def publish(desk, next_shots=None):
    desk.get_by_role("link", name="Preview and publish").click()
    if next_shots:
        desk.fill("[name=next_shots]", str(next_shots))
    desk.get_by_role("button", name=re.compile("Publish round")).click()
    expect(desk.locator("#messages")).to_contain_text("is published")


def paste(desk, lines):
    desk.fill(
        "[name=message]", "\n".join(f"{name}: {' '.join(shots)}" for name, shots in lines.items())
    )
    desk.get_by_role("button", name="Check before saving").click()
    desk.get_by_role("button", name="Save these orders").click()
    expect(desk.locator("#messages")).to_contain_text("Orders saved for")


@pytest.mark.slow
def test_five_players_play_to_the_end(shared_server, devices):
    code = new_game(shared_server.admin())
    phones = {name: join(devices.phone(shared_server), code, name) for name in NAMES}
    ada, bo, cy, di, ed = phones.values()
    desk = sign_in(devices.laptop(shared_server))
    desk.goto(f"/organize/{code}/lock/")
    desk.get_by_role("button", name="Lock and start").click()
    ships = {name: own_cells(phone) for name, phone in phones.items()}
    taken = {name for cells in ships.values() for name in cells}
    water = [
        name for name in (f"{r}{c}" for r in "ABCDEFG" for c in range(1, 16)) if name not in taken
    ]

    # Round 1: tapping, a warning, taking a shot back, and changing the order.
    for name in (ships["Ada"][0], water[0], ships["Ed"][0]):
        cell(ada, name).tap()
    expect(ada.locator("#aimed li").first).to_contain_text("Your own ship")
    cell(ada, water[1]).tap()
    expect(ada.locator("#aim-status")).to_contain_text("All 3 are chosen")
    ada.get_by_label(f"Remove {ships['Ada'][0]}", exact=True).click()
    ada.get_by_label(f"Fire {ships['Ed'][0]} earlier").click()
    expect(cell(ada, ships["Ed"][0])).to_have_attribute("data-aim", "1")
    save(ada)
    expect(ada.locator("#receipt")).to_contain_text(f"{ships['Ed'][0]}, {water[0]}.")
    expect(desk.locator("#players")).to_contain_text("Orders in: 1 of 5")

    # A half-typed order survives an update of the page.
    bo.fill("[name=shots]", "J1")
    desk.get_by_role("link", name="Extend").click()
    due = bo.locator(".deadline time").get_attribute("datetime")
    desk.get_by_role("button", name="Add 1 day").click()
    expect(bo.locator(".deadline time")).not_to_have_attribute("datetime", due)
    expect(bo.locator("[name=shots]")).to_have_value("J1")
    expect(bo.locator("[data-countdown]")).to_contain_text(re.compile(r"[23] days"))

    paste(desk, dict.fromkeys(NAMES[1:], water[:1]))
    publish(desk, next_shots=15)
    expect(cell(ed, ships["Ed"][0])).to_have_attribute("data-shot", "hit")
    expect(bo.locator("[name=shots]")).to_have_value("")
    expect(ed.locator("#announcer")).to_contain_text(f"You were hit at {ships['Ed'][0]}.")

    # Round 2: two go out, one of them firing while sinking.
    expect(ada.locator("#now")).to_contain_text("Round 2")
    save(ada, ships["Ed"])
    save(ed, ships["Di"])
    paste(desk, dict.fromkeys(["Bo", "Cy", "Di"], water[:1]))
    publish(desk)
    expect(di.get_by_text("You can watch the rest")).to_be_visible()
    expect(cy.get_by_text("The order matters")).to_be_visible()

    # Round 3, one shot at a time.
    expect(ada.locator("#now")).to_contain_text("Round 3")
    save(ada, ships["Bo"])
    save(cy, water[:1])
    paste(desk, {"Bo": ships["Cy"]})
    publish(desk)
    for page in (desk, ada, di):
        expect(page.locator("#live")).to_contain_text("Ada wins")
    desk.get_by_label("Markdown", exact=True).check()
    expect(desk.locator("#post textarea:visible")).to_have_value(re.compile(r"\*\*Wave 15\*\*"))

    desk.get_by_role("link", name="Close and reveal the ocean").click()
    desk.get_by_role("button", name="Close the session").click()
    di.get_by_role("link", name="Replay the game").click()
    expect(di.locator("[data-ship]")).to_have_count(75)


@pytest.mark.slow
def test_the_largest_ocean_on_a_phone(shared_server, devices):
    admin = shared_server.admin()
    code = new_game(admin, [(shared_server.client(), f"Sailor {n}") for n in range(25)])
    phone = join(
        devices.phone(shared_server, timezone_id="Asia/Tokyo", locale="en-GB"), code, "Ada"
    )
    admin.post(f"/organize/{code}/lock/")
    expect(phone.locator("[data-cell]")).to_have_count(625)
    expect(phone.locator(".deadline time")).to_contain_text("GMT+9")
    assert phone.evaluate("document.documentElement.scrollWidth") == 360

    cell(phone, "W22").tap()
    expect(phone.locator("[name=shots]")).to_have_value("")
    assert cell(phone, "W22").bounding_box()["width"] >= 38
    for label in (
        phone.get_by_role("rowheader", name="W"),
        phone.get_by_role("columnheader", name="22"),
    ):
        expect(label).to_be_in_viewport()
    expect(cell(phone, "W22")).to_be_in_viewport(ratio=0.9)
    cell(phone, "W22").tap()
    phone.keyboard.press("ArrowLeft")
    phone.keyboard.press("Enter")
    expect(phone.locator("[name=shots]")).to_have_value("W22 W21")

    # An update keeps the zoom, the chosen shots and the keyboard's place.
    admin.post(f"/organize/{code}/pause/", {"reason": "Holiday."})
    expect(phone.locator(".deadline")).to_contain_text("paused")
    expect(cell(phone, "W21")).to_be_focused()
    expect(cell(phone, "W21")).to_be_in_viewport(ratio=0.9)
    phone.keyboard.press("ArrowUp")
    phone.keyboard.press("Enter")
    expect(phone.locator("[name=shots]")).to_have_value("W22 W21 V21")

    # In the narrowest frame too, the last row of cells lies on the last row of the drawn sea.
    phone.goto(f"/g/{code}/")
    sea, corner = phone.locator(".grid > svg").bounding_box(), cell(phone, "Y25").bounding_box()
    assert abs(sea["y"] + sea["height"] - corner["y"] - corner["height"]) < 1


def started_game(server, devices):
    admin = server.admin()
    code = new_game(admin, [(server.client(), name) for name in NAMES[1:]])
    phone = join(devices.phone(server), code, "Ada")
    admin.post(f"/organize/{code}/lock/")
    expect(phone.locator("#orders")).to_be_visible()
    return admin, code, phone


@pytest.mark.slow
def test_pencil_marks_shading_and_the_filter_leave_orders_alone(shared_server, devices):
    admin, code, phone = started_game(shared_server, devices)
    for shots in ("A2 B1", "H8"):
        Game(admin, code).enter_orders("\n".join(f"{name}: {shots}" for name in NAMES))
        Game(admin, code).act("resolve")
    expect(phone.locator("#now")).to_contain_text("Round 3")
    expect(phone.locator("#news")).to_be_in_viewport(ratio=1)
    other_tab = phone.context.new_page()
    other_tab.goto(f"/g/{code}/board/")

    phone.get_by_role("button", name="Pencil").click()
    cell(phone, "D4").tap()
    cell(other_tab, "E5").press("p")
    cell(other_tab, "E5").press("p")
    expect(cell(phone, "E5")).to_contain_text("pencilled: ruled out")
    expect(phone.locator("[name=shots]")).to_have_value("")
    phone.reload()
    cell(phone, "D4").tap()
    expect(cell(phone, "D4")).to_contain_text("pencilled: maybe a ship, your shot 1")
    expect(phone.locator(".sea [data-pencil]")).to_have_count(2)

    expect(phone.locator(".sea .no-room")).to_have_count(0)
    phone.get_by_role("checkbox", name="Shade").check()
    phone.get_by_label("Pick out one round").select_option("1")
    shaded = phone.locator("#shade").get_attribute("data-cells").split()
    admin.post(f"/organize/{code}/pause/", {"reason": "Holiday."})
    expect(phone.locator(".deadline")).to_contain_text("paused")
    expect(phone.locator(".sea .no-room")).to_have_count(len(shaded))
    expect(phone.locator(".picked-out")).to_have_text([re.compile("^A2"), re.compile("^B1")])
    assert [*axe_faults(phone), *overflow_faults(phone)] == []

    phone.once("dialog", lambda dialog: dialog.accept())
    phone.get_by_role("button", name="Pencil").click()
    phone.get_by_role("button", name="Erase all").click()
    expect(other_tab.locator(".sea [data-pencil]")).to_have_count(0)


def test_the_board_never_claims_orders_that_are_not_saved(shared_server, devices):
    admin, code, phone = started_game(shared_server, devices)
    status, receipt = phone.locator("#aim-status"), phone.locator("#receipt")

    # Shots that are picked with no signal outlast the save, and go out when the signal is back.
    phone.context.set_offline(True)
    cell(phone, "D4").tap()
    phone.get_by_role("button", name="Save orders").click()
    expect(status).to_contain_text("Not saved yet: no connection")
    expect(phone.locator("[name=shots]")).to_have_value("D4")
    phone.context.set_offline(False)
    expect(receipt).to_contain_text("Orders saved: D4.")

    cell(phone, "D4").tap()
    expect(status).to_contain_text("No shots chosen. D4 still count")
    phone.fill("[name=shots]", "Next to C4, so B4")
    phone.reload()
    phone.get_by_role("button", name="Save orders").click()
    phone.get_by_role("checkbox", name="B4").check()
    phone.get_by_role("button", name="Save these orders").click()
    expect(receipt).to_contain_text("Orders saved: B4.")

    Game(admin, code).enter_orders("Ada: E5")
    expect(receipt).to_contain_text("Orders saved: E5.")
    admin.submit(f"/organize/{code}/orders/5/withdraw/")
    expect(receipt).to_contain_text("Orders saved: B4.")


def test_a_save_that_meets_a_502_outlasts_a_reload_or_says_that_it_was_lost(shared_server, devices):
    admin, code, phone = started_game(shared_server, devices)

    def save_into_a_502(shots):
        phone.route("**/orders/", lambda route: route.fulfill(status=502))
        phone.fill("[name=shots]", shots)
        phone.get_by_role("button", name="Save orders").click()
        expect(phone.locator("#aim-status")).to_contain_text("This page keeps trying")
        phone.goto("/rules/")
        phone.unroute("**/orders/")

    save_into_a_502("D4")
    phone.goto(f"/g/{code}/board/")
    expect(phone.locator("#receipt")).to_contain_text("Orders saved: D4.")
    expect(phone.locator("#unsent")).to_be_hidden()

    save_into_a_502("E5")
    Game(admin, code).act("resolve")
    phone.goto(f"/g/{code}/board/")
    expect(phone.locator("#unsent")).to_contain_text("never confirmed your save of E5 for round 1")
    expect(phone.locator(".now")).to_contain_text("No orders yet")


@pytest.mark.slow
def test_the_form_goes_when_the_deadline_passes(server, devices):
    _admin, _code, phone = started_game(server, devices)
    due = datetime.fromisoformat(phone.locator(".deadline time").get_attribute("datetime"))
    server.move_clock(due - timedelta(seconds=3))
    phone.reload()
    expect(phone.locator("#orders")).to_have_count(0)
    expect(phone.locator(".now")).to_contain_text("The moderator can still enter")


@pytest.mark.slow
def test_the_choosers_which_no_link_leads_to_are_accessible(shared_server, devices):
    _admin, code, phone = started_game(shared_server, devices)
    message = f"Next to C4, so delta four, not Z9 {'w' * 60}"
    phone.set_viewport_size({"width": 320, "height": 640})
    phone.fill("[name=shots]", message)
    phone.get_by_role("button", name="Save orders").click()
    desk = sign_in(devices.laptop(shared_server))
    desk.set_viewport_size({"width": 320, "height": 640})
    desk.goto(f"/organize/{code}/orders/")
    desk.fill("[name=message]", f"Round 1\nAda: D4\nBo: {message}\nBob: A1")
    desk.get_by_role("button", name="Check before saving").click()
    for page in (phone, desk):
        expect(page.get_by_role("checkbox", name="C4")).to_be_visible()
        assert [*axe_faults(page), *overflow_faults(page)] == []


@pytest.mark.slow
def test_the_server_resolves_a_round_with_no_page_open(make_server, database_url):
    server = make_server(database_url=database_url, arguments=["--workers", "2"]).start()
    code = server.python(
        "from django.utils import timezone\n"
        "from accounts.models import User\n"
        "from sessions_app.domain import creation, roster\n"
        "host = User.objects.get()\n"
        "options = {'resolves': 'deadline'}\n"
        "game = creation.create_session(host, mode='salvo', title='T', options=options)\n"
        "roster.add_players(game, host, list('abcde'))\n"
        "roster.lock(game, host)\n"
        "game.rounds.update(deadline=timezone.now())\n"
        "print(game.code)"
    )
    wait_until(lambda: "round 1 was resolved" in server.log, "the clock")
    assert server.run("tick").returncode == 0
    assert server.log.count("was resolved") == 1
    rounds = server.client().get(f"/g/{code}/record.json").json()["rounds"]
    assert [(each["number"], each["by"]) for each in rounds] == [(1, None)]
