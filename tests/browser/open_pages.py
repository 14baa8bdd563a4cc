"""Comparing a page that has been left open with a fresh load of the same address."""

import contextlib
import difflib
import time

from playwright.sync_api import Error

# One line for each thing that a reader can see or hear. Clocks run on between the two readings.
_SHOWN = r"""() => {
    const lines = [`title: ${document.title}`];
    const passOver = "script, noscript, #announcer, [role=timer], [data-clock]";
    function read(node) {
        if (node.nodeType === Node.TEXT_NODE) return lines.push(node.data);
        if (node.nodeType !== Node.ELEMENT_NODE || node.matches(passOver)) return;
        if (getComputedStyle(node).display === "none") return;
        for (const name of ["aria-label", "aria-pressed", "aria-disabled", "href", "disabled"]) {
            if (node.hasAttribute(name)) lines.push(`${name}: ${node.getAttribute(name)}`);
        }
        if (node.matches("textarea[readonly]")) return lines.push(node.value);
        node.childNodes.forEach(read);
    }
    read(document.body);
    return lines.map((line) => line.replace(/\s+/g, " ").trim()).filter(Boolean).join("\n");
}"""
# A page may wait half a minute before it next asks. This lets a test skip such a wait.
_SKIPPABLE_WAITS = """(() => {
    const [set, clear, waits] = [setTimeout, clearTimeout, new Map()];
    window.setTimeout = (act, delay, ...rest) => {
        const end = () => (window.clearTimeout(id), act(...rest));
        const id = set(end, delay);
        if (delay > 1000) waits.set(id, { end, at: performance.now() + delay });
        return id;
    };
    window.clearTimeout = (id) => (waits.delete(id), clear(id));
    window.skipWait = (seconds) => {
        const [next] = [...waits.values()].sort((one, other) => one.at - other.at);
        const left = (next?.at - performance.now()) / 1000;
        if (!(left < seconds)) return 0;
        next.end();
        return left;
    };
})()"""


class OpenPage:
    """A page that is never reloaded, and a second tab on the same device for fresh loads."""

    def __init__(self, name, page, path):
        self.name, self.page = name, page
        page.add_init_script(_SKIPPABLE_WAITS)
        page.goto(path)
        self._tab = page.context.new_page()

    def load_afresh(self):
        self._address, self._skipped = self.page.url, 0
        self._tab.goto(self._address)

    def has_caught_up(self):
        if self._address != self.page.url:  # It has followed the game to its successor.
            self.load_afresh()
        self._readings = shown, fresh = _shown(self.page), _shown(self._tab)
        if is_equal := bool(shown) and shown == fresh:
            self._tab.goto("about:blank")
        return is_equal

    def skip_a_wait(self, seconds):
        """Do now what the page would do next, if it would get to that within the time."""
        with contextlib.suppress(Error):  # It is on its way to another address.
            self._skipped += self.page.evaluate("s => skipWait(s)", seconds - self._skipped)

    def give_up(self):
        """Say what differs, and begin again from the truth so that a fault is told only once."""
        self._tab.goto("about:blank")
        self.page.reload()
        lines = difflib.unified_diff(*self._readings, "left open", "fresh", n=1, lineterm="")
        return "\n".join([f"{self.name} at {self._address}", *list(lines)[:30]])


def differences(pages, seconds):
    """Of those pages that have not come to show what a fresh load does within that time."""
    for page in pages:
        page.load_afresh()
    deadline = time.monotonic() + seconds
    while pages := [page for page in pages if not page.has_caught_up()]:
        if (left := deadline - time.monotonic()) < 0:
            break
        for page in pages:
            page.skip_a_wait(left)
        pages[0].page.wait_for_timeout(200)
    return [page.give_up() for page in pages]


def _shown(page):
    try:
        return page.evaluate(_SHOWN).splitlines()
    except Error:  # It is on its way to another address.
        return []
