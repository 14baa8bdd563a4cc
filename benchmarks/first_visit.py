"""The time from opening a game's link to a playable board, on a slow phone with a slow line.

Chromium has an empty cache, 400 kbit/s with 400 ms to each answer, and a quarter of its speed.
The time that a player takes to type a name is left out.
"""

import asyncio
import sys
import time
from statistics import median
from typing import NamedTuple

from playwright.async_api import Browser as Chromium
from playwright.async_api import async_playwright

from benchmarks.crowd.sites import Row, Sites, announce, parser_for, run, sign_in
from benchmarks.crowd.wire import Browser, WrongAnswer
from tools import chromium

_BYTES_A_SECOND = 400_000 // 8
_SLOW_3G = {
    "offline": False,
    "latency": 400,
    "downloadThroughput": _BYTES_A_SECOND,
    "uploadThroughput": _BYTES_A_SECOND,
}
_VISITS = 3


class Visit(NamedTuple):
    seconds_to_form: float
    seconds_to_board: float
    files: int
    bytes: int


async def _visit(browser: Chromium, link: str, name: str) -> Visit:
    page = await browser.new_page(viewport={"width": 360, "height": 640})
    addresses: set[str] = set()
    sizes: list[int] = []
    page.on("request", lambda request: addresses.add(request.url))
    tools = await page.context.new_cdp_session(page)
    tools.on("Network.loadingFinished", lambda event: sizes.append(event["encodedDataLength"]))
    await tools.send("Network.enable")
    await tools.send("Network.emulateNetworkConditions", _SLOW_3G)
    await tools.send("Emulation.setCPUThrottlingRate", {"rate": 4})

    opened = time.perf_counter()
    await page.goto(link, wait_until="commit")
    field = page.locator("#id_name")
    await field.wait_for()
    to_form = time.perf_counter() - opened
    await asyncio.sleep(3)  # The player types, and the page goes on loading.
    await field.fill(name)

    sent = time.perf_counter()
    await field.press("Enter")
    # The class comes once every script of the page has run.
    await page.locator("html.scripted [data-ship]").first.wait_for()
    to_board = to_form + time.perf_counter() - sent
    await page.close()
    return Visit(to_form, to_board, sum("/static/" in each for each in addresses), sum(sizes))


async def _measure(sites: Sites) -> list[Row]:
    if not (program := chromium.find()):
        raise WrongAnswer("It needs Chromium: python -m tools.chromium")
    server = sites.of_this_checkout()
    link = f"{server.url}/g/{await announce(await sign_in(Browser(server.port)))}/"
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=program)
        visits = [await _visit(browser, link, f"Player {n + 1}") for n in range(_VISITS)]
        await browser.close()
    form, board, files, size = map(median, zip(*visits, strict=True))
    return [
        Row("link to the form", f"{form:.1f} s"),
        Row("link to a playable board", f"{board:.1f} s"),
        Row("static files", str(files), "at most 12", files <= 12),
        Row("a first load", f"{size / 1000:.0f} kB", "under 100 kB", size < 100_000),
    ]


if __name__ == "__main__":
    sys.exit(run(parser_for("first_visit", __doc__).parse_args(), _measure))
