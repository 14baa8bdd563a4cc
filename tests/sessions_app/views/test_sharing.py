import re
from datetime import UTC, datetime, timedelta
from io import BytesIO

import pytest
import segno
from icalendar import Calendar
from PIL import Image

from sessions_app.domain import lifecycle, outcomes, roster
from sessions_app.domain.announcement import announcement_text
from sessions_app.domain.creation import create_session
from sessions_app.domain.settings import change_settings
from sessions_app.models import StatusChange
from tests.support.games import fresh

pytestmark = pytest.mark.django_db

SITE = "https://play.example.org"
START = datetime(2031, 1, 11, 0, 0, tzinfo=UTC)
HOSTILE = '<script>x</script>"; a,b\\\r\nEND:VEVENT\r\nBEGIN:VEVENT\nX-Evil:1 😀'


@pytest.fixture(autouse=True)
def _public_url(settings):
    settings.PUBLIC_URL = SITE


@pytest.fixture
def session(host):
    return create_session(
        host,
        mode="radio",
        title="Friday net",
        code="FRI7",
        starts_at=START,
        time_zone="America/New_York",
        prize="A mug",
        details="Channel 7",
    )


def finish(session, host):
    loser, _ = roster.add_players(session, host, ["Ann", "Bob"])
    roster.lock(session, host)
    outcomes.change_status(fresh(session), loser, StatusChange.Kind.DISQUALIFIED, host, "Cheated")


def event_of(client, session):
    [event] = Calendar.from_ical(client.get(f"/g/{session.code}/calendar.ics").content).events
    return event


def dark_modules(svg):
    """The cells that the drawing's one stroked path covers, as (row, column)."""
    cells, x, y = set(), 0, 0
    path = re.search(r'stroke="#000" d="([^"]+)"', svg)[1]
    for right, down, length in re.findall(r"[Mm](-?[\d.]+)[ ]?(-?[\d.]+)h(\d+)", path):
        x, y = x + int(right), y + float(down)
        cells |= {(int(y), x + step) for step in range(int(length))}
        x += int(length)
    return cells


def modules_for(url):
    rows = segno.make_qr(url, error="m").matrix_iter(border=4)
    return {(y, x) for y, row in enumerate(rows) for x, dark in enumerate(row) if dark}


def test_the_share_page_is_for_the_hosts(client, host_client, session, django_user_model):
    page = "/organize/FRI7/share/"
    assert client.get(page).url == f"/accounts/login/?next={page}"
    client.force_login(django_user_model.objects.create_user("other"))
    assert client.get(page).status_code == 403
    assert host_client.post(page).status_code == 405


def test_the_share_page_offers_every_way_in(host_client, host, session):
    page = host_client.get("/organize/FRI7/share/").text
    for offered in [f"{SITE}/g/FRI7/", f"{SITE}/o/{host.slug}/", f"{SITE}/g/FRI7/calendar.ics"]:
        assert f">{offered}</textarea>" in page
    assert "Foxtrot Romeo India" in page
    assert "does not lead to this session" not in page


def test_the_share_page_says_what_is_missing(host_client, host):
    session = create_session(host, mode="radio", title="Quiet", listed=False)
    page = host_client.get(f"/organize/{session.code}/share/").text
    assert "which is not listed" in page
    assert "needs a start time" in page


def test_the_announcement_states_the_terms_in_the_sessions_zone(session):
    lines = announcement_text(session, f"{SITE}/g/FRI7/").splitlines()
    assert lines[:2] == ["Friday net", "Radio Battleship, hosted by Net Control"]
    stated = ["Starts: Fri 10 Jan 2031, 19:00 EST", f"Join: {SITE}/g/FRI7/", "Prize: A mug"]
    assert {*stated, "Channel 7"} <= set(lines)
    assert not [line for line in lines if line.startswith("Who may play")]


def test_the_announcement_invites_only_to_what_is_still_possible(session, host):
    finish(session, host)
    assert "Watch: link" in announcement_text(fresh(session), "link")
    lifecycle.cancel(session, host, "Storm.")
    assert "was cancelled. Storm." in announcement_text(fresh(session), "link")


@pytest.mark.parametrize("page", ["/organize/FRI7/share/", "/g/FRI7/poster/"])
@pytest.mark.parametrize(
    ("address", "warnings"),
    [
        (SITE, []),
        ("http://192.168.1.4", ["the local network"]),
        ("http://[::1]", ["this computer"]),
    ],
)
def test_local_addresses_carry_a_warning(host_client, session, settings, page, address, warnings):
    settings.PUBLIC_URL = address
    assert re.findall(r"works only on ([\w ]+)\.</strong>", host_client.get(page).text) == warnings


@pytest.mark.parametrize("address", [SITE, "http://localhost:8000"])
def test_every_other_page_with_a_link_to_share_warns_too(
    host_client, session, admin_user, settings, address
):
    settings.PUBLIC_URL = address
    session.cohosts.add(admin_user)
    for page in ["/organize/FRI7/", "/organize/FRI7/cohosts/", "/g/FRI7/display/"]:
        assert ("works only on" in host_client.get(page).text) == (address != SITE), page


def test_qr_codes_hold_the_public_links(client, session, host):
    for page in ["/g/FRI7/", f"/o/{host.slug}/"]:
        response = client.get(f"{page}qr.svg")
        assert response["Content-Type"] == "image/svg+xml"
        assert dark_modules(response.text) == modules_for(SITE + page)


def test_public_pages_refuse_posts_and_unknown_names(client, session, host):
    for page in ["/g/{}/poster/", "/g/{}/qr.svg", "/g/{}/calendar.ics", "/o/{}/", "/o/{}/qr.svg"]:
        known = page.format("fri-7" if page.startswith("/g/") else host.slug.upper())
        assert client.get(known).status_code in (200, 302)
        assert client.post(known).status_code == 405
        assert client.get(page.format(host.username)).status_code == 404


def test_the_calendar_follows_a_new_time_and_a_cancellation(client, session, host):
    first = event_of(client, session)
    assert (first.start, first["status"], first["url"]) == (START, "CONFIRMED", f"{SITE}/g/FRI7/")
    assert first.walk("VALARM")
    change_settings(session, host, {"starts_at": START + timedelta(days=1)})
    moved = event_of(client, session)
    assert moved.start == START + timedelta(days=1)
    lifecycle.cancel(session, host, "Storm.")
    last = event_of(client, session)
    assert (last["status"], last["summary"]) == ("CANCELLED", "Cancelled: Friday net")
    assert not last.walk("VALARM")
    assert first["uid"] == moved["uid"] == last["uid"]
    assert first["sequence"] < moved["sequence"] < last["sequence"]


def test_a_game_that_was_played_is_not_cancelled(client, session, host):
    finish(session, host)
    lifecycle.close(session, host)
    assert event_of(client, session)["status"] == "CONFIRMED"


def test_a_calendar_with_no_start_has_a_note_that_takes_up_no_time(client, host):
    session = create_session(host, mode="radio", title="Some day")
    note = event_of(client, session)
    assert (note["summary"], note["transp"]) == ("Some day: no start time yet", "TRANSPARENT")
    assert not note.walk("VALARM")


def test_hostile_text_stays_text_in_the_calendar_and_its_headers(client, host):
    session = create_session(host, mode="radio", title=HOSTILE, details=HOSTILE, starts_at=START)
    response = client.get(f"/g/{session.code}/calendar.ics")
    lines = re.split(r"\r\n|\r|\n", response.text)
    assert lines.count("BEGIN:VEVENT") == 1
    assert not [line for line in lines if line.upper().startswith("X-EVIL")]
    assert event_of(client, session)["summary"] == HOSTILE.replace("\r\n", "\n")
    assert response["Content-Disposition"] == f'inline; filename="{session.code}.ics"'


def test_hostile_text_stays_text_in_the_pages(host_client, host):
    host.display_name = "</textarea><script>x"
    host.save()
    texts = dict.fromkeys(["title", "details", "prize", "eligibility"], HOSTILE)
    code, _ = (create_session(host, mode="radio", **texts).code for _ in range(2))
    for page in [f"/organize/{code}/share/", f"/g/{code}/poster/", f"/o/{host.slug}/"]:
        text = host_client.get(page).text
        assert "&lt;script&gt;x" in text
        assert "<script>x" not in text


def test_the_permanent_link_moves_on_to_the_current_session(client, session, host):
    link = f"/o/{host.slug}/"
    response = client.get(link)
    assert (response.status_code, response.url) == (302, "/g/FRI7/")
    assert "no-store" in response["Cache-Control"]
    finish(session, host)
    assert client.get(link).url == "/g/FRI7/"
    create_session(host, mode="radio", title="Next week", code="NEXT")
    assert client.get(link).url == "/g/NEXT/"


def test_the_permanent_link_lists_several_and_never_a_hidden_one(
    client, session, host, django_user_model
):
    link = f"/o/{host.slug}/"
    other = django_user_model.objects.create_user("other")
    create_session(host, mode="radio", title="Hidden", listed=False)
    create_session(host, mode="radio", title="Hidden", practice=True)
    create_session(other, mode="radio", title="Hidden", cohosts=[host])
    second = create_session(host, mode="radio", title="Saturday net")
    several = client.get(link).text
    assert re.findall(r'href="/g/(\w+)/"', several) == [second.code, "FRI7"]
    for listed in (session, second):
        lifecycle.cancel(listed, host, "Storm.")
    none = client.get(link).text
    assert "No game is listed" in none
    assert "Hidden" not in several + none


def preview_tags(client, page):
    return dict(re.findall(r'property="og:([\w:]+)" content="([^"]*)"', client.get(page).text))


def test_a_pasted_link_shows_the_start_and_then_the_champion(client, session, host):
    tags = preview_tags(client, "/g/FRI7/")
    assert (tags["title"], tags["url"]) == ("Friday net", f"{SITE}/g/FRI7/")
    assert "Starts: Fri 10 Jan 2031, 19:00 EST" in tags["description"]
    picture = Image.open(BytesIO(client.get(tags["image"].removeprefix(SITE)).content))
    assert picture.size == (int(tags["image:width"]), int(tags["image:height"]))
    finish(session, host)
    assert "Bob is the champion" in preview_tags(client, "/g/FRI7/results/")["description"]


def test_the_share_page_offers_a_subscription(host_client, session):
    link = 'href="webcal://play.example.org/g/FRI7/calendar.ics"'
    assert link in host_client.get("/organize/FRI7/share/").text


def test_the_poster_names_a_zone_that_has_no_abbreviation(client, session, host):
    change_settings(session, host, {"time_zone": "America/Sao_Paulo"})
    assert "21:00 Sao Paulo (UTC-3)" in client.get("/g/FRI7/poster/").text
