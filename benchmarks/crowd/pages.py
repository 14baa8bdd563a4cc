"""Opening a page as a browser does, and following the feed as static/js/live.js does."""

import asyncio
import html
import json
import re
from collections.abc import Callable
from functools import lru_cache
from typing import Any
from urllib.parse import urljoin

from benchmarks.crowd.polling import Crowd, Poller
from benchmarks.crowd.wire import Browser, Reply, WrongAnswer

Position = dict[str, Any]

# A phone fetches the home screen's icon only when the site is put there.
_LINKED = re.compile(r'<(?:link|script|img) (?!rel="apple)[^>]*(?:href|src)="(/static/[^"]+)"')
_IMPORTED = re.compile(r'(?:\bfrom |\bimport ?|url\()"([./][^"]+)"')

# Every phone gets the same bytes, so each file and each update is read only once.
_imports: dict[str, list[str]] = {}


def find(pattern: str, text: str) -> str:
    if not (found := re.search(pattern, text)):
        raise WrongAnswer(f"Nothing matches {pattern} in: {text[:2000]}")
    return html.unescape(found[1])


def hidden_fields(text: str) -> dict[str, str]:
    fields = re.findall(r'<input type="hidden" name="(\w+)" value="([^"]*)"', text)
    return {name: html.unescape(value) for name, value in fields}


def files_linked_by(page: str) -> list[str]:
    return _LINKED.findall(page)


def files_imported_by(path: str, text: str) -> list[str]:
    return [urljoin(path, name) for name in _IMPORTED.findall(text)]


@lru_cache(maxsize=8)
def _parse_state(text: str) -> Position:
    state: Position = json.loads(text)
    return state


def _state_in(text: str) -> Position:
    return _parse_state(find(r'data-state="([^"]*)"', text))


class Files:
    """A browser's cache of styles, scripts and pictures."""

    def __init__(self) -> None:
        self._paths: set[str] = set()

    def __len__(self) -> int:
        return len(self._paths)

    async def load_for(self, browser: Browser, page: str) -> None:
        await self._load_all(browser, files_linked_by(page))

    async def _load_all(self, browser: Browser, paths: list[str]) -> None:
        if new := set(paths) - self._paths:
            self._paths |= new
            await asyncio.gather(*(self._load(browser, path) for path in new))

    async def _load(self, browser: Browser, path: str) -> None:
        reply = (await browser.get(path)).expect(200)
        if path not in _imports:
            text = reply.text if path.endswith((".js", ".css")) else ""
            _imports[path] = files_imported_by(path, text)
        await self._load_all(browser, _imports[path])


class Updates:
    """The feed's answers to a crowd."""

    def __init__(self) -> None:
        self.largest = 0  # On the wire, headers included.
        self.body_sizes: list[int] = []
        self._body = b""
        self._state: Position = {}

    def read(self, reply: Reply) -> Position:
        if reply.body != self._body:
            self._body, self._state = reply.body, _state_in(reply.text)
            self.largest = max(self.largest, reply.size)
            self.body_sizes.append(len(reply.body))
        return self._state


class LivePage:
    """An open page. `on_state` is given each new state, and the revision before it."""

    def __init__(
        self,
        browser: Browser,
        path: str,
        text: str,
        crowd: Crowd,
        updates: Updates,
        on_state: Callable[[Position, int], None],
    ) -> None:
        self.state = _state_in(text)
        self._url = browser.origin + path
        self._updates, self._on_state = updates, on_state
        feed = find(r'id="live" hx-get="([^"]+)"', text)
        headers = self.htmx_headers("live")
        self._poller = Poller(browser, crowd, feed, headers, self.state["revision"], self._advance)

    def htmx_headers(self, element: str) -> dict[str, str]:
        return htmx_headers(self._url, element)

    def close(self) -> None:
        self._poller.stop()

    def _advance(self, reply: Reply) -> None:
        seen, self.state = self.state["revision"], self._updates.read(reply)
        self._on_state(self.state, seen)


def htmx_headers(url: str, element: str) -> dict[str, str]:
    return {
        "HX-Request": "true",
        "HX-Trigger": element,
        "HX-Target": element,
        "HX-Current-URL": url,
        "Referer": url,
    }
