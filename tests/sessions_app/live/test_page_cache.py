import gzip

import pytest
from django.http import HttpResponse
from django.middleware.csrf import get_token

from calls.domain import calling
from calls.domain.playoffs import start_playoff
from sessions_app.domain import joining
from sessions_app.domain.community import describe_community
from sessions_app.live.page_cache import shared_page
from tests.support.games import device_of, phone_of
from tests.support.radio import overlapping_radio, radio, sink, sink_together
from tests.support.records import seeded_radio
from tests.support.visits import visit

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize("page", ["results/", "roster/", "record.json"])
def test_a_second_reader_costs_one_query(client, host, page, django_assert_num_queries):
    address = f"/g/{sink(radio(host), 'Ada').code}/{page}"
    first = phone_of("Ada").get(address)
    with django_assert_num_queries(1):
        second = client.get(address, headers={"Accept-Encoding": "gzip"})
    assert gzip.decompress(second.content) == first.content
    assert not first.cookies


def test_a_join_and_an_undo_show_at_once(client, host):
    lobby = radio(host, locked=False)
    assert "Dee" not in visit(client, lobby, "roster").text
    joining.join(lobby, device_of("Dee"), "Dee")
    assert "Dee" in visit(client, lobby, "roster").text
    won = sink(seeded_radio(host, ("Ada", "Cy")), "Cy")
    assert "Ada is the champion" in visit(client, won, "results").text
    calling.undo_call(won, host)
    assert "Ada is the champion" not in visit(client, won, "results").text


def test_results_learn_of_a_playoffs_champion(client, host):
    tied = sink_together(overlapping_radio(host, ("Ada", "Ben")), "Ada", "Ben")
    playoff = start_playoff(tied, host)
    assert "Ben is the champion" not in visit(client, tied, "results").text
    sink(playoff, "Ada")
    assert "Ben is the champion" in visit(client, tied, "results").text


def test_new_names_of_the_community_and_a_host_show_at_once(client, host):
    session = radio(host)
    record = f"/g/{session.code}/record.json"
    visit(client, session, "results")
    describe_community("Harbour Club", "We are independent.")
    assert "Harbour Club" in visit(client, session, "results").text
    client.get(record)
    host.display_name = "Relief"
    host.save()
    assert client.get(record).json()["organizer"] == "Relief"


def test_the_page_of_who_is_left_gets_the_communitys_new_name(client, host):
    address = f"/g/{radio(host).code}/afloat/"
    client.get(address)
    describe_community("Harbour Club", "We are independent.")
    assert "Harbour Club" in client.get(address).text


def test_a_hosts_menu_is_not_shared(client, host, host_client):
    session = radio(host)
    assert "My sessions" in visit(host_client, session, "results").text
    assert "My sessions" not in visit(client, session, "results").text


def test_a_shared_page_sees_no_cookie_and_may_hold_no_form(rf, host):
    session = radio(host)
    echo = shared_page(lambda request, _: HttpResponse(f"{request.COOKIES} {request.headers}"))
    assert b"secret" not in echo(rf.get("/a", headers={"Cookie": "seat=secret"}), session).content
    with pytest.raises(AssertionError, match="cannot be shared"):
        shared_page(lambda request, _: HttpResponse(get_token(request)))(rf.get("/b"), session)


def test_a_readers_tracking_code_is_neither_kept_nor_a_reason_to_draw_again(
    client, host, django_assert_num_queries
):
    address = f"/g/{radio(host).code}/results/"
    assert "first-reader" not in client.get(f"{address}?fbclid=first-reader").text
    with django_assert_num_queries(1):
        client.get(f"{address}?fbclid=second-reader")


def test_a_flood_of_searches_pushes_no_plain_page_out(rf, host):
    session, drawn = radio(host), []
    page = shared_page(lambda request, _: drawn.append(request.GET.get("q")) or HttpResponse())
    for query in [{}, *({"q": number} for number in range(300)), {}]:
        page(rf.get("/flooded", query), session)
    assert drawn == [None, *map(str, range(300))]
