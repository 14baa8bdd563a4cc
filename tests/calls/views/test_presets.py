"""The cards on the forms for a new session, practice and series."""

import re

import pytest

from calls.rules.formats import Format
from series.models import Series
from sessions_app.models import Session
from tests.support.radio import radio

pytestmark = pytest.mark.django_db

FORMS = ["/organize/new/", "/organize/new/practice/", "/series/new/"]


def checked_card(page):
    return re.search(r'name="mode" value="(\w+)"[^>]* checked', page.text)[1]


def chosen_lives(page):
    select = re.search(r'<select name="lives".*?</select>', page.text, re.DOTALL)[0]
    return re.search(r'value="(\d*)" selected', select)[1]


@pytest.mark.parametrize("path", FORMS)
def test_each_card_says_how_long_it_takes_and_the_official_game_is_chosen(host_client, path):
    page = host_client.get(path)
    assert checked_card(page) == "radio"
    assert re.findall(r'<b>([^<]+)</b> <span class="length">([^<]+)', page.text) == [
        ("Official game", "about 30 minutes"),
        ("Short game", "about 15 minutes"),
        ("Players fire", "about 15 minutes"),
        ("Salvo", "days or weeks"),
    ]


@pytest.mark.parametrize("path", FORMS)
@pytest.mark.parametrize(
    ("sent", "lives", "fire"),
    [
        ({"mode": "radio", "lives": ""}, 17, False),
        ({"mode": "short", "lives": ""}, 5, False),
        ({"mode": "fire", "lives": ""}, 5, True),
        ({"mode": "fire", "lives": 9}, 9, True),
        ({"mode": "radio", "lives": 1, "fire": 1}, 1, True),
    ],
)
def test_a_card_gives_what_no_field_does(host_client, path, sent, lives, fire):
    assert (
        host_client.post(path, {"title": "Friday net", "language": "en", **sent}).status_code == 302
    )
    made = (Series if "series" in path else Session).objects.get()
    chosen = Format.of(made.options)
    assert (made.mode, chosen.lives, chosen.fire) == ("radio", lives, fire)


@pytest.mark.parametrize(
    ("sent", "error"),
    [
        ({"mode": "fire", "lives": 17}, "Players fire only in a short game"),
        ({"mode": "radio", "by_itself": "on"}, "Only a short game can run by itself"),
    ],
)
def test_a_setting_that_does_not_suit_the_card_is_shown_with_the_reason(host_client, sent, error):
    page = host_client.post("/organize/new/", {"title": "Friday net", **sent})
    assert error in page.text.partition("<details open>")[2]
    assert (page.status_code, checked_card(page)) == (422, sent["mode"])
    assert not Session.objects.exists()


@pytest.mark.parametrize(
    ("options", "card", "lives"),
    [({}, "radio", ""), ({"lives": 9}, "short", "9"), ({"lives": 5, "fire": True}, "fire", "")],
)
def test_a_copy_starts_on_its_card_and_can_leave_it(host, host_client, options, card, lives):
    path = f"/organize/new/?copy={radio(host, options=options).code}"
    page = host_client.get(path)
    assert (checked_card(page), chosen_lives(page)) == (card, lives)
    host_client.post(path, {"title": "Next week", "mode": "radio", "lives": ""})
    chosen = Format.of(Session.objects.get(title="Next week").options)
    assert (chosen.lives, chosen.fire) == (17, False)
