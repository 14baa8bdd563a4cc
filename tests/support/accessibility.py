"""WCAG 2.2 AA, as far as a program can check it."""

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import Error

_AXE = f"window.loadAxe = function () {{ {Axe().axe_script}\n}}"
_WCAG = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]
_COLOUR_RULES = ["color-contrast", "link-in-text-block"]

# A look is a sort of text: all that decides whether its colours can be read. This returns the
# page's looks that are not among those given, and leaves their elements in `window.unjudged`.
_NEW_LOOKS = """judged => {
    document.getAnimations().forEach(each => each.finish());
    const [known, looks] = [new Set(judged.split("\\n")), new Set()];
    window.unjudged = [];
    (function read(element, behind) {
        const style = getComputedStyle(element);
        if (style.display === "none" || style.visibility === "hidden") return;
        const layer = [style.backgroundColor, style.backgroundImage, style.opacity].join();
        if (layer !== "rgba(0, 0, 0, 0),none,1") behind += layer;
        const hasText = [...element.childNodes].some(node => node.data?.trim()) || element.value;
        const parent = element.parentElement;
        const look = hasText && [
            parent.tagName, getComputedStyle(parent).color, element.tagName, element.disabled,
            style.color, style.fontSize, style.fontWeight, style.textDecorationLine, behind,
        ].join();
        if (look && !known.has(look)) looks.add(look), unjudged.push(element);
        for (const child of element.children) read(child, behind);
    })(document.documentElement, "");
    return [...looks];
}"""
_STILL_THERE = "unjudged.every(element => element.isConnected)"
_looks_that_passed = set()

_OPEN_ALL = "document.querySelectorAll('details:not(.menu)').forEach(each => each.open = true)"
# axe does not judge text on a picture, and the chart's faint lines lie behind every page.
_PLAIN_PAPER = "document.body.style.backgroundImage = 'none'"
# Hiding the page starts its animations afresh, and it is measured at each stage of them.
_WIDTH_AT = """size => {
    const root = document.documentElement;
    const [left, top] = [scrollX, scrollY];
    Object.assign(root.style, { fontSize: size, display: "none" });
    root.offsetWidth;
    root.style.display = "";
    const animations = document.getAnimations();
    const excesses = [0, 0.25, 0.5, 0.75, 1].map(part => {
        for (const each of animations) each.currentTime = part * each.effect.getTiming().duration;
        return root.scrollWidth - root.clientWidth;
    });
    root.style.fontSize = "";
    scrollTo(left, top);
    return Math.max(...excesses);
}"""


def axe_faults(page):
    """What axe finds in either theme, with everything unfolded.

    The themes differ only in colour. The rules about colour are the slowest, so they are run
    only on the sorts of text that have not passed them before.
    """
    if not page.evaluate("'loadAxe' in window"):
        # The tab's later pages then have it compiled already.
        page.add_init_script(_AXE)
        page.evaluate(_AXE + "; null")
    page.evaluate("loadAxe()")
    page.evaluate(_OPEN_ALL)
    page.evaluate(_PLAIN_PAPER)
    no_colours = {rule: {"enabled": False} for rule in _COLOUR_RULES}
    found = _violations(page, "document", runOnly=_WCAG, rules=no_colours)
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme, reduced_motion="reduce")
        found += [f"{scheme}: {fault}" for fault in _colour_faults(page)]
    return [f"{page.url} {fault}" for fault in found]


def _colour_faults(page):
    """A live update can replace the elements while they are judged. They are then found again."""
    for _ in range(10):
        if not (looks := page.evaluate(_NEW_LOOKS, "\n".join(_looks_that_passed))):
            return []
        try:
            faults = _violations(page, "unjudged", runOnly=_COLOUR_RULES)
        except Error:
            if page.evaluate(_STILL_THERE):
                raise
            continue
        if faults or page.evaluate(_STILL_THERE):
            _looks_that_passed.update(() if faults else looks)
            return faults
    raise AssertionError(f"{page.url} changes too often for its colours to be judged.")


def _violations(page, scope, **options):
    # Preloading copies style sheets into the page, which the CSP refuses.
    options |= {"preload": False, "resultTypes": ["violations"]}
    rules = page.evaluate(f"async (o) => (await axe.run({scope}, o)).violations", options)
    return [f"{rule['id']} at {node['target']}" for rule in rules for node in rule["nodes"]]


def overflow_faults(page):
    """Whether the page scrolls sideways, at the usual text size or at twice that."""
    page.emulate_media(reduced_motion="no-preference")
    excesses = {size: page.evaluate(_WIDTH_AT, size) for size in ("100%", "200%")}
    return [
        f"{page.url} is {excess} px too wide at {size}"
        for size, excess in excesses.items()
        if excess > 0
    ]
