"""The README's picture: the big screen and a phone in one game. `scripts/screenshot` runs it."""

import io
import sys
import tempfile

from PIL import Image, ImageDraw

from tests.support.browser import open_devices
from tests.support.night import Phone
from tests.support.server import Server
from tests.support.whole_games import Game

_MARGIN = 24
_BEZEL = 12

_ANNOUNCE = '''
from accounts.models import User
from tests.support.radio import radio

names = """
    Albatross Anchor Beacon Bosun Breaker Compass DL7ZZ Driftwood EA3KR Foghorn Gale Halyard K1ABC
    Kestrel Marlin Mariner N4QRP Osprey Petrel Rosa Sextant Skipper Søren Tern Topsail WØXYZ Zoë
""".split()
host = User.objects.get()
radio(host, names, locked=False, title="Friday night net", code="FRI7", options={"lives": 5})
'''


def main(path):
    with (
        tempfile.TemporaryDirectory() as folder,
        Server(folder) as server,
        open_devices() as devices,
    ):
        server.python(_ANNOUNCE)
        options = {"color_scheme": "dark", "reduced_motion": "reduce"}
        phone = Phone.joining(devices, server, "FRI7", "Lighthouse", **options)
        game = Game(server.admin(), "FRI7")
        game.act("lock")
        calls = _play(game)
        hall = devices.laptop(server, viewport={"width": 1280, "height": 720}, **options)
        hall.goto("/g/FRI7/display/")
        phone.has_call(calls)
        _side_by_side(_shot(hall), _shot(phone.page)).save(path, optimize=True)


def _play(game):
    """Draw calls until a quarter of the fleets are out. Returns how many were made."""
    while True:
        game.act("call", draw=1)
        record = game.record()
        if sum(line["status"] == "eliminated" for line in record["roster"]) >= 7:
            return len(record["calls"])


def _shot(page):
    return Image.open(io.BytesIO(page.screenshot()))


def _side_by_side(hall, phone):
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
