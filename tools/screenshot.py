"""The README's picture: the big screen and a phone in one game. `scripts/screenshot` runs it."""

import io
import random
import sys
import tempfile
from typing import Any

from PIL import Image, ImageDraw
from playwright.sync_api import Page, sync_playwright

from benchmarks.rig.games import CELLS, Game
from benchmarks.rig.server import HOST_NAME, Server
from tools import chromium

_MARGIN = 24
_BEZEL = 12

_NAMES = """
    Albatross Anchor Beacon Bosun Breaker Compass DL7ZZ Driftwood EA3KR Foghorn Gale Halyard K1ABC
    Kestrel Marlin Mariner N4QRP Osprey Petrel Rosa Sextant Skipper Søren Tern Topsail WØXYZ Zoë
    Lighthouse
"""


def main(path: str) -> None:
    with (
        tempfile.TemporaryDirectory() as folder,
        Server(folder) as server,
        sync_playwright() as playwright,
    ):
        game = Game.start(
            server,
            server.admin(),
            "radio",
            _NAMES.split(),
            title="Friday night net",
            code="FRI7",
            lives=5,
            fire=1,
        )
        player = _play(game)
        browser = playwright.chromium.launch(
            executable_path=chromium.find(),
            args=[f"--host-resolver-rules=MAP {HOST_NAME} 127.0.0.1", "--no-proxy-server"],
        )
        look: dict[str, Any] = {"reduced_motion": "reduce"}
        hall = browser.new_page(viewport={"width": 1280, "height": 720}, **look)
        phone = browser.new_page(viewport={"width": 360, "height": 640}, is_mobile=True, **look)
        for name, value in game.players[player].cookies.items():
            phone.context.add_cookies([{"name": name, "value": value, "url": server.public_url}])
        game.act("autopilot", seconds=20)
        phone.context.clear_cookies(name="messages")  # It holds "Your aim is saved".
        pages = f"{server.public_url}/g/{game.code}"
        pictures = _shot(hall, f"{pages}/display/"), _shot(phone, f"{pages}/board/")
        _side_by_side(*pictures).save(path, optimize=True)


def _play(game: Game) -> str:
    """Fire until a quarter of the fleets are out. Returns a player who is afloat and has an aim."""
    targets = random.sample(CELLS, len(CELLS))
    while True:
        game.play(random.choice(list(game.players)), "aim", cell=targets.pop(), own_ship=1)
        game.act("call", draw=1)
        afloat = [line["name"] for line in game.record()["roster"] if line["status"] == "active"]
        if len(afloat) <= len(game.players) * 3 / 4:
            player = str(afloat[0])
            own = game.fleet_of(player)
            game.play(player, "aim", cell=next(cell for cell in targets if cell not in own))
            return player


def _shot(page: Page, url: str) -> Image.Image:
    page.goto(url)
    return Image.open(io.BytesIO(page.screenshot()))


def _side_by_side(hall: Image.Image, phone: Image.Image) -> Image.Image:
    width = hall.width + _MARGIN + phone.width + 2 * _BEZEL
    picture = Image.new("RGBA", (width, hall.height))
    picture.paste(hall)
    left, top = hall.width + _MARGIN, (hall.height - phone.height) // 2 - _BEZEL
    case = (left, top, width - 1, top + phone.height + 2 * _BEZEL)
    ImageDraw.Draw(picture).rounded_rectangle(case, 2 * _BEZEL, fill="#38434c")
    picture.paste(phone, (left + _BEZEL, top + _BEZEL))
    return picture


if __name__ == "__main__":
    main(sys.argv[1])
