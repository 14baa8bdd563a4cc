"""Chromium, driven by Playwright, failing the test on any script error or CSP violation."""

import re
import shutil
from functools import cache

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.server import ADMIN_PASSWORD, ADMIN_USER, HOST_NAME
from tools import chromium

PHONE = {"viewport": {"width": 360, "height": 640}, "is_mobile": True, "has_touch": True}
LAPTOP = {"viewport": {"width": 1366, "height": 768}}

NO_BROWSER = "there is no Chromium, and none could be installed"

_ARGUMENTS = [
    # Under a name other than localhost, plain http is as limited as it is on a club's Wi-Fi.
    f"--host-resolver-rules=MAP {HOST_NAME} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, "
    "EXCLUDE localhost",
    "--no-proxy-server",
    "--disable-gpu",
    # Fewer processes, and so less passing of messages between them.
    "--in-process-gpu",
    "--disable-site-isolation-trials",
    # A tab keeps its frame from one page to the next.
    "--enable-features=RenderDocument:level/crashed-frame",
]
# Refused forms and dead networks are what many tests are about, and Chromium logs each one.
_EXPECTED = re.compile(r"Failed to load resource|^htmx:|Response Status Error Code")


class Devices:
    """Each phone or laptop is a page with cookies and storage of its own.

    With `user`, a client of the server, it starts with that client's cookies.
    """

    def __init__(self, browser):
        self.browser = browser
        self.problems = []

    def phone(self, server, **options):
        return self._open(server, **PHONE | options)

    def laptop(self, server, **options):
        return self._open(server, **LAPTOP | options)

    def close(self):
        for context in self.browser.contexts:
            context.close()

    def _open(self, server, user=None, **options):
        context = self.browser.new_context(**{"base_url": server.public_url, **options})
        if user:
            jar = [{"name": name, "value": value} for name, value in user.cookies.items()]
            context.add_cookies([cookie | {"url": server.public_url} for cookie in jar])
        context.on("console", self._note_console)
        context.on("weberror", lambda error: self.problems.append(str(error.error)))
        return context.new_page()

    def _note_console(self, message):
        missing_file = "/static/" in message.location["url"] and "status of 404" in message.text
        if message.type == "error" and (missing_file or not _EXPECTED.search(message.text)):
            self.problems.append(f"{message.text} ({message.location['url']})")


def sign_in(page, username=ADMIN_USER, password=ADMIN_PASSWORD):
    page.goto("/accounts/login/")
    page.fill("[name=username]", username)
    page.fill("[name=password]", password)
    with page.expect_navigation():
        page.press("[name=password]", "Enter")
    return page


_find_chromium = cache(chromium.find)


def launch_chromium():
    """A fixture's body. While Playwright's event loop runs, Django refuses the ORM."""
    if (program := _find_chromium()) is None:
        pytest.skip(NO_BROWSER)
    expect.set_options(timeout=20_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=_ARGUMENTS)


browser = pytest.fixture(launch_chromium, scope="module", name="browser")


@pytest.fixture
def devices(browser):
    opened = Devices(browser)
    yield opened
    opened.close()
    assert opened.problems == []


@pytest.fixture
def whole_devices(browser):
    """In the whole of Chromium, since the headless shell shows no notifications."""
    if (program := shutil.which("chromium") or shutil.which("google-chrome")) is None:
        pytest.skip("install the chromium package: its headless shell shows no notifications")
    opened = Devices(browser.browser_type.launch(executable_path=program, args=_ARGUMENTS))
    yield opened
    opened.browser.close()
    assert opened.problems == []
