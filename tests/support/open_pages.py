"""Comparing a page that has been left open with a fresh load of the same address."""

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
    return lines.map((line) => line.replace(/\s+/g, " ").trim()).filter(Boolean);
}"""


class OpenPage:
    """A page that is never reloaded, and a second tab on the same device for fresh loads."""

    def __init__(self, name, page, path):
        self.name, self.page = name, page
        page.goto(path)
        self._tab = page.context.new_page()

    def difference(self, seconds):
        """Nothing, if the page comes to show what a fresh load does within that time."""
        deadline, address = time.monotonic() + seconds, None
        while True:
            if address != self.page.url:
                self._tab.goto(address := self.page.url)
            shown, fresh = _shown(self.page), _shown(self._tab)
            if (shown and shown == fresh) or time.monotonic() > deadline:
                break
            self.page.wait_for_timeout(100)
        self._tab.goto("about:blank")
        if shown and shown == fresh:
            return ""
        # Begin again from the truth, so that one fault is reported once.
        self.page.reload()
        lines = difflib.unified_diff(shown, fresh, "left open", "fresh", n=1, lineterm="")
        return "\n".join([f"{self.name} at {address}", *list(lines)[:30]])


def _shown(page):
    try:
        return page.evaluate(_SHOWN)
    except Error:  # It is on its way to another address.
        return []
