"""The README's picture: a dashboard and a phone in the same game. `scripts/screenshot` runs it."""

import io
import sys
import tempfile

from PIL import Image, ImageDraw

from tests.support.browser import open_devices, sign_in
from tests.support.night import Organizer, Phone
from tests.support.server import Server

_MARGIN = 24
_BEZEL = 12

_ANNOUNCE = """
from accounts.models import User
from tests.support.radio import radio

host = User.objects.get()
host.display_name = "Net Control"
host.save()
names = "Albatross Anchor Beacon Bosun Breaker Compass Driftwood Foghorn Gale Kestrel Mariner"
radio(host, names.split(), locked=False, title="Friday night net", code="FRI7")
"""


def main(path):
    with (
        tempfile.TemporaryDirectory() as folder,
        Server(folder) as server,
        open_devices() as devices,
    ):
        server.python(_ANNOUNCE)
        options = {"color_scheme": "dark", "reduced_motion": "reduce"}
        phone = Phone.joining(devices, server, "FRI7", "Lighthouse", **options)
        desk = sign_in(devices.laptop(server, reduced_motion="reduce"))
        desk.goto("/organize/FRI7/")
        organizer = Organizer(desk)
        organizer.lock()
        _play(organizer, phone)
        _side_by_side(_shot(desk), _shot(phone.page)).save(path, optimize=True)


def _play(organizer, phone):
    """Follow the logical caller to the middle of the game, and stop on a hit."""
    while organizer.move < 36 or organizer.called[-1] not in phone.fleet:
        organizer.take_advice()
    organizer.wait_for_advice()
    phone.has_call(organizer.move)


def _shot(page):
    return Image.open(io.BytesIO(page.screenshot()))


def _side_by_side(desk, phone):
    width = desk.width + _MARGIN + phone.width + 2 * _BEZEL
    picture = Image.new("RGBA", (width, desk.height))
    picture.paste(desk)
    left, top = desk.width + _MARGIN, (desk.height - phone.height) // 2 - _BEZEL
    case = (left, top, width - 1, top + phone.height + 2 * _BEZEL)
    ImageDraw.Draw(picture).rounded_rectangle(case, 2 * _BEZEL, fill="#38434c")
    picture.paste(phone, (left + _BEZEL, top + _BEZEL))
    return picture


if __name__ == "__main__":
    main(sys.argv[1])
