"""WCAG 2.2 AA, as far as a program can check it."""

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import Error

_AXE = f"window.loadAxe = function () {{ {Axe().axe_script}\n}}"
_WCAG = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]
_COLOUR_RULES = ["color-contrast", "link-in-text-block"]
_SIZE_RULES = ["target-size"]

# A look is a sort of text: all that decides whether its colours can be read. This returns the
# page's looks, one to a line, and leaves the elements of each in `window.looks`.
_TEXT_LOOKS = """() => {
    document.getAnimations().forEach(each => each.finish());
    window.looks = {};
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
        if (look) (looks[look] ??= []).push(element);
        for (const child of element.children) read(child, behind);
    })(document.documentElement, "");
    return Object.keys(looks).join("\\n");
}"""
# The same for the targets of a finger, where a look is a target's shape and that of its neighbours.
# One that is 24 pixels each way and uncovered, or that has no other so near, cannot be too small.
_TARGET_LOOKS = """() => {
    document.getAnimations().forEach(each => each.finish());
    window.looks = {};
    const focusable = "a, button, input, select, textarea, summary, [tabindex], [contenteditable]";
    const targets = [...document.querySelectorAll(focusable)]
        .filter(element => element.checkVisibility({ visibilityProperty: true }))
        .map(element => ({ element, ...element.getBoundingClientRect().toJSON() }));
    const gap = (a, b) =>
        Math.max(a.left - b.right, b.left - a.right, a.top - b.bottom, b.top - a.bottom);
    const isInline = element => getComputedStyle(element).display === "inline";
    const sentenceOf = element =>
        isInline(element) ? sentenceOf(element.parentElement) : element.textContent;
    for (const [index, target] of targets.entries()) {
        const { element } = target;
        const near = targets.filter(other => other !== target && gap(target, other) < 24);
        const isCovered = near.some(
            other => gap(target, other) < -0.01 && !other.element.contains(element));
        const isSmall = [...element.getClientRects()].some(r => Math.min(r.width, r.height) < 24);
        if (!isCovered && !(isSmall && near.length)) continue;
        const shapes = [target, ...near].map(({ element, x, y, width, height }) => [
            element.tagName, element.role, element.tabIndex, element.disabled,
            [x - target.x, y - target.y, width, height].map(length => length.toFixed(1)),
        ]);
        // A link within a sentence is exempt. Which of two targets is on top is left to axe.
        const look = JSON.stringify([
            shapes, isInline(element) && sentenceOf(element), isCovered && [location.href, index],
        ]);
        looks[look] = [element];
    }
    return Object.keys(looks).join("\\n");
}"""
_PICK = """lines => {
    window.unjudged = lines.split("\\n").flatMap(look => looks[look]);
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

    The themes differ only in colour. The rules about colour and size are by far the slowest, so
    they are run only on the sorts of text and of target that have not passed them before.
    """
    if not page.evaluate("'loadAxe' in window"):
        # The tab's later pages then have it compiled already.
        page.add_init_script(_AXE)
        page.evaluate(_AXE + "; null")
    page.evaluate("loadAxe()")
    page.evaluate(_OPEN_ALL)
    page.evaluate(_PLAIN_PAPER)
    not_yet = {rule: {"enabled": False} for rule in _COLOUR_RULES + _SIZE_RULES}
    found = _violations(page, "document", runOnly=_WCAG, rules=not_yet)
    found += _new_faults(page, _TARGET_LOOKS, _SIZE_RULES)
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme, reduced_motion="reduce")
        found += [f"{scheme}: {fault}" for fault in _new_faults(page, _TEXT_LOOKS, _COLOUR_RULES)]
    return [f"{page.url} {fault}" for fault in found]


def _new_faults(page, find_looks, rules):
    """A live update can replace the elements while they are judged. They are then found again."""
    for _ in range(10):
        if not (looks := set(page.evaluate(find_looks).split("\n")) - _looks_that_passed - {""}):
            return []
        page.evaluate(_PICK, "\n".join(sorted(looks)))
        try:
            faults = _violations(page, "unjudged", runOnly=rules)
        except Error:
            if page.evaluate(_STILL_THERE):
                raise
            continue
        if faults or page.evaluate(_STILL_THERE):
            _looks_that_passed.update(() if faults else looks)
            return faults
    raise AssertionError(f"{page.url} changes too often to be judged.")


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
