"""Whole games, in Chromium, on plain http under a host name that is not localhost."""

import pytest
from playwright.sync_api import expect

from benchmarks.rig.games import Game
from tests.support.night import ALL_CELLS, Organizer, Phone, night


def test_a_game_with_claims_an_undo_and_a_different_ending(devices, shared_server):
    organizer = Organizer.of_new_session(devices, shared_server, eligibility="Members")
    ada, ben, cy = (
        Phone.joining(devices, shared_server, organizer.code, name) for name in ("Ada", "Ben", "Cy")
    )
    organizer.lock()
    desk, game = organizer.page, Game(shared_server.admin(), organizer.code)
    assert not desk.evaluate("isSecureContext")

    def sink(phone):
        """A co-host makes all but the last two calls."""
        called = organizer.called
        cells = [cell for cell in phone.fleet if cell not in called]
        move = organizer.move + len(cells[:-2])
        for cell in cells[:-2]:
            game.act("call", coordinate=cell)
        organizer.wait_for_move(move)
        organizer.call_all(cells[-2:])

    organizer.call(ada.fleet[0])
    expect(ada.page.locator("#result")).to_have_text("HIT")
    ada.cell(ada.water[0]).tap()
    ada.sees(f"{ada.water[0]}: MISS")

    desk.get_by_text("Check a claim").click()
    desk.get_by_label("Fleet Seed, name or both").fill(ada.seed)
    desk.keyboard.press("Enter")
    expect(desk.locator("#finding")).to_contain_text("still afloat")

    sink(ada)
    ada.sees("This is Ada, Fleet Seed")
    ada.page.get_by_role("button", name="I’m sunk").tap()
    ada.sees("Claim sent")
    desk.get_by_role("button", name=f"Verify Ada {ada.seed}: says sunk").click()
    ada.sees("The organizer has verified it")

    sink(ben)
    cy.sees("You win!")
    ben.sees("Cy wins")
    expect(desk.locator("#words")).to_contain_text("Cy wins")

    final_call = organizer.called[-1]
    organizer.undo()
    expect(desk.locator("#words")).to_contain_text("Ben is afloat again")
    ben.sees("is withdrawn")
    expect(ben.page.locator("#sunk")).to_be_hidden()
    expect(cy.page.locator("#won")).to_be_hidden()

    if final_call in cy.fleet:  # Then Cy cannot be sunk without Ben.
        while organizer.called[-1] in cy.fleet:
            organizer.undo()
        organizer.undo()
    sink(cy)
    ben.sees("You win!")
    record = shared_server.client().get(f"/g/{organizer.code}/record.json").json()
    assert record["outcome"]["winner"] == "Ben"
    assert record["calls"] == organizer.called


@pytest.mark.slow
def test_a_playoff_takes_its_players_to_new_fleets(devices, shared_server):
    shared = set()
    while not shared:
        organizer, ada, ben, _ = night(devices, shared_server, ("Ada", "Ben", "Cy"))
        shared = set(ada.fleet) & set(ben.fleet)
    organizer.page.get_by_role("link", name="Players").click()
    organizer.page.get_by_role("row", name="Cy").get_by_role("link", name="Disqualify").click()
    organizer.page.get_by_label("Reason").fill("Two fleets.")
    organizer.page.get_by_role("button", name="Disqualify Cy").click()
    organizer.page.goto(f"/organize/{organizer.code}/")
    ada.sees("Cy was disqualified.")
    first_code, old_fleet = organizer.code, ada.fleet
    host, last = shared_server.admin(), min(shared)
    for cell in {*ada.fleet, *ben.fleet} - {last}:
        host.post(f"/organize/{first_code}/call/", {"coordinate": cell})
    expect(organizer.page.locator("#fleets").get_by_text("1 ship afloat")).to_have_count(2)
    organizer.call(last)
    ada.sees("there is no winner")

    organizer.page.get_by_role("link", name="Start the playoff").click()
    expect(organizer.page.get_by_role("heading", name="Start the playoff?")).to_be_visible()
    organizer.page.get_by_role("button", name="Start the playoff").click()
    organizer.wait_for_move(0)

    assert organizer.code != first_code
    expect(organizer.page.locator("#words")).to_contain_text(
        "This is the playoff, among Ada and Ben"
    )
    for phone in (ada, ben):
        phone.page.wait_for_url(f"**/g/{organizer.code}/board/")
        phone.sees("Listen for the first call")
    assert ada.fleet != old_fleet

    organizer.act("Restart", "Restart", reason="Static")
    expect(organizer.page.get_by_role("heading", name="2 players")).to_be_visible()
    for phone in (ada, ben):
        phone.page.wait_for_url(f"**/g/{organizer.code}/board/")
        phone.sees("The playoff was restarted. Static")
    host.post(f"/organize/{organizer.code}/lock/")
    organizer.wait_for_move(0)
    organizer.page.click("#next-call")
    organizer.wait_for_move(1)
    playoff = Game(host, organizer.code)
    while not playoff.state()["outcome"]:
        playoff.act("call", draw=1)
    outcome = playoff.record()["outcome"]
    winner, runner_up = (ada, ben) if outcome["winner"] == "Ada" else (ben, ada)
    winner.sees("You win!")
    runner_up.sees("2nd of 3")

    runner_up.page.goto(f"/g/{first_code}/board/?stay")
    runner_up.sees("2nd of 3")
    host.submit(f"/organize/{organizer.code}/cancel/", {"reason": "Interference"})
    for phone in (winner, runner_up):
        phone.sees("It’s a tie for first place.")


@pytest.mark.slow
def test_a_rehearsal_runs_from_the_keyboard(devices, shared_server):
    organizer = Organizer(devices.laptop(shared_server, user=shared_server.admin()))
    desk = organizer.page
    desk.goto("/organize/")
    desk.get_by_role("link", name="Set up a practice").click()
    desk.get_by_role("button", name="Create the practice").click()
    desk.get_by_role("button", name="Lock and start").click()

    recommended = desk.text_content(".advice b")
    organizer.take_advice()
    desk.keyboard.press("*")
    organizer.confirm()
    typed = next(cell for cell in ALL_CELLS if cell not in organizer.called)
    desk.keyboard.type(f"{typed}\n")
    organizer.confirm()

    assert organizer.called[::2] == [recommended, typed]
    sources = desk.locator("#recent tbody td:first-of-type")
    expect(sources).to_have_text(["chosen", "drawn at random", "recommended"])
    desk.get_by_label("Heat map").check()
    expect(desk.locator("[data-heat]:not(.advice)").first).to_be_visible()
    desk.get_by_text("Latest calls and recap").click()
    desk.get_by_label("Recap from").fill("3")
    desk.keyboard.press("Enter")
    expect(desk.locator("#ready")).to_contain_text("Recap from call 3.")
    desk.get_by_label("Find a fleet").fill("fulm")
    expect(desk.locator("#fleets tbody tr")).to_have_count(1)


def test_a_slip_of_the_finger_is_not_a_call(devices, shared_server):
    organizer, _ = night(devices, shared_server, ("Ada",))
    desk = organizer.page

    desk.click('[data-cell="E4"]')
    expect(desk.locator("#ready")).to_contain_text("Call 1: Echo Four")
    desk.keyboard.press("Escape")
    desk.keyboard.type("K11\n")

    expect(desk.locator("#ready [role=alert]")).to_be_visible()
    expect(desk.locator("#coordinate")).to_have_value("K11")
    assert shared_server.client().get(f"/g/{organizer.code}/record.json").json()["calls"] == []


@pytest.mark.slow
def test_a_game_can_be_played_without_scripts(devices, shared_server):
    organizer, ada = night(devices, shared_server, ("Ada",))
    desk = devices.laptop(shared_server, java_script_enabled=False)
    desk.context.add_cookies(organizer.page.context.cookies() + ada.page.context.cookies())
    desk.goto(organizer.page.url)

    desk.fill("#coordinate", ada.fleet[0])
    desk.get_by_role("button", name="Preview").click()
    desk.get_by_role("button", name=f"Call {ada.fleet[0]}").click()
    expect(desk.locator("#words")).to_contain_text("Call 1:")
    desk.goto(ada.page.url)

    expect(desk.locator("#result")).to_have_text("HIT")
    expect(desk.locator("[data-shot=hit]")).to_have_count(1)
