"""Chromium, driven by Playwright, failing the test on any script error or CSP violation."""

import contextlib
import re
from functools import cache

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support import chromium
from tests.support.server import ADMIN_PASSWORD, ADMIN_USER, HOST_NAME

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
    """Each phone or laptop is a page with cookies and storage of its own."""

    def __init__(self, browser):
        self.browser = browser
        self.problems = []

    def phone(self, server, **options):
        return self._open(server, {**PHONE, **options})

    def laptop(self, server, **options):
        return self._open(server, {**LAPTOP, **options})

    def close(self):
        for context in self.browser.contexts:
            context.close()

    def _open(self, server, options):
        context = self.browser.new_context(**{"base_url": server.public_url, **options})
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


@contextlib.contextmanager
def _launched():
    if (program := _find_chromium()) is None:
        pytest.skip(NO_BROWSER)
    expect.set_options(timeout=20_000)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=_ARGUMENTS)
        try:
            yield browser
        finally:
            browser.close()


@contextlib.contextmanager
def open_devices():
    """For scripts. Tests use the `devices` fixture."""
    with _launched() as browser:
        yield Devices(browser)


class _SharedBrowser:
    """One Chromium for a run of browser tests, closed before any other kind of test.

    While it is open, Playwright's event loop counts as running, so Django refuses the ORM and
    `asyncio.run` refuses to start.
    """

    def __init__(self):
        self._stack, self._browser = contextlib.ExitStack(), None

    def get(self):
        if self._browser is None or not self._browser.is_connected():
            self.close()
            self._browser = self._stack.enter_context(_launched())
        return self._browser

    def close(self):
        self._browser = None
        self._stack.close()


_shared = _SharedBrowser()


def uses_browser(item):
    return "devices" in item.fixturenames


def _uses_orm(item):
    return item.get_closest_marker("django_db") or "django_db_setup" in item.fixturenames


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_teardown(item, nextitem):
    is_wanted = nextitem and uses_browser(nextitem) and not (_uses_orm(item) or _uses_orm(nextitem))
    item.stash[_KEEP_BROWSER] = bool(is_wanted)


_KEEP_BROWSER = pytest.StashKey()


@pytest.fixture
def devices(request):
    opened = Devices(_shared.get())
    yield opened
    try:
        opened.close()
    finally:
        if not request.node.stash.get(_KEEP_BROWSER, False):
            _shared.close()
    assert opened.problems == []
