"""Every sort of page, left open through a random night, shows what a fresh load of it shows."""

import random

import pytest

from sessions_app.domain.devices import COOKIE
from tests.browser.open_pages import OpenPage, differences
from tests.browser.random_games import FireNight, OfficialNight, SalvoNight, ShortNight
from tests.browser.slow_line import SlowLine
from tests.support.games import cookie_of

# Longer than a page waits between looks at what does not move the revision, such as a join.
PATIENCE = 45


def open_pages(devices, line, night, others):
    def device(cookies, kind=devices.phone):
        page = kind(line, reduced_motion="reduce")
        jar = [{"name": name, "value": value, "url": line.public_url} for name, value in cookies]
        page.context.add_cookies(jar)
        return page

    game = night.game
    public, desk = f"/g/{game.code}/", f"/organize/{game.code}/"
    host = [("sessionid", game.host.cookies["sessionid"])]
    night.desk = device(host, devices.laptop)
    night.phone = device([(COOKIE, cookie_of("Ada"))])
    pages = [
        OpenPage("the announcement", device([]), public),
        OpenPage("the results", device([]), f"{public}results/"),
        OpenPage("the big screen", device([], devices.laptop), f"{public}display/"),
        OpenPage("Ada's board", night.phone, f"{public}board/"),
        OpenPage("Bo's board", device([(COOKIE, cookie_of("Bo"))]), f"{public}board/"),
        OpenPage("the dashboard", night.desk, desk),
    ]
    for name, path in others.items():
        pages.append(OpenPage(name, device([]), path.format(game=public, series=night.series)))
    return pages


# These pages are the same in every format, so each is open only on the nights that change it most.
ROSTER = {"the roster": "{game}roster/"}
NIGHTS = [
    (OfficialNight, 1, ROSTER),
    (ShortNight, 2, {"the log": "{game}log/", "the series": "/s/{series}/"}),
    (SalvoNight, 3, ROSTER),
    (FireNight, 4, {"who is left": "{game}afloat/"}),
]


@pytest.mark.slow
@pytest.mark.parametrize(("kind", "seed", "others"), NIGHTS)
def test_an_open_page_keeps_up_with_a_fresh_load(devices, shared_server, kind, seed, others):
    night, faults = kind(shared_server, seed), []
    with SlowLine(shared_server, random.Random(seed)) as line:
        pages = open_pages(devices, line, night, others)
        for number, take in enumerate(night.steps(), start=1):
            with line.lagging():
                take()
                # Long enough for each page to hear of it, and to ask for more.
                pages[0].page.wait_for_timeout(300)
            found = differences(pages, PATIENCE)
            faults += [f"After step {number}, {take.__name__}: {fault}" for fault in found]
    assert not faults, "\n\n".join(faults)


def test_the_comparison_notices_a_stale_page(devices, shared_server):
    opened = OpenPage("the rules", devices.phone(shared_server), "/rules/")
    assert differences([opened], PATIENCE) == []
    opened.page.eval_on_selector("h1", "h1 => h1.textContent = 'Old news'")
    assert "\n-Old news\n" in differences([opened], 0)[0]
