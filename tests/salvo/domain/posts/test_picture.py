from io import BytesIO

import pytest
from PIL import Image, ImageChops, ImageStat

from fleets.coordinates import Coordinate
from salvo.domain.posts import picture
from salvo.domain.posts.picture import draw_round
from salvo.rules.bulletin import Bulletin, PublicWave
from salvo.rules.results import Splash

D4 = Coordinate(3, 3)


def grey(size=15, splashes=(), earlier=None, sunk=None):
    """The grid's top left in shades of grey, clear of the caption and its totals."""
    bulletin = Bulletin(4, size, False, (PublicWave(splashes, (), sunk),), earlier or {}, (), ())
    image = Image.open(BytesIO(draw_round(bulletin, "FORUM7")))
    assert image.format == "PNG"
    return image.convert("L").crop((0, 60, 300, 360))


def ink(one, other):
    return ImageStat.Stat(ImageChops.difference(one, other)).sum[0] / 255


@pytest.mark.parametrize("size", [15, 20, 25])
def test_the_picture_reads_without_colour_and_this_round_stands_out(size):
    empty = grey(size)
    hit, miss = (grey(size, (Splash(D4, result, 1),)) for result in (True, False))
    old_hit, old_miss = (grey(size, earlier={D4: result}) for result in (True, False))
    assert min(ink(empty, hit), ink(empty, miss)) > 3 * ink(empty, old_hit)
    assert ink(empty, old_miss) > 8
    assert ink(hit, miss) > 200
    assert ink(old_hit, old_miss) > 15
    assert ink(hit, grey(size, (Splash(D4, True, 2),))) > 15
    assert ink(hit, grey(size, (Splash(D4, True, 1),), sunk=((D4,),))) > 50


@pytest.mark.parametrize("letter", "äöüßÄÖÜáéíóúñ¿¡·")
def test_its_font_has_the_letters_of_spanish_and_german(letter):
    font = picture._font(20)
    assert bytes(font.getmask(letter)) != bytes(font.getmask("中"))
