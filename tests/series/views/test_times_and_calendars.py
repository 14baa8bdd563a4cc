"""What every form that takes a time, and every page that offers a calendar, has in common."""

import re
from datetime import UTC, datetime
from urllib.parse import parse_qs

import pytest

from tests.series.season import FRIDAYS, new_series, open_game
from tests.support.games import fresh
from tests.support.salvo import running_salvo, words

pytestmark = [pytest.mark.django_db, pytest.mark.usefixtures("clock")]


@pytest.fixture
def codes(host):
    game = open_game(new_series(host, schedule=FRIDAYS))
    return {"radio": game.code, "salvo": running_salvo(host, time_zone="America/Chicago").code}


@pytest.mark.parametrize(
    ("path", "field"),
    [
        ("/organize/new/", "starts_at"),
        ("/organize/{radio}/settings/", "registration_deadline"),
        ("/organize/{radio}/reschedule/", "starts_at"),
        ("/organize/{salvo}/extend/", "deadline"),
        ("/series/FRIDAY/next/", "starts_at"),
        ("/series/FRIDAY/schedule/2027-03-12/", "starts_at"),
    ],
)
def test_a_time_that_the_clocks_skip_is_refused_in_plain_words(host_client, codes, path, field):
    typed = {"title": "Net", "mode": "radio", "time_zone": "America/Chicago", "change": "move"}
    page = host_client.post(path.format(**codes), typed | {field: "2027-03-14T02:30"})
    assert page.status_code == 422
    assert (
        "There is no 02:30 on that day in America/Chicago, because the clocks go forward. "
        "Choose another time, such as 03:30."
    ) in words(page)
    assert 'value="2027-03-14T02:30"' in page.text


def test_a_time_that_comes_twice_is_the_first(host, host_client):
    series = new_series(host, schedule=FRIDAYS)
    host_client.post("/series/FRIDAY/next/", {"starts_at": "2027-11-07T01:30"})
    assert fresh(series).sessions().get().starts_at == datetime(2027, 11, 7, 6, 30, tzinfo=UTC)


@pytest.mark.parametrize(
    ("page", "calendar"),
    [
        ("/s/FRIDAY/", "/s/FRIDAY/calendar.ics"),
        ("/organize/{radio}/share/", "/g/{radio}/calendar.ics"),
        ("/g/{salvo}/results/", "/g/{salvo}/deadlines.ics"),
    ],
)
def test_android_subscribes_through_google(settings, host_client, codes, page, calendar):
    settings.PUBLIC_URL = "https://play.example.org"
    text = host_client.get(page.format(**codes)).text
    (query,) = re.findall(r'href="https://calendar.google.com/calendar/render\?(.*?)"', text)
    webcal = f"webcal://play.example.org{calendar.format(**codes)}"
    assert parse_qs(query) == {"cid": [webcal]}
    assert f'href="{webcal}"' in text


def test_google_is_not_offered_an_address_that_it_cannot_reach(settings, host, client):
    settings.PUBLIC_URL = "http://192.168.1.20:8000"
    new_series(host)
    page = client.get("/s/FRIDAY/").text
    assert "google" not in page
    assert 'href="/s/FRIDAY/calendar.ics"' in page
