"""Every page that links lead to: axe in both themes, no sideways scrolling, no dead link."""

import json
import re
from datetime import UTC, datetime

import pytest
from playwright.sync_api import expect

from sessions_app.domain.devices import COOKIE
from tests.browser.crawl import crawl, kind_of
from tests.support import showcase
from tests.support.accessibility import axe_faults, overflow_faults
from tests.support.browser import sign_in
from tests.support.games import cookie_of
from tests.support.server import Server

pytestmark = pytest.mark.slow

WIDEST = "W" * 12
CODES = ["LOBBY", "RUNNING", "SHORT", "FIRE", "FIRED", "STOPPED", "LOST", "CLOSED"]
CODES += ["SLOBBY", "SRUNNING", "SWON", "SCLOSED"]
# The narrowest screen that WCAG names. A real phone would zoom out and hide an overflow.
NARROW = {"viewport": {"width": 320, "height": 640}, "is_mobile": False}
# The names of its day and month are long ones.
TODAY = datetime(2026, 9, 24, 10, tzinfo=UTC)
_BROKEN_WORDS = """parts => [...document.querySelectorAll(parts)].flatMap(part => {
    const text = part.firstChild;
    return [...(text?.data ?? "").matchAll(/\\p{L}+/gu)].filter(({ 0: word, index }) => {
        const range = new Range();
        range.setStart(text, index);
        range.setEnd(text, index + word.length);
        return range.getClientRects().length > 1;
    }).map(String);
})"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    server = Server(tmp_path_factory.mktemp("showcase"))
    server.move_clock(TODAY)
    with server:
        built = server.python("from tests.support.showcase import build; build()")
        server.unlinked = json.loads(built)
        yield server


def sweep(page, starts, wanted, checks=(axe_faults, overflow_faults)):
    """The views visited, once none of their pages has a fault."""
    page.goto("/")
    faults, views = [], set()
    for path in crawl(page, starts, wanted=wanted):
        views.add(kind_of(path)[0])
        faults += [fault for check in checks for fault in check(page)]
    assert not faults, "\n".join(faults)
    return views


def is_public(path):
    return not path.startswith(("/organize/", "/admin/", "/series/"))


def test_a_visitors_pages(site, devices):
    games = [f"/g/{code}/{page}" for code in [*CODES, WIDEST] for page in ("", "display/")]
    starts = ["/", "/accounts/login/", *site.unlinked["visitor"], *games]
    starts += [f"/g/{WIDEST}/poster/", "/s/SEASON/"]

    views = sweep(devices.phone(site, **NARROW), starts, is_public)

    assert views > {"sessions:rejoin", "calls:fleet", "salvo:round", "salvo:replay"}
    assert views > {"series:public", "series:season", "series:player"}


def test_a_players_pages(site, devices):
    page = devices.phone(site, **NARROW)
    page.context.add_cookies([{"name": COOKIE, "value": cookie_of("Ada"), "url": site.public_url}])
    own = re.compile("/(board|card|publish|rename|withdraw|resign|ahead|sign-out|afloat|my-games)/")
    boards = [f"/g/{code}/board/" for code in CODES]

    views = sweep(page, ["/g/FIRE/afloat/", *boards, *site.unlinked["player"]], own.search)

    assert views > {"calls:card", "calls:publish", "sessions:withdraw", "sessions:resign"}
    assert views > {"salvo:ahead", "calls:rival", "sessions:my_games"}


@pytest.mark.parametrize("button", ["Play now", "Try Salvo"])
def test_the_start_of_a_try_out(site, devices, button):
    page = devices.phone(site, **NARROW)
    page.goto("/")
    page.get_by_role("button", name=button).click()
    page.wait_for_url("**/board/")
    assert axe_faults(page) + overflow_faults(page) == []


def test_a_hosts_pages(site, devices):
    page = sign_in(devices.phone(site, **NARROW))
    rosters = ["/organize/LOBBY/players/", "/organize/RUNNING/players/"]
    starts = [f"/organize/{code}/" for code in [*CODES, WIDEST]]

    views = sweep(
        page,
        [*starts, *rosters, "/series/SEASON/"],
        re.compile("/(organize|accounts|series)/").match,
    )

    assert views > {"accounts:invitations", "calls:review", "salvo:resolve", "sessions:cohosts"}
    assert views > {"calls:cards", "salvo:substitute", "series:schedule", "series:prizes"}
    assert views > {"outbox:destinations", "outbox:deliveries", "outbox:series_destinations"}
    assert "series:scale" in views


def test_no_page_is_too_wide_in_german(site, devices):
    """Its words are the longest."""
    page = sign_in(devices.phone(site, locale="de-DE", **NARROW))
    page.context.add_cookies([{"name": COOKIE, "value": cookie_of("Ada"), "url": site.public_url}])
    games = [f"/g/{code}/{each}/" for code in CODES for each in ("board", "display")]
    starts = ["/", "/s/SEASON/", "/series/SEASON/", *games, *(f"/organize/{c}/" for c in CODES)]
    starts += ["/g/FIRE/afloat/", *site.unlinked["player"]]

    # A board keeps its link to the proof hidden until the lock.
    unwanted = ("/admin/", "/g/LOBBY/proof.json")

    views = sweep(page, starts, lambda path: not path.startswith(unwanted), [overflow_faults])

    assert page.get_attribute("html", "lang") == "de"
    assert views > {"sessions:rules", "sessions:results", "series:schedule", "salvo:resolve"}


@pytest.mark.parametrize("language", ["en", "es", "de"])
def test_no_state_of_a_board_is_too_wide_with_the_longest_name(site, devices, language):
    page = devices.phone(site, locale=language, **NARROW)
    cookie = {"name": COOKIE, "value": cookie_of(showcase.WIDEST), "url": site.public_url}
    page.context.add_cookies([cookie])
    faults = []

    def check():
        faults.extend(overflow_faults(page))
        faults.extend(page.evaluate(_BROKEN_WORDS, "#aim-words, #lead b, #lead span, #flash b"))

    for code in ["LOBBY", "RUNNING", "SHORT", "STOPPED", "FIRED", "FIRE"]:
        page.goto(f"/g/{code}/board/")
        check()

    line = page.locator("#aim-line")
    expect(line).to_have_attribute("data-state", "saved")
    heights = {line.bounding_box()["height"]}
    page.route("**/aim/", lambda route: route.abort())
    taps = {
        "[data-latest]": "refused",
        "[data-ship]:not([data-shot], [data-aim])": "refused",
        "[data-cell]:not([data-ship], [data-shot], [data-aim])": "sending",
    }
    for cell, state in taps.items():
        page.locator(cell).last.tap()
        expect(line).to_have_attribute("data-state", state)
        heights.add(line.bounding_box()["height"])
        check()

    assert faults == []
    assert max(heights) < 60


def test_the_dashboards_on_a_laptop(site, devices):
    page = sign_in(devices.laptop(site))
    starts = [f"/organize/{code}/" for code in CODES]
    assert sweep(page, starts, starts.__contains__) == {"sessions:dashboard"}


def test_the_admin(site, devices):
    page = sign_in(devices.laptop(site))
    starts = ["/admin/", "/admin/sessions_app/session/?q=CLOSED"]

    drawn_by_django = set()

    def check(page):
        """These pages are one template for every model, so axe sees the first of each."""
        kind = kind_of(page.url)[0].rpartition("_")[2]
        if kind in drawn_by_django:
            return []
        drawn_by_django.update({kind} & {"history", "delete"})
        return axe_faults(page)

    views = sweep(page, starts, re.compile("/admin/").match, [check])

    assert views > {"admin:calls_elimination_change", "admin:salvo_publication_change"}
    assert views > {"admin:series_series_change", "admin:outbox_destination_change"}


def test_refusals_and_errors(site, devices):
    page = devices.phone(site, **NARROW)
    page.goto("/g/LOBBY/")
    page.get_by_label("Radio name or nickname").fill("ada")
    page.get_by_role("button", name="Join the game").click()
    page.wait_for_selector("[aria-invalid]")
    faults = axe_faults(page) + overflow_faults(page)
    for path in ["/no-such-page/", "/g/NOSUCH/", "/?code=NOSUCH", "/g/LOBBY/seat/used/"]:
        page.goto(path)
        faults += axe_faults(page) + overflow_faults(page)
    assert not faults, "\n".join(faults)


def test_the_pages_of_a_pairing(site, devices):
    player, host = devices.phone(site, **NARROW), sign_in(devices.phone(site, **NARROW))
    player.goto("/g/RUNNING/rejoin/")
    player.get_by_label("Radio name or nickname").fill("ada")
    player.get_by_role("button", name="Ask for my seat").click()
    host.goto("/organize/RUNNING/pairing/")
    host.get_by_label("Pairing number").fill(player.text_content("[data-pairing-number]"))
    host.get_by_role("button", name="Look it up").click()
    host.get_by_role("button", name="Move the seat").wait_for()

    faults = [
        fault for page in (player, host) for fault in axe_faults(page) + overflow_faults(page)
    ]
    assert not faults, "\n".join(faults)


def test_the_checks_notice_a_fault(site, devices):
    page = devices.phone(site, **NARROW)
    page.goto("/")
    assert axe_faults(page) == []
    page.eval_on_selector("h1", "h1 => { h1.style.color = '#456'; h1.style.width = '12rem'; }")
    page.eval_on_selector("label", "label => label.remove()")

    assert [fault.split()[-1] for fault in overflow_faults(page)] == ["200%"]
    faults = " ".join(axe_faults(page))
    assert " label at " in faults
    assert "color-contrast" in faults


@pytest.mark.parametrize("code", ["LOBBY", WIDEST])
def test_the_poster_prints_on_one_sheet(site, devices, code):
    page = devices.laptop(site, color_scheme="dark")
    page.goto(f"/g/{code}/poster/")
    for paper in ["A4", "Letter"]:
        assert len(re.findall(rb"/Type /Page\b", page.pdf(format=paper))) == 1, paper
    page.emulate_media(media="print")
    sheet, last_line = (page.locator(part).bounding_box() for part in [".poster", ".poster-foot"])
    assert last_line["y"] + last_line["height"] < sheet["y"] + sheet["height"]
