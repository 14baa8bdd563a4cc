import re
from dataclasses import replace
from datetime import UTC, datetime
from html import escape
from itertools import product
from zoneinfo import ZoneInfo

import pytest
from markdown_it import MarkdownIt

from common.markup import STYLES
from fleets.coordinates import Coordinate
from salvo.domain.position import Position
from salvo.domain.posts.forum import Forum
from salvo.domain.summaries import RoundReport, RoundStatus
from salvo.rules.bulletin import Bulletin, PublicWave, bulletin_for
from salvo.rules.game import Game
from salvo.rules.results import Splash
from sessions_app.models import Session

ROUND = "https://example.org/g/FALL/rounds/4"
DUE = datetime(2026, 11, 2, 0, 0, tzinfo=UTC)
D4, E5 = Coordinate(3, 3), Coordinate(4, 4)
WAVE = PublicWave((Splash(D4, True, 3), Splash(E5, False, 1)), ("Cy",))
BULLETIN = Bulletin(4, 15, False, (WAVE,), {}, ("Di",), ("Ada", "Bo"))
POST = RoundReport(BULLETIN, 1, RoundStatus(5, 4, DUE, one_at_a_time=True))
AWKWARD = ["[b]x[/b]", "[url=//x]y", "<img src=x>", "**a**_b_", "![a](b)", "`c` &amp; ~~d~~", "a\\"]
AWKWARD += ["- a", "1. a", "# a"]


def write_results(report, style):
    title = report.bulletin.left[0] if report.ending else "Autumn"
    session = Session(code="FALL", title=title, time_zone="America/New_York")
    return Forum(Position(session, [], [], []), "https://example.org", style).results(report)


def with_name(name):
    bulletin = replace(BULLETIN, waves=(replace(WAVE, eliminated=(name,)),), left=(name,))
    return RoundReport(bulletin, 1, None, f"{name} wins.", substitutions=[(name, name)])


def test_the_plain_post():
    assert write_results(POST, STYLES["text"]) == (
        "Round 4 results: Autumn\n\n"
        "Left the game: Di\n\n"
        "D4 hit x3, E5 miss\nEliminated: Cy\n\n"
        f"Chart of round 4: {ROUND}.png\n\n"
        "Still afloat (2): Ada, Bo\n"
        "Round 5: 4 shots each, due Sunday 1 November 2026, 19:00 EST (Monday 00:00 UTC). "
        "Shots land one at a time, in the order in which you list them.\n\n"
        f"Full results: {ROUND}/\n"
    )


@pytest.mark.parametrize(
    ("style", "hit", "image"),
    [
        ("bbcode", "[b]D4 hit x3[/b], E5 miss", f"[img]{ROUND}.png[/img]"),
        ("markdown", "**D4 hit x3**, E5 miss", f"]({ROUND}.png)"),
    ],
)
def test_marked_up_posts_show_the_picture_and_announce_the_next_round(style, hit, image):
    words = write_results(POST, STYLES[style])
    assert hit in words
    assert image in words
    assert "Round 5: 4 shots each" in words


def test_waves_are_published_one_by_one():
    waves = (WAVE, PublicWave((Splash(E5, False, 1),), ()))
    post = replace(POST, bulletin=replace(BULLETIN, one_at_a_time=True, waves=waves))
    assert "Wave 1\nD4 hit x3, E5 miss\nEliminated: Cy\n\nWave 2\nE5 miss" in (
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


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize(
    "name", ["@everyone", "<@123>", "https://evil.example/x", "www.evil.example", "evil.example"]
)
def test_a_name_pings_nobody_and_makes_no_link(style, name):
    post = write_results(with_name(name), STYLES[style]).replace("https://example.org", "")
    assert not re.search(r"@|://|\.[a-z]", post.replace("4.png", ""))


@pytest.mark.parametrize("style", STYLES)
def test_a_hosts_own_link_stays_one(style):
    words = STYLES[style].prose("@all see https://forum.example/t/my_topic/9, please")
    assert ("https://forum.example/t/my_topic/9," in words, "@" in words) == (True, False)


@pytest.mark.parametrize(
    ("style", "zone", "written"),
    [
        ("text", "UTC", "Monday 2 November 2026, 00:00 UTC"),
        ("text", "America/Sao_Paulo", "21:00 Sao Paulo (UTC-3) (Monday 00:00 UTC)"),
        ("discord", "UTC", "<t:1793577600:F>"),
        ("discourse", "Asia/Tokyo", '[date=2026-11-02 time=00:00:00 timezone="UTC"]'),
    ],
)
def test_times(style, zone, written):
    assert STYLES[style].time(DUE, ZoneInfo(zone)).endswith(written)


def test_discord_gets_no_entity_and_no_image_markup():
    post = write_results(with_name("A&B <x> *y*"), STYLES["discord"])
    assert r"A&B \<x\> \*y\*" in post
    assert "**Hits:** D4 x3\nMisses: E5" in post
    assert "![" not in post


def test_the_busiest_round_splits_at_line_ends_into_messages_that_discord_takes():
    cells = (Coordinate(*place) for place in product(range(25), repeat=2))
    wave = PublicWave(tuple(Splash(cell, cell.row % 2 == 0, 2) for cell in cells), ())
    bulletin = replace(BULLETIN, waves=(wave,), survivors=("🚢_" * 20,) * 40)
    post = write_results(replace(POST, bulletin=bulletin), STYLES["discord"])
    messages = STYLES["discord"].split(post)
    assert max(len(message.encode("utf-16-le")) // 2 for message in messages) <= 2000
    assert [line for line in "\n".join(messages).splitlines() if line] == [
        line for line in post.splitlines() if line
    ]


def test_a_bulletin_is_the_same_whoever_fired():
    game, names = Game.start(bytes(32), 5), list("abcde")
    volleys = [[Coordinate(row, column) for column in range(3)] for row in range(5)]
    one = game.resolve(dict(enumerate(volleys, start=1)), 3)
    other = game.resolve(dict(enumerate(reversed(volleys), start=1)), 3)
    assert repr(bulletin_for(one, names, 1)) == repr(bulletin_for(other, names, 1))
