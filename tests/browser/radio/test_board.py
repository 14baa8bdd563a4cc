"""The player's board."""

import json
import random

import pytest
from playwright.sync_api import expect

from benchmarks.rig.games import Game
from calls.rules.calls import CELLS
from calls.rules.results import FleetIndex, Results
from fleets.coordinates import parse_coordinate
from fleets.placement import place_fleet
from tests.support.night import Phone, night
from tests.support.server import wait_until


def test_taps_need_no_request_and_marks_survive_a_reload(devices, shared_server):
    _, ada = night(devices, shared_server, ("Ada",))
    ship, water, removed = ada.fleet[0], *ada.water[:2]
    ada.sees("Listen for the first call")
    requests = []
    ada.page.on("request", lambda request: "/live/" in request.url or requests.append(request.url))

    for cell in (ship, water, removed, removed):
        ada.cell(cell).tap()

    assert requests == []
    ada.page.reload()
    expect(ada.cell(ship)).to_have_attribute("data-mark", "hit")
    assert ada.cells("[data-mark=miss]") == [water]
    assert ada.cells("[data-shot]") == []
    ada.page.get_by_role("button", name="Clear marks").tap()
    assert ada.cells("[data-mark]") == []


def test_two_tabs_share_their_marks(devices, shared_server):
    _, ada = night(devices, shared_server, ("Ada",))
    first, second = ada.water[:2]
    tab = ada.page.context.new_page()
    tab.goto(ada.page.url)

    tab.locator(f'[data-cell="{first}"]').tap()
    ada.cell(second).tap()

    expect(tab.locator("[data-mark]")).to_have_count(2)
    ada.page.reload()
    expect(ada.page.locator("[data-mark]")).to_have_count(2)


def test_a_player_may_mark_their_own_board_and_catch_up(devices, shared_server):
    organizer, ada = night(devices, shared_server, ("Ada",))
    ada.page.get_by_text("Help and settings").tap()
    ada.page.get_by_label("mark my own board").check()
    hit, miss = ada.fleet[0], ada.water[0]

    organizer.call_all([miss, hit])
    ada.has_call(2)
    assert ada.cells("[data-shot]") == []
    ada.cell(hit).tap()
    expect(ada.page.locator("#result")).to_have_text("HIT")
    ada.page.get_by_role("button", name="Catch up (1)").tap()

    assert set(ada.cells("[data-shot]")) == {hit, miss}


@pytest.mark.slow
def test_a_phone_offline_through_two_calls_and_an_undo_ends_up_right(devices, shared_server):
    organizer, ada, _ = night(devices, shared_server)
    first, second, tapped = ada.fleet[:3]
    ada.page.evaluate("window.neverReloaded = true")
    ada.page.context.set_offline(True)
    ada.sees("Offline since")

    organizer.call_all([first, second])
    organizer.undo()
    ada.cell(tapped).tap()
    ada.sees(f"{tapped}: HIT")
    ada.page.context.set_offline(False)

    ada.sees(f"call 2, {second}, is withdrawn")
    expect(ada.page.locator("#offline")).to_be_hidden()
    assert ada.cells("[data-shot]") == [first]
    assert ada.page.text_content("[data-check]") == organizer.page.text_content("[data-check]")
    assert ada.page.evaluate("window.neverReloaded")


@pytest.mark.slow
def test_pages_catch_up_after_the_server_restarts(devices, server):
    organizer, ada = night(devices, server, ("Ada",))
    server.kill()
    ada.sees("Offline since")
    organizer.page.keyboard.type("E4\n")
    expect(organizer.page.locator("#messages")).to_contain_text("The server did not answer")

    server.start()
    organizer.call("E4")

    ada.has_call(1)
    expect(organizer.page.locator("#failure")).to_have_count(0)


def test_a_sealed_fleet_arrives_at_the_lock(devices, shared_server):
    organizer, ada = night(devices, shared_server, ("Ada",), locked=False, prize="A mug")
    ada.sees("sealed")
    assert ada.fleet == []

    organizer.lock()

    expect(ada.page.locator("[data-ship]")).to_have_count(17)


@pytest.mark.slow
def test_the_whole_board_fits_a_small_phone_under_a_notice(devices, shared_server):
    organizer, ada = night(devices, shared_server, ("Ada",))
    organizer.call("Juliett ten")
    organizer.call("A1")
    organizer.undo()
    organizer.act("Notice", "Send", text="We move to channel 7 after this call. " * 5)

    ada.sees("We move to channel 7")
    for selector in ("[data-seed]", "#result", '[data-cell="A1"]', '[data-cell="J10"]'):
        expect(ada.page.locator(selector)).to_be_in_viewport(ratio=1)


def test_the_board_works_by_keyboard_and_tells_a_screen_reader_of_calls(devices, shared_server):
    organizer, ada = night(devices, shared_server, ("Ada",))
    ada.cell("A1").focus()
    for key in ("ArrowDown", "ArrowRight", "End", "ArrowLeft", "Enter"):
        ada.page.keyboard.press(key)
    expect(ada.cell("B9")).to_be_focused()
    expect(ada.cell("B9")).to_contain_text("your mark")
    assert ada.cells('[tabindex="0"]') == ["B9"]

    target = ada.fleet[0]
    organizer.call(target)

    ship = ada.cell(target).get_attribute("data-ship")
    expect(ada.page.locator("#announcer")).to_contain_text(f"hit {ship}")
    expect(ada.page.get_by_role("gridcell", name=f"{target}, {ship}, hit")).to_be_visible()


@pytest.mark.slow
def test_sound_speech_and_vibration_follow_their_switches(devices, shared_server):
    organizer, ada = night(devices, shared_server, ("Ada",))
    ada.page.evaluate("""() => {
        window.heard = new Set();
        navigator.vibrate = () => heard.add("vibration");
        speechSynthesis.speak = ({ text }) => heard.add(text.split(".")[0]);
        OscillatorNode.prototype.stop = () => heard.add("sound");
    }""")
    organizer.call("A1")
    ada.has_call(1)
    assert ada.page.evaluate("[...heard]") == []

    ada.page.get_by_text("Help and settings").tap()
    for switch in ("Sound", "Vibration", "Speak the calls"):
        ada.page.get_by_label(switch).check()
    ada.page.evaluate("heard.clear()")
    organizer.call("B2")

    ada.has_call(2)
    assert set(ada.page.evaluate("[...heard]")) == {"sound", "vibration", "Call 2: Bravo Two"}


# As a phone: locking it suspends the sound, and an iPhone may not resume it without a tap.
LOCKABLE = """() => {
    navigator.audioSession = {};
    const { resume } = AudioContext.prototype;
    window.AudioContext = class extends AudioContext {
        constructor() { window.audio = super(); }
    };
    AudioContext.prototype.resume = function () {
        return window.wantsTap && event?.type !== "click" ? Promise.reject() : resume.call(this);
    };
    window.lockAndUnlock = async () => {
        await audio.suspend();
        document.dispatchEvent(new Event("visibilitychange"));
    };
}"""


def test_sound_spares_other_apps_and_comes_back_after_the_phone_was_locked(devices, shared_server):
    _, ada = night(devices, shared_server, ("Ada",))
    page = ada.page

    def wait_for_sound():
        wait_until(lambda: page.evaluate("audio.state") == "running", "the sound")

    page.evaluate(LOCKABLE)
    page.get_by_text("Help and settings").tap()
    page.get_by_label("Sound").check()
    wait_for_sound()
    assert page.evaluate("navigator.audioSession.type") == "transient"

    page.evaluate("lockAndUnlock()")
    wait_for_sound()

    page.evaluate("window.wantsTap = true; lockAndUnlock()")
    page.get_by_role("button", name="Tap to turn the sound back on").tap()
    wait_for_sound()
    expect(page.locator("#needs-tap")).to_be_hidden()


def test_a_short_game_is_followed_on_the_phones_and_the_big_screen(devices, shared_server):
    host = shared_server.admin()
    fields = {"title": "Short", "mode": "radio", "lives": 5}
    game = Game(host, host.post("/organize/new/", fields).path.split("/")[2])
    hall = devices.laptop(shared_server)
    hall.goto(f"/g/{game.code}/display/")
    phones = {
        name: Phone.joining(devices, shared_server, game.code, name) for name in ("Ada", "Bo")
    }
    expect(hall.locator(".names li")).to_have_text(["Bo", "Ada"])
    game.act("lock")
    phones["Ada"].sees("5 lives left")
    expect(hall.locator(".wall i")).to_have_count(10)

    while not (outcome := game.record()["outcome"]):
        game.act("call", draw=1)

    winner, loser = phones.pop(outcome["winner"]), *phones.values()
    winner.sees("You win!")
    loser.sees("2nd of 2")
    expect(hall.locator(".crowning")).to_contain_text(outcome["winner"])
    assert hall.locator(".crowning").bounding_box()["height"] == hall.viewport_size["height"]
    size = "element => parseFloat(getComputedStyle(element).fontSize)"
    place, result = (loser.page.locator(part).evaluate(size) for part in ("#place", "#result"))
    assert place > 2 * result


def test_the_phone_reads_its_fleet_aloud_in_its_players_language(devices, shared_server):
    _, ada = night(devices, shared_server, ("Ada",))
    ada.page.goto(f"{ada.page.url}?lang=es")
    ada.page.evaluate("() => { speechSynthesis.speak = (said) => (window.heard = said); }")

    ada.page.locator("details:has(#fleet-words) > summary").tap()
    ada.page.tap("#speak-fleet")

    language, heard = ada.page.evaluate("[heard.lang, heard.text]")
    assert (language, "portaaviones" in heard.lower()) == ("es", True)
    assert all(parse_coordinate(cell).spoken_in("es") in heard for cell in ada.fleet)


@pytest.mark.slow
def test_ships_stay_on_their_cells_with_big_text(devices, shared_server):
    _, ada = night(devices, shared_server, ("Ada",))
    ada.page.evaluate("""() => {
        for (const label of document.querySelectorAll(".grid b")) {
            Object.assign(label.style, { fontSize: "32px", lineHeight: "48px" });
        }
    }""")

    sea, last = ada.page.locator(".grid > svg").bounding_box(), ada.cell("J10").bounding_box()
    assert ada.cell("A1").bounding_box()["y"] == pytest.approx(sea["y"], abs=1)
    assert last["y"] + last["height"] == pytest.approx(sea["y"] + sea["height"], abs=1)


@pytest.mark.slow
def test_long_names_fit_the_big_screen_under_a_notice(devices, shared_server):
    names = [f"The Wednesday Wireless Women of Wick {number}" for number in range(5)]
    title = "The Borders Amateur Radio Society Midwinter Charity Battleship Night and Raffle"
    game = Game.announce(shared_server, shared_server.admin(), "radio", names, title=title, lives=1)
    game.act("notice", text="The raffle is drawn in the back room after the game. " * 3)
    hall = devices.laptop(shared_server, viewport={"width": 1920, "height": 1080})
    cut_off = """() => [...document.querySelectorAll("#screen [data-fit]")]
        .filter((e) => e.scrollWidth > e.clientWidth || e.scrollHeight > e.clientHeight * 1.1)
        .map((e) => e.textContent)"""

    def check(names):
        hall.goto(f"/g/{game.code}/display/")
        expect(hall.locator(names).last).to_be_in_viewport(ratio=0.99)
        assert hall.evaluate(cut_off) == []

    check(".names li")
    game.act("lock")
    check(".wall bdi")
    game.play_out()
    check(".place-1 bdi")

    hall.locator(".place-1 bdi").first.evaluate("name => { name.textContent = 'W'.repeat(40); }")
    hall.evaluate("dispatchEvent(new Event('resize'))")
    assert hall.evaluate(cut_off) == []


def random_fates(chance):
    """For each fleet of a random game: what its phone is given, and what the server finds."""
    key, ids, lives = chance.randbytes(32), range(1, 6), chance.choice([1, 1, 1, 5, 9, 17])
    calls = chance.sample(list(CELLS), chance.randint(1, 100))
    barred, disqualified = frozenset(chance.sample(ids, 2)), []
    for _ in calls:
        barred ^= {chance.choice(ids)} if chance.random() < 0.1 else set()
        disqualified.append(barred)
    results = Results(FleetIndex(key, {n: 1000 + n for n in ids}), calls, lives, disqualified)
    game = {"calls": list(map(str, calls)), "lives": lives, "spared": list(results.spared)}
    for fleet in ids:
        cells = list(map(str, place_fleet(key, 1000 + fleet).cells))
        missed = [number for number in results.spared if fleet in disqualified[number - 1]]
        yield [game, cells, missed], [results.sunk_at(fleet) or 0, results.lives_left()[fleet]]


def test_a_phone_reckons_its_fate_as_the_server_does(devices, shared_server):
    chance = random.Random(1)
    given, found = zip(*(fate for _ in range(600) for fate in random_fates(chance)), strict=True)
    assert sum(bool(missed) for _, _, missed in given) > 20
    game = Game.announce(shared_server, shared_server.admin(), "radio", ["Ada"])
    page = Phone.of_player(devices, shared_server, game, "Ada").page

    reckoned = page.evaluate(
        """async ([address, given]) => {
            const { outAt, livesLeft } = await import(address);
            return JSON.parse(given).map(([game, cells, missed]) => {
                const out = outAt(game, new Set(cells), missed);
                const hits = cells.filter((cell) => game.calls.includes(cell)).length;
                return [out, out ? 0 : livesLeft(game, hits)];
            });
        }""",
        [page.get_attribute("script[src*='radio/board']", "src"), json.dumps(given)],
    )

    assert reckoned == list(found)


def test_one_tap_turns_sound_on_and_each_blow_looks_and_sounds_its_own(devices, shared_server):
    game = Game.announce(shared_server, shared_server.admin(), "radio", ["Ada"])
    ada = Phone.of_player(devices, shared_server, game, "Ada")
    ada.page.evaluate("""() => {
        const { start } = OscillatorNode.prototype;
        window.tones = [];
        OscillatorNode.prototype.start = function (when) {
            tones.push(this.type);
            start.call(this, when);
        };
    }""")
    ada.page.get_by_role("button", name="Turn sound on").tap()
    expect(ada.page.locator("#sound-on")).to_be_hidden()
    game.act("lock")
    hit, sinking = ada.cells("[data-ship=Destroyer]")
    *others, last_but_one, _ = (cell for cell in ada.fleet if cell not in (hit, sinking))

    def blow(cell, words):
        ada.page.evaluate("tones.length = 0")
        game.act("call", coordinate=cell)
        expect(ada.page.locator("#flash")).to_have_text(words)
        return tuple(ada.page.evaluate("tones"))

    sounds = {blow(hit, "HIT"), blow(sinking, "Destroyer: SUNK")}
    for cell in others:
        game.act("call", coordinate=cell)
    ada.has_call(15)
    sounds.add(blow(last_but_one, "Last life!"))
    assert len(sounds - {()}) == 3


def test_the_end_card_makes_a_picture_that_shows_no_uncalled_cell(devices, shared_server):
    game = Game.start(shared_server, shared_server.admin(), "radio", ["Ada", "Bo"], lives=1)
    phones = {name: Phone.of_player(devices, shared_server, game, name) for name in game.players}
    page, calls = phones[game.play_out()["winner"]].page, game.record()["calls"]
    expect(page.locator("#lasted")).to_contain_text(f"Lasted {len(calls)} of {len(calls)} call")
    for phone in phones.values():
        expect(phone.page.get_by_role("button", name="I’m sunk")).to_be_hidden()

    def picture():
        page.evaluate("document.getElementById('picture')?.remove()")
        page.get_by_role("button", name="Share as a picture").tap()
        return page.get_attribute("#picture[download]", "href")

    with_the_fleet = picture()
    page.evaluate("""() => {
        for (const cell of document.querySelectorAll("[data-ship]:not([data-shot])")) {
            delete cell.dataset.ship;
            delete cell.dataset.shipName;
        }
        for (const hull of document.querySelectorAll("[data-hull]")) hull.remove();
    }""")
    assert with_the_fleet.startswith("data:image/png")
    assert picture() == with_the_fleet
    assert "Champion" in page.get_attribute("#picture img", "alt")
