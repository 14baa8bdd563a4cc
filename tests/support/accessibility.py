"""WCAG 2.2 AA, as far as a program can check it."""

from axe_playwright_python.sync_playwright import Axe

# The themes differ only in colour, so the second needs only the rules about colour.
_RULES = {
    "light": ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"],
    "dark": ["color-contrast", "link-in-text-block"],
}
_AXE = Axe().axe_script

_OPEN_ALL = "document.querySelectorAll('details:not(.menu)').forEach(each => each.open = true)"
_WIDTH_AT = """size => {
    const root = document.documentElement;
    root.style.fontSize = size;
    const width = root.scrollWidth;
    root.style.fontSize = "";
    return width - root.clientWidth;
}"""


def axe_faults(page):
    """What axe finds in either theme, with everything unfolded."""
    page.evaluate(_AXE)
    page.evaluate(_OPEN_ALL)
    found = []
    for scheme, rules in _RULES.items():
        page.emulate_media(color_scheme=scheme, reduced_motion="reduce")
        page.evaluate("document.getAnimations().forEach(each => each.finish())")
        # Preloading copies style sheets into the page, which the CSP refuses.
        options = {"runOnly": rules, "preload": False, "resultTypes": ["violations"]}
        for rule in page.evaluate("async (o) => (await axe.run(o)).violations", options):
            found += [f"{scheme}: {rule['id']} at {node['target']}" for node in rule["nodes"]]
    return [f"{page.url} {fault}" for fault in found]


def overflow_faults(page):
    """Whether the page scrolls sideways, at the usual text size or at twice that."""
    excesses = {size: page.evaluate(_WIDTH_AT, size) for size in ("100%", "200%")}
    return [
        f"{page.url} is {excess} px too wide at {size}"
        for size, excess in excesses.items()
        if excess > 0
    ]
