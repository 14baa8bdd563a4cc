"""Creating and copying a session, changing its announcement, and notices (R1, R16, R17)."""

import re
from datetime import UTC, datetime

import pytest
import time_machine

from accounts.models import User
from sessions_app.domain import lifecycle, roster, settings
from sessions_app.domain.creation import create_practice
from sessions_app.models import Session
from tests.support.games import fresh
from tests.support.radio import radio
from tests.support.visits import (
    act,
    assert_refused,
    look,
    record_of,
    save_settings,
    unchanged,
    visit,
    words_of,
)

pytestmark = pytest.mark.django_db

EXCUSE = {"cause": "technical", "note": "The repeater is down."}


def create(client, query="", **fields):
    return client.post(f"/organize/new/{query}", {"title": "Friday net", "mode": "radio", **fields})


def save(client, session, **fields):
    return save_settings(client, session, **{"title": "Friday net", **fields})


def test_the_announcement_states_what_the_organizer_gave(client, host_client):
    response = create(
        host_client,
        code="fri-net 7",
        starts_at="2040-07-06T19:00",
        registration_deadline="2040-07-06T18:45",
        time_zone="America/New_York",
        eligibility="Licensed operators",
        prize="A club mug",
    )
    assert response.url == "/organize/FRINET7/"
    page = client.get("/g/FRINET7/").text
    stated = ["6 Jul 2040, 19:00 EDT", "18:45 EDT", "Licensed operators", "A club mug", "Free"]
    assert [fact for fact in [*stated, "Net Control", "Playoff"] if fact not in page] == []
    assert "Ask The World" in page
    assert "do not sponsor, endorse or administer" in page


def test_a_made_up_code_has_six_characters_that_are_hard_to_confuse(host):
    for _ in range(20):
        assert re.fullmatch("[2-9A-HJKMNP-Z]{6}", radio(host, (), locked=False).code)


@pytest.mark.parametrize(
    ("fields", "sealed"),
    [
        ({}, False),
        ({"prize": "A mug"}, True),
        ({"prize": "A mug", "sealed": "False"}, False),
        ({"sealed": "True"}, True),
    ],
)
def test_a_prize_seals_the_fleets_by_default(host_client, fields, sealed):
    create(host_client, **fields)
    assert Session.objects.get().sealed == sealed


@pytest.mark.parametrize(
    ("fields", "sentence"),
    [
        ({"code": "abc"}, "4 to 12 letters"),
        ({"code": "CAFÉ"}, "4 to 12 letters"),
        ({"code": "ta-ken"}, "The code TAKEN has been used before."),
        ({"capacity": "9001"}, "takes 1 to 9,000 players"),
        ({"starts_at": "0001-01-01T00:00"}, "between 2000 and 2200"),
        (
            {"starts_at": "2040-03-11T02:30", "time_zone": "America/New_York"},
            "the clocks go forward",
        ),
        ({"mode": "chess"}, "not one of the available choices"),
        ({"time_zone": "Mars"}, "not one of the available choices"),
    ],
)
def test_a_bad_new_session_is_refused_and_keeps_the_form(host, host_client, fields, sentence):
    with unchanged(radio(host, (), locked=False, code="TAKEN")):
        response = create(host_client, **fields)
    assert_refused(response, sentence, typed=fields.get("code", "Friday net"))


def test_the_home_page_lists_open_sessions_and_finds_any_by_its_code(client, host):
    listed = radio(host, locked=False)
    unlisted = radio(host, listed=False, code="FRI7")
    lifecycle.cancel(radio(host), host, "Storm.")
    create_practice(host, "radio")
    assert client.get("/").context["organizers"] == [(host, [listed])]
    assert client.get("/", {"code": " fri-7 "}).url == unlisted.get_absolute_url()
    assert client.get("/g/fri-7/").status_code == 200
    assert_refused(client.get("/", {"code": "FRI8"}), "No game has that code.", typed="FRI8")


def test_a_copy_is_for_next_week_at_the_same_local_time(host, host_client):
    cohost = User.objects.create_user("cora")
    last_week = radio(
        host,
        starts_at=datetime(2026, 10, 30, 23, tzinfo=UTC),  # The clocks go back two days later.
        time_zone="America/New_York",
        details="Channel 7.",
        options={"playoff": False},
        cohosts=[cohost],
    )
    query = f"?copy={last_week.code}"
    with time_machine.travel(datetime(2026, 11, 2, tzinfo=UTC)), unchanged(last_week):
        form = host_client.get(f"/organize/new/{query}").context["form"]
    create(host_client, query, **{f.name: f.value() for f in form if f.value() is not None})

    copy = Session.objects.exclude(pk=last_week.pk).get()
    assert copy.starts_at == datetime(2026, 11, 7, 0, tzinfo=UTC)
    assert (copy.details, copy.options["playoff"]) == ("Channel 7.", False)
    assert list(copy.cohosts.all()) == [cohost]
    assert bytes(copy.game_key) != bytes(last_week.game_key)
    assert (copy.entries.count(), copy.predecessor, copy.is_locked) == (0, None, False)


def test_another_organizers_session_cannot_be_copied(host_client):
    theirs = radio(User.objects.create_user("cora"), details="Channel 7.")
    assert "Channel 7." not in host_client.get(f"/organize/new/?copy={theirs.code}").text


def test_a_practice_takes_two_clicks_and_says_what_it_is(client, host_client):
    dashboard = host_client.post("/organize/new/practice/", {"mode": "radio", "language": "en"}).url
    host_client.post(f"{dashboard}lock/")
    practice = Session.objects.get()
    record = record_of(practice)
    assert (record["stage"], record["practice"]) == ("playing", True)
    assert [line["computer"] for line in record["roster"]] == [True] * 6
    assert act(host_client, practice, "call", coordinate="E4").status_code == 302
    assert_refused(host_client.post("/organize/new/practice/"), "Choose which game")


def test_while_registration_is_open_a_change_needs_no_cause(client, host, host_client):
    session = radio(host, locked=False)
    assert save(host_client, session, details="Channel 9.").url.endswith("/notice/")
    assert "has changed: the details." in visit(client, session, "live").text
    versions = record_of(session)["announcements"]
    assert [(v["version"], v["details"]) for v in versions] == [(1, ""), (2, "Channel 9.")]
    with unchanged(session):
        assert save(host_client, session, details="Channel 9.").url == session.dashboard_url


@pytest.mark.parametrize(
    "change",
    [
        {"title": "Saturday net"},
        {"prize": "No mug after all"},
        {"starts_at": "2040-07-06T19:00"},
        {"time_zone": "Europe/Oslo"},
        {"options-playoff": "false"},
    ],
    ids=lambda change: next(iter(change)),
)
def test_after_the_lock_a_change_needs_a_cause_and_reaches_everybody(
    client, host, host_client, change
):
    session = radio(host)
    with unchanged(session):
        for half in ({}, {"cause": "technical"}, {"note": "Sorry."}):
            assert_refused(save(host_client, session, **change, **half), "needs a cause")
    words = host_client.get(save(host_client, session, **change, **EXCUSE).url)
    for page in (words, visit(client, session, "live"), visit(client, session, "log")):
        assert "The cause is a technical failure. The repeater is down." in page.text
    assert record_of(session)["announcements"][-1]["cause"] == "technical"


def test_the_terms_are_fixed_once_registration_closes(host, host_client):
    session = radio(host, locked=False)
    settings.set_registration(session, host, is_open=False)
    with unchanged(session):
        response = save(host_client, session, title="Other")
    assert_refused(response, "Registration is over", typed="Other")
    assert save(host_client, session, listed="false").url == session.dashboard_url


def test_a_settings_page_from_before_the_lock_cannot_unseal_or_cap(host, host_client):
    session = radio(host, locked=False, sealed=True)
    roster.lock(session, host)
    with unchanged(session):
        save(host_client, session, sealed="False", capacity="5")


def test_the_cap_cannot_fall_below_the_roster(host, host_client):
    session = radio(host, locked=False)
    with unchanged(session):
        assert_refused(save(host_client, session, capacity="2"), "already has 3 players", "2")
    save(host_client, session, capacity="3")
    assert fresh(session).capacity == 3


def test_rescheduling_keeps_the_game_and_announces_the_new_time(client, host, host_client):
    session = radio(host, time_zone="Europe/Oslo")
    act(host_client, session, "call", coordinate="E4")
    start = {"starts_at": "2040-07-06T19:00"}
    with unchanged(session):
        refused = act(host_client, session, "reschedule", **start, note="Storm.")
    assert_refused(refused, "needs a cause", typed="Storm.")
    act(host_client, session, "reschedule", **start, **EXCUSE)
    assert "now starts on Fri 6 Jul 2040, 19:00 CEST" in visit(client, session, "live").text
    assert record_of(session)["calls"] == ["E4"]
    with unchanged(session):
        act(host_client, session, "reschedule", **start, **EXCUSE)


def test_a_notice_shows_until_it_is_replaced_or_taken_down(client, host, host_client):
    session = radio(host)
    for text in ("Tea break.", "Back in five."):
        act(host_client, session, "notice", text=text)
    pages = [visit(client, session, page) for page in ("live", "display", "results")]
    for page in [*pages, host_client.get(session.dashboard_url)]:
        assert "Back in five." in page.text
        assert "Tea break." not in page.text
    with unchanged(session):
        act(host_client, session, "notice", text="Back in five.")
        assert_refused(act(host_client, session, "notice", text="x" * 281), "280", "x" * 281)
    act(host_client, session, "notice", text="")
    assert "Notice" not in visit(client, session, "live").text
    assert "Notice: Tea break." in words_of(look(host_client, session, "log"))
