import csv
import io

import pytest

from sessions_app.domain import lifecycle, roster
from tests.support.games import phone_of
from tests.support.radio import radio

pytestmark = pytest.mark.django_db


def downloaded(host_client, session):
    response = host_client.get(f"/organize/{session.code}/links.csv")
    _, *rows = csv.reader(io.StringIO(response.content.decode("utf-8-sig")))
    return dict(rows)


def test_the_file_lists_the_links_that_still_work(host, host_client):
    session = radio(host, ["Joined alone"], locked=False)
    roster.add_players(session, host, ["Ann", "=Bob"])
    links = downloaded(host_client, session)
    assert set(links) == {"Ann", "'=Bob"}
    assert links["Ann"] in host_client.get(f"/organize/{session.code}/links/").text

    assert "Ann" in phone_of("Ann").post(links["Ann"], follow=True).text

    assert downloaded(host_client, session) == {"'=Bob": links["'=Bob"]}


def test_a_link_is_listed_once_in_a_successor(host, host_client):
    session = radio(host, [], locked=False)
    roster.add_players(session, host, ["Ann", "Bob"])
    roster.lock(session, host)
    successor = lifecycle.restart(session, host, "The repeater failed.")

    page = host_client.get(f"/organize/{successor.code}/links/")

    assert sorted(name for _, name, _ in page.context["links"]) == ["Ann", "Bob"]
