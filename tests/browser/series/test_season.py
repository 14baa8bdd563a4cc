"""Three Fridays of a club, across a change of clocks, against the real server."""

import re
from collections import Counter
from contextlib import suppress
from datetime import datetime, timedelta
from itertools import permutations
from zoneinfo import ZoneInfo

import pytest
from playwright.sync_api import expect

from benchmarks.rig.games import Game
from tests.series.sinking import calls_for
from tests.support.accessibility import axe_faults, overflow_faults
from tests.support.browser import sign_in

CHICAGO = ZoneInfo("America/Chicago")
# The clocks go forward on 9 March 2031.
FRIDAYS = [datetime(2031, *day, 19, tzinfo=CHICAGO) for day in [(2, 28), (3, 7), (3, 14)]]
HALF_AN_HOUR = timedelta(minutes=30)


def table_by_the_rules(nights):
    """R22, written out afresh. Each night is its players from the champion down."""
    points, played, wins = Counter(), Counter(), Counter()
    for night in nights:
        wins[night[0]] += 1
        for name, bonus in zip(night, [10, 6, 4, 3, 2, 1], strict=False):
            points[name] += 1 + bonus
            played[name] += 1
    taken = Counter((name, place) for night in nights for place, name in enumerate(night))
    countback = {name: [-taken[name, place] for place in range(6)] for name in points}
    order = sorted(points, key=lambda name: (-points[name], countback[name], name))
    return [(name, played[name], wins[name], points[name]) for name in order]


def table_on(page):
    return [
        (row.locator("bdi").inner_text(), *map(int, row.locator("td.number").all_inner_texts()))
        for row in page.locator(".standings tbody tr").all()
    ]


def type_the_code(phone):
    phone.goto("/")
    phone.fill("[name=code]", "friday")
    with phone.expect_navigation():
        phone.press("[name=code]", "Enter")


def join(phone, name=None, *, is_known=False):
    """Without a name, it takes the one tap of a phone that has played before."""
    type_the_code(phone)
    if name:
        phone.fill("[name=name]", name)
    phone.get_by_role("button", name="Join").click()
    if is_known:
        phone.get_by_role("button", name="Yes, that is me").click()
    phone.wait_for_url("**/board/")
    return re.search(r"\b\w{4}-\w{4}-\w{4}\b", phone.locator("#help").text_content())[0]


def play(admin, game, phones, *, tie=False):
    """Sink the fleets in some order that their layouts allow, and return it, the best first."""
    fleets = {}
    for name, phone in phones.items():
        phone.wait_for_url(f"**/g/{game}/board/")
        cells = phone.locator("[data-cell][data-ship]")
        expect(cells).to_have_count(17)
        fleets[name] = set(cells.evaluate_all("cells => cells.map(cell => cell.dataset.cell)"))
    for order in permutations(fleets):
        first = 2 if tie else 1
        with suppress(LookupError):
            calls = calls_for(fleets, [order[:first], *((name,) for name in order[first:])])
            break
    for cell in calls:
        made = admin.post(f"/organize/{game}/call/", {"coordinate": cell}, follow=False)
        assert made.status == 302
    return list(order)


def game_on(dashboard):
    dashboard.wait_for_url(re.compile(r"/organize/\w+/$"))
    return dashboard.url.split("/")[-2]


@pytest.mark.slow
def test_three_nights_and_the_end_of_a_season(server, devices):
    server.move_clock(FRIDAYS[0] - timedelta(hours=3))
    host, admin = sign_in(devices.laptop(server)), server.admin()
    host.goto("/series/new/")
    host.fill("[name=title]", "Friday net")
    host.fill("[name=code]", "FRIDAY")
    host.get_by_role("button", name="Create the series").click()
    host.get_by_role("link", name="Set a schedule").click()
    host.get_by_label("Friday").check()
    host.fill("[name=start_time]", "19:00")
    host.select_option("[name=time_zone]", "America/Chicago")
    host.select_option("[name=opening_minutes]", "60")
    host.get_by_role("button", name="Save").click()
    expect(host.get_by_text("Every Friday at 19:00, Chicago time.")).to_be_visible()

    # Before a game is open, the code leads to the date, in the reader's own zone.
    phones = {
        name: devices.phone(server, timezone_id="Europe/London", locale="en-GB")
        for name in ("Ada", "Bob", "Cy", "Di")
    }
    type_the_code(phones["Ada"])
    expect(phones["Ada"].locator("#next-date")).to_contain_text(re.compile("1 Mar 2031.* 0?1:00"))

    # The first night is opened by hand, and goes to a playoff.
    host.goto("/series/FRIDAY/")
    host.get_by_role("button", name="Open the next game").click()
    game = game_on(host)
    rejoin_codes = {name: join(phone, name) for name, phone in phones.items()}
    admin.post(f"/organize/{game}/lock/")
    tied = play(admin, game, phones, tie=True)
    expect(phones[tied[3]].locator("#series-points")).to_contain_text("You won 4 points")
    expect(phones[tied[0]].locator("#series-points")).to_contain_text("unless a playoff")
    playoff = admin.submit(f"/organize/{game}/playoff/").path.split("/")[2]
    finalists = {name: phones[name] for name in tied[:2]}
    if admin.get(f"/g/{playoff}/record.json").json()["lives"] == 17:
        play(admin, playoff, finalists)
    while not (outcome := admin.get(f"/g/{playoff}/record.json").json()["outcome"]):
        Game(admin, playoff).act("call", draw=1)
    first_night = [*sorted(finalists, key=lambda name: name != outcome["winner"]), *tied[2:]]
    expect(phones[first_night[0]].locator("#series-points")).to_contain_text(
        re.compile(r"You won 11 points.\s+You are 1st of 4")
    )

    # The second opens by itself, and is cancelled. A page that was left open finds the game.
    watcher = phones["Di"]
    watcher.goto("/s/FRIDAY/")
    server.move_clock(FRIDAYS[1] - HALF_AN_HOUR)
    expect(watcher.get_by_role("link", name="Join the game")).to_be_visible(timeout=45_000)
    assert join(phones["Ada"]) == rejoin_codes["Ada"]
    host.goto("/series/FRIDAY/")
    expect(host.get_by_text(f"Game {playoff} has an outcome, but was never closed")).to_be_visible()
    host.get_by_role("link", name="Go to its dashboard").click()
    admin.submit(f"/organize/{game_on(host)}/cancel/", {"reason": "The repeater is down."})

    # On the third, Cy has a new phone, and Bob calls himself Bobby.
    server.move_clock(FRIDAYS[2] - HALF_AN_HOUR)
    host, admin = sign_in(host), server.admin()
    host.goto("/series/FRIDAY/")
    host.get_by_role("link", name="Go to its dashboard").click(timeout=45_000)
    game = game_on(host)
    start = admin.get(f"/g/{game}/calendar.ics").text
    assert "DTSTART:20310315T000000Z" in start
    phones["Cy"], phones["Bobby"] = devices.phone(server), phones.pop("Bob")
    assert join(phones["Ada"]) == rejoin_codes["Ada"]
    assert join(phones["Di"]) == rejoin_codes["Di"]
    assert join(phones["Cy"], "Cy", is_known=True) != rejoin_codes["Cy"]
    join(phones["Bobby"], "Bobby")
    admin.post(f"/organize/{game}/lock/")
    third_night = play(admin, game, phones)

    watcher.goto("/s/FRIDAY/")
    assert table_on(watcher) == table_by_the_rules([first_night, third_night])
    assert axe_faults(watcher) + overflow_faults(watcher) == []

    host.goto("/series/FRIDAY/names/")
    host.fill("[name=name]", "Bobby")
    host.fill("[name=into]", "Bob")
    host.get_by_role("button", name="Merge the names").click()
    expect(host.get_by_text("Bobby counts as Bob")).to_be_visible()
    merged = ["Bob" if name == "Bobby" else name for name in third_night]
    expected = table_by_the_rules([first_night, merged])
    standings = admin.get("/s/FRIDAY/standings.json").json()["standings"]
    assert [(r["name"], r["played"], r["wins"], r["points"]) for r in standings] == expected

    host.goto("/series/FRIDAY/")
    host.get_by_role("link", name="End the season").click()
    host.fill("[name=name]", "Winter")
    for unclosed in (playoff, game):
        host.get_by_role("button", name="End the season").click()
        expect(host.get_by_role("alert")).to_contain_text(f"until game {unclosed} is closed")
        Game(admin, unclosed).act("close")
    assert axe_faults(host) == []
    host.get_by_role("button", name="End the season").click()
    expect(host.get_by_role("heading", name="Season 2")).to_be_visible()
    assert admin.get("/s/FRIDAY/standings.json").json()["standings"] == []
    watcher.goto("/s/FRIDAY/")
    watcher.get_by_role("link", name="Winter").click()
    expect(watcher.locator("#champion")).to_contain_text(expected[0][0])
    assert table_on(watcher) == expected
