"""Every grid's letters and numbers stand beside the cells that they name, measured on screen."""

import pytest

from benchmarks.rig.games import Game
from sessions_app.domain.devices import COOKIE
from tests.support.browser import sign_in
from tests.support.games import cookie_of
from tests.support.server import Server

# For each grid: the labels that are over a sixth of a cell from the middle of their line,
# and "the sea" if the drawing of the ships does not lie under the cells.
_MISPLACED = """grids => grids.map(grid => {
    const boxOf = node => {
        const range = new Range();
        range.selectNode(node);
        return range.getBoundingClientRect();
    };
    const cellAt = name => grid.querySelector(`[data-cell="${name}"]`).getBoundingClientRect();
    const isOff = (one, other) => Math.abs(one - other) > cellAt("A1").width / 6;
    const labels = [...grid.querySelectorAll("b")].slice(1).filter(label => {
        const text = boxOf(label.firstChild), isRow = label.getAttribute("role") == "rowheader";
        const cell = cellAt(isRow ? `${label.textContent}1` : `A${label.textContent}`);
        const [from, to] = isRow ? ["top", "bottom"] : ["left", "right"];
        return isOff((text[from] + text[to]) / 2, (cell[from] + cell[to]) / 2);
    });
    const sea = grid.querySelector("svg").getBoundingClientRect(), first = cellAt("A1");
    const last = [...grid.querySelectorAll("[data-cell]")].pop().getBoundingClientRect();
    const edges = [[first, "top"], [first, "left"], [last, "bottom"], [last, "right"]];
    const isAdrift = edges.some(([cell, edge]) => isOff(cell[edge], sea[edge]));
    return [...labels.map(label => label.textContent), ...(isAdrift ? ["the sea"] : [])];
})"""
# A phone, that phone turned, a laptop and a projector. A browser's own zoom gives such sizes too.
SCREENS = [(320, 640), (640, 320), (1366, 768), (1920, 1080)]


def assert_labels_line_up(page, paths):
    for path in paths:
        page.goto(path)
        for width, height in SCREENS:
            page.set_viewport_size({"width": width, "height": height})
            for view in each_zoom(page):
                grids = page.eval_on_selector_all(".grid:visible", _MISPLACED)
                assert grids, f"{path} shows no grid."
                assert not any(grids), f"{path} at {width} pixels, {view}: {grids}"


def each_zoom(page):
    yield "whole"
    if page.locator("#zoom").count():
        page.dispatch_event("#zoom", "click")
        assert page.locator(".sea.zoomed").count() == 1
        yield "zoomed in"
        page.eval_on_selector(".sea", "sea => sea.scrollTo(9999, 9999)")
        yield "zoomed in on the far corner"
        page.dispatch_event("#zoom", "click")


@pytest.mark.parametrize("players", [5, 16, 26])
def test_each_size_of_ocean(shared_server, devices, players):
    names = [f"Sailor {number}" for number in range(1, players)]
    game = Game.announce(shared_server, shared_server.admin(), "salvo", names)
    page = devices.laptop(shared_server)
    page.goto(f"/g/{game.code}/")
    page.fill("[name=name]", "Ada")
    with page.expect_navigation():
        page.press("[name=name]", "Enter")
    game.act("lock")

    assert_labels_line_up(page, [f"/g/{game.code}/{each}" for each in ("board/", "", "display/")])


@pytest.mark.slow
def test_every_other_grid(tmp_path, devices):
    with Server(tmp_path) as site:
        site.python("from tests.support.showcase import build; build()")
        page = sign_in(devices.laptop(site))
        page.context.add_cookies(
            [{"name": COOKIE, "value": cookie_of("Ada"), "url": site.public_url}]
        )
        seed = site.client().get("/g/RUNNING/record.json").json()["roster"][2]["seed"]
        paths = [f"/g/RUNNING/{each}" for each in ("", "board/", "card/", "display/")]
        paths += ["/organize/RUNNING/", "/g/CLOSED/calls/"]
        paths += [f"/organize/RUNNING/fleets/{seed}/", "/admin/calls/elimination/1/change/"]
        paths += ["/organize/SRUNNING/", "/organize/SRUNNING/ocean/", "/g/SCLOSED/ocean/?round=1"]
        assert_labels_line_up(page, paths)
