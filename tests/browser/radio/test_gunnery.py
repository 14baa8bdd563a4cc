"""A player's board in a game in which players fire."""

import pytest
from playwright.sync_api import expect

from benchmarks.rig.games import Game
from tests.support.accessibility import axe_faults
from tests.support.night import ALL_CELLS, Phone
from tests.support.server import wait_until


def fired_game(devices, server, players=3, **options):
    names = [*(f"Rival {number:02}" for number in range(1, players)), "Ada"]
    game = Game.announce(server, server.admin(), "radio", names, lives=5, fire=1)
    ada = Phone.of_player(devices, server, game, "Ada", **options)
    game.act("lock")
    if options.get("java_script_enabled") is False:
        ada.page.reload()
    expect(ada.page.locator("#aim[data-column]")).to_be_visible()
    return game, ada


def aim_on_the_server(game):
    board = game.players["Ada"].get(f"/g/{game.code}/board/").text
    return board.partition('<form id="aim"')[2].partition('data-aim="')[2].partition('"')[0]


def line_of(phone):
    return phone.page.locator("#aim-words")


def test_one_tap_aims_and_the_shot_is_the_gunners_moment(devices, shared_server):
    game, ada = fired_game(devices, shared_server, players=6)
    target = min(set(game.fleet_of("Rival 01")) - set(ada.fleet))
    ada.sees("Take aim!")
    ada.sees("A lot picks who fires")
    place = ada.cell("J10").bounding_box()

    ada.cell(target).tap()
    ada.cell(target).tap()
    expect(line_of(ada)).to_have_text(f"Aim saved: {target}")
    expect(ada.page.locator("#how-to-fire")).to_be_hidden()
    requests = []
    ada.page.on("request", lambda request: "/live/" in request.url or requests.append(request.url))
    game.act("call", draw=1)

    hit = game.state()["game"]["fire"]["hit"][0]
    expect(line_of(ada)).to_have_text(f"Your shot! +{100 * hit} · Aim again")
    expect(ada.cell(target)).to_have_attribute("data-text", str(hit))
    assert (requests, ada.cell("J10").bounding_box()) == ([], place)
    for selector in ("#result", '[data-cell="J10"]', "#aim-line", "#rivals li:first-child"):
        expect(ada.page.locator(selector)).to_be_in_viewport(ratio=1)
    ada.cell(target).tap()
    expect(line_of(ada)).to_have_text(f"{target} has been called. Pick another.")

    game.act("undo")
    expect(ada.page.locator("#aim [data-score]")).to_have_text("0")
    game.act("call", draw=1)
    expect(ada.page.locator("#aim [data-score]")).to_have_text(str(100 * hit))


def test_only_a_button_confirms_an_aim_at_ones_own_ship(devices, shared_server):
    game, ada = fired_game(devices, shared_server)
    own = ada.fleet[0]
    ada.cell(own).focus()
    ada.page.keyboard.press("Enter")
    ada.page.keyboard.press("Enter")
    expect(line_of(ada)).to_have_text(f"{own} is your own ship!")
    assert aim_on_the_server(game) == ""

    ada.page.get_by_role("button", name="Aim there").tap()
    expect(ada.cell(own)).to_contain_text("your aim")
    assert aim_on_the_server(game) == own
    ada.page.get_by_role("button", name="Drop").tap()
    expect(line_of(ada)).to_contain_text("No aim yet")
    assert aim_on_the_server(game) == ""


def test_a_lost_aim_is_sent_again_and_a_late_one_changes_nothing(devices, shared_server):
    game, ada = fired_game(devices, shared_server)
    late, newer = ada.water[:2]
    delayed = []

    def delay_one_and_lose_one(route):
        delayed.append(route)
        if len(delayed) == 2:
            route.abort()
        elif len(delayed) > 2:
            route.continue_()

    ada.page.route("**/aim/", delay_one_and_lose_one)
    ada.cell(late).tap()
    expect(ada.cell(late)).to_have_attribute("data-aim", "unsaved")
    ada.cell(newer).tap()
    expect(line_of(ada)).to_have_text(f"Aim saved: {newer}")
    answer = game.players["Ada"].post(
        f"/g/{game.code}/aim/", delayed[0].request.post_data_json, follow=False
    )

    assert (answer.status, len(delayed), aim_on_the_server(game)) == (302, 3, newer)
    assert ada.cells("[data-cell][data-aim]") == [newer]


def test_an_aim_is_saved_on_a_line_that_is_slower_than_its_first_try(devices, shared_server):
    _game, ada = fired_game(devices, shared_server)
    clock, held = ada.page.clock, []
    clock.install(time=0)
    clock.pause_at(3600)
    ada.page.route("**/aim/", lambda route: held.append(route))
    ada.cell(cell := ada.water[0]).dispatch_event("click")
    wait_until(lambda: ada.page.evaluate("0") or len(held) == 1, "the first try")
    clock.run_for(4000)
    expect(line_of(ada)).to_contain_text("Not saved yet")
    clock.run_for(1000)
    wait_until(lambda: ada.page.evaluate("0") or len(held) == 2, "the second try")

    clock.run_for(6000)
    held[1].continue_()

    expect(line_of(ada)).to_have_text(f"Aim saved: {cell}")


def test_a_player_who_is_out_fires_on_and_sees_the_best_score(devices, shared_server):
    game, ada = fired_game(devices, shared_server, players=10)
    fleets = game.fleets()
    # The cells that she shares with the fewest come first, so that the game outlasts her.
    *cells, spare = sorted(ada.fleet, key=lambda cell: sum(cell in f for f in fleets.values()))
    ada.cell(spare).tap()
    expect(line_of(ada)).to_contain_text("is your own ship!")
    for cell in [min(set(fleets["Rival 02"]) - set(fleets["Ada"])), *cells[:5]]:
        game.play("Rival 01", "aim", cell=cell, own_ship=1)
        game.act("call", draw=1)

    expect(line_of(ada)).to_have_text("You can still fire. Pick a cell!")
    score = game.state()["game"]["fire"]["topScore"]
    expect(ada.page.locator("#best-score")).to_have_text(f"The best score is {score:,}.")

    game.play_out()
    expect(ada.page.locator(".ending").get_by_text("top gunner is Rival 01")).to_be_in_viewport()
    expect(ada.page.locator("#result")).to_be_empty()
    ada.page.get_by_role("button", name="Share as a picture").tap()
    expect(ada.page.locator("#picture img")).to_be_in_viewport(ratio=1)


def test_a_phone_that_missed_its_own_shot_catches_up_on_the_score(devices, shared_server):
    game, ada = fired_game(devices, shared_server)
    ada.cell(min(set(game.fleet_of("Rival 01")) - set(ada.fleet))).tap()
    expect(line_of(ada)).to_contain_text("Aim saved")
    ada.page.context.set_offline(True)
    ada.sees("Offline since")
    for _ in range(2):
        game.act("call", draw=1)
    ada.page.context.set_offline(False)

    ada.has_call(2)
    score = game.state()["game"]["fire"]["topScore"]
    expect(ada.page.locator("#aim [data-score]")).to_have_text(str(score))


def test_any_rival_can_be_hunted_and_the_hunt_follows_the_calls(devices, shared_server):
    game, ada = fired_game(devices, shared_server, players=10)
    first, second = game.fleet_of("Rival 09")[:2]

    def fire_at(cell):
        game.play("Rival 01", "aim", cell=cell, own_ship=1)
        game.act("call", draw=1)

    fire_at(first)
    fire_at(next(cell for cell in ALL_CELLS if cell not in game.fleet_of("Rival 09")))
    ada.page.get_by_text("10 of 10 afloat").first.tap()
    ada.page.locator("#all-afloat").get_by_role("link", name="Rival 09").tap()
    expect(ada.cell(first)).to_contain_text("hit Rival 09")
    fire_at(second)

    expect(ada.cell(second)).to_contain_text("hit Rival 09")
    assert ada.cells("[data-struck]") == sorted([first, second], key=ALL_CELLS.index)
    expect(ada.page.locator("#flash")).to_have_count(0)
    assert list(axe_faults(ada.page)) == []
    ada.page.get_by_role("button", name="Rival 09", pressed=True).tap()
    assert ada.cells("[data-struck]") == []


@pytest.mark.slow
def test_a_player_aims_without_javascript(devices, shared_server):
    game, ada = fired_game(devices, shared_server, java_script_enabled=False)
    cell = next(cell for cell in ALL_CELLS if cell not in game.fleet_of("Ada"))
    ada.page.get_by_label("Cell to aim at").fill(cell.lower())
    ada.page.get_by_role("button", name="Aim", exact=True).tap()
    expect(ada.cell(cell)).to_have_attribute("data-aim", "saved")
    ada.page.get_by_role("link", name="Who is left").tap()
    ada.page.get_by_role("link", name="Rival 01").tap()
    ada.sees("No call has hit Rival 01 yet.")
