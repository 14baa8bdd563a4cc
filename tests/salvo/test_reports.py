import re
from dataclasses import replace
from datetime import UTC, datetime
from html import escape
from io import BytesIO
from zoneinfo import ZoneInfo

import pytest
from markdown_it import MarkdownIt
from PIL import Image, ImageChops, ImageStat

from fleets.coordinates import Coordinate
from salvo.reports.bulletin import Bulletin, PublicWave, bulletin_for
from salvo.reports.markup import STYLES
from salvo.reports.picture import draw_round
from salvo.reports.posts import NextRound, Post, write_results, write_time
from salvo.rules import Game, Splash

NEW_YORK = ZoneInfo("America/New_York")
DUE = datetime(2026, 11, 2, 0, 0, tzinfo=UTC)
D4, E5 = Coordinate(3, 3), Coordinate(4, 4)
WAVE = PublicWave((Splash(D4, True, 3), Splash(E5, False, 1)), ("Cy",))
BULLETIN = Bulletin(4, 15, False, (WAVE,), {}, ("Di",), ("Ada", "Bo"))
POST = Post(
    "Autumn",
    BULLETIN,
    NextRound(5, 4, DUE, NEW_YORK, one_at_a_time=True),
    "https://example.org/4/",
    "https://example.org/4.png",
)
AWKWARD = ["[b]x[/b]", "[url=//x]y", "<img src=x>", "**a**_b_", "![a](b)", "`c` &amp; ~~d~~", "a\\"]


def with_name(name):
    bulletin = replace(BULLETIN, waves=(replace(WAVE, eliminated=(name,)),), left=(name,))
    return replace(POST, title=name, bulletin=bulletin, sequel=f"{name} wins.")


def test_the_plain_post():
    assert write_results(POST, STYLES["text"]) == (
        "Round 4 results: Autumn\n\n"
        "Left the game: Di\n\n"
        "D4 hit x3, E5 miss\nEliminated: Cy\n\n"
        "Chart of round 4: https://example.org/4.png\n\n"
        "Still afloat (2): Ada, Bo\n"
        "Round 5: 4 shots each, due Sunday 1 November 2026, 19:00 EST (Monday 00:00 UTC). "
        "Shots land one at a time, in the order in which you list them.\n\n"
        "Full results: https://example.org/4/\n"
    )


@pytest.mark.parametrize(
    ("style", "hit", "image"),
    [
        ("bbcode", "[b]D4 hit x3[/b], E5 miss", "[img]https://example.org/4.png[/img]"),
        ("markdown", "**D4 hit x3**, E5 miss", "](https://example.org/4.png)"),
    ],
)
def test_marked_up_posts_show_the_picture_and_announce_the_next_round(style, hit, image):
    words = write_results(POST, STYLES[style])
    assert hit in words
    assert image in words
    assert "Round 5: 4 shots each" in words


def test_waves_are_published_one_by_one():
    waves = (WAVE, PublicWave((), ()))
    post = replace(POST, bulletin=replace(BULLETIN, one_at_a_time=True, waves=waves))
    assert "Wave 1\nD4 hit x3, E5 miss\nEliminated: Cy\n\nWave 2\nNo shots were fired." in (
        write_results(post, STYLES["text"])
    )


@pytest.mark.parametrize("name", AWKWARD)
def test_names_stay_text_in_markdown(name):
    render = MarkdownIt().enable("strikethrough").render
    expected = render(write_results(with_name("NAME"), STYLES["markdown"]))
    rendered = render(write_results(with_name(name), STYLES["markdown"]))
    assert rendered == expected.replace("NAME", escape(name))


@pytest.mark.parametrize("name", [*AWKWARD, "@everyone", "two\nlines"])
def test_names_stay_text_in_bbcode(name):
    def structure(post):
        return re.findall(r"\[.*?\]|[<>@\n]", write_results(post, STYLES["bbcode"]))

    assert structure(with_name(name)) == structure(with_name("NAME"))


def test_utc_is_not_written_twice():
    assert write_time(DUE, ZoneInfo("UTC")) == "Monday 2 November 2026, 00:00 UTC"


def test_a_bulletin_is_the_same_whoever_fired():
    game, names = Game.start(bytes(32), 5), list("abcde")
    volleys = [[Coordinate(row, column) for column in range(3)] for row in range(5)]
    one = game.resolve(dict(enumerate(volleys, start=1)), 3)
    other = game.resolve(dict(enumerate(reversed(volleys), start=1)), 3)
    assert repr(bulletin_for(one, names, 1)) == repr(bulletin_for(other, names, 1))


def grey(size=15, splashes=(), earlier=None):
    """The grid's top left in shades of grey, clear of the caption and its totals."""
    bulletin = replace(
        BULLETIN, size=size, waves=(PublicWave(splashes, ()),), earlier=earlier or {}
    )
    picture = Image.open(BytesIO(draw_round(bulletin, "FORUM7")))
    assert picture.format == "PNG"
    return picture.convert("L").crop((0, 60, 300, 360))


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
