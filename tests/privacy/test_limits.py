"""Each limit lets through the most that it allows, and names itself when it refuses one more."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from sessions_app.domain import roster
from sessions_app.models import Seat, Session
from tests.support.games import fresh, phone_of
from tests.support.radio import radio
from tests.support.salvo import locked_salvo, open_salvo

pytestmark = [pytest.mark.both_databases, pytest.mark.django_db]


def assert_refused(response, limit, status=422):
    assert response.status_code == status
    assert limit in response.text


def test_a_name(client, host):
    page = f"/g/{radio(host, [], locked=False).code}/join/"
    assert_refused(client.post(page, {"name": "ﷺ" * 41}), "40 characters")
    # No character grows more on being folded.
    assert client.post(page, {"name": "ﷺ" * 40}).status_code == 302


def test_an_announcement(host_client):
    fields = {"title": "Net", "mode": "radio", "prize": "p" * 4000, "details": "d" * 6000}
    assert_refused(host_client.post("/organize/new/", fields | {"eligibility": "e"}), "10,000")
    assert not Session.objects.exists()
    assert host_client.post("/organize/new/", fields).status_code == 302


def test_a_pasted_message(host, host_client):
    code, longest = locked_salvo(host).code, "D4 " + "z" * 9997
    for sender, page, field, accepted in [
        (phone_of("Ada"), f"/g/{code}/orders/", "shots", 200),
        (host_client, f"/organize/{code}/orders/", "message", 200),
    ]:
        fields = {"player": 1} if sender is host_client else {"round": 1}
        assert_refused(sender.post(page, fields | {field: f"{longest}z"}), "10,000")
        assert sender.post(page, fields | {field: longest}).status_code == accepted


def test_an_upload(host, host_client):
    page = f"/organize/{radio(host, locked=False).code}/add/"
    file = SimpleUploadedFile("names.csv", b"Ada\n" * 2**19)
    assert_refused(host_client.post(page, {"file": file}), "2 MB", 413)


def test_a_salvo_roster(host):
    page = f"/g/{open_salvo(host, 39).code}/join/"
    assert phone_of("Last").post(page, {"name": "Last"}).status_code == 302
    assert_refused(phone_of("Late").post(page, {"name": "Late"}), "40 players")


@pytest.mark.slow
def test_a_radio_roster_and_a_flood_that_fills_it(host, host_client):
    session = radio(host, ["Ada"], locked=False, sealed=True)
    roster.add_players(session, host, [f"Bot {number}" for number in range(8998)])
    session.entries.update(added_by_organizer=False)
    page = f"/g/{session.code}/join/"
    assert phone_of("Last").post(page, {"name": "Last"}).status_code == 302
    assert_refused(phone_of("Late").post(page, {"name": "Late"}), "9,000 players")

    since = session.entries.get(name="Bot 0").joined_at.isoformat()
    cleared = host_client.post(f"/organize/{session.code}/registration/flood/", {"since": since})
    assert cleared.status_code == 302
    assert [entry.name for entry in session.entries.all()] == ["Ada"]
    assert Seat.objects.count() == 1
    assert not fresh(session).takes_registrations


def test_text_far_past_any_limit_is_refused_before_it_is_cleaned(client, host):
    code, pile = radio(host, [], locked=False).code, "a" + "\u0301\u0316" * 50_000
    assert_refused(client.post(f"/g/{code}/join/", {"name": pile}), "40 characters")
    assert_refused(client.post(f"/g/{code}/rejoin/", {"rejoin_code": pile}), "far too long")
