"""What the announcement page and the lists of games tell a visitor."""

import re
from datetime import timedelta

import pytest
import time_machine
from django.test import Client
from django.utils import timezone
from django.utils.html import strip_tags

from accounts.models import User
from sessions_app.domain import community, joining, notices, roster, settings
from sessions_app.models import Community
from tests.support.games import device_of, fresh, phone_of
from tests.support.radio import entry_of, radio, sink
from tests.support.salvo import open_salvo
from tests.support.visits import assert_refused, count_queries, make_move, send, visit

pytestmark = pytest.mark.django_db

JOIN = "Join the game"


def page_of(session, client=None):
    return (client or Client()).get(session.get_absolute_url()).text


class TestThePageThatTheCrowdShares:
    def test_each_visitor_has_their_own_token_and_name_and_the_present_count(self, host):
        radio(host, ['"Ada"<'])
        session = radio(host, (), locked=False)
        assert 'value="&quot;Ada&quot;&lt;"' in page_of(session, phone_of('"Ada"<'))
        for count, name in enumerate(["Ben", "Cy"]):
            client = Client(enforce_csrf_checks=True)
            page = page_of(session, client)
            assert f"<dd>{count}</dd>" in page
            assert "Ada" not in page
            token = re.search(r'"csrfmiddlewaretoken" value="(\w+)"', page)[1]
            assert send(client, session, "join", name=name, csrfmiddlewaretoken=token).url

    def test_a_join_does_not_outdate_it_and_other_changes_do(self, host):
        session = radio(host, (), locked=False)
        page_of(session)
        joining.join(session, device_of("Ada"), "Ada")
        assert count_queries(lambda: page_of(session)) == 2
        roster.add_players(session, host, ["Ben", "Cy"])
        community.describe_community("Harbour Net", "Ours alone.")
        assert "Ours alone." in page_of(session)
        settings.change_settings(session, host, {"title": "Sunday net"})
        assert "Sunday net" in page_of(session)

    def test_a_signed_in_host_has_their_own(self, host, host_client):
        session = open_salvo(host)
        assert "You host this game" in page_of(session, host_client)
        assert "You host this game" not in page_of(session)


def test_the_form_goes_at_the_deadline(host):
    deadline = timezone.now() + timedelta(minutes=5)
    session = radio(host, (), locked=False, registration_deadline=deadline)
    assert f'data-until="{deadline.isoformat()}"' in page_of(session)
    with time_machine.travel(deadline):
        assert JOIN not in page_of(session)
        assert "its deadline has passed" in page_of(session)


def test_the_home_page_is_a_picture_and_a_few_words(client):
    page = client.get("/").text
    assert 'role="img"' in page
    assert len(strip_tags(page.partition("<body")[2].partition(">")[2]).split()) < 60


def test_organizers_are_a_choice_only_when_there_are_several(client, host):
    radio(host, locked=False)
    assert "choose an organizer" not in client.get("/").text
    radio(User.objects.create_user("cora"), locked=False)
    assert "choose an organizer" in client.get("/").text


def test_a_full_game_says_so(client, host):
    session = radio(host, locked=False, capacity=3)
    assert JOIN not in page_of(session)
    assert "The roster is full" in page_of(session)
    assert ">Full<" in client.get("/").text
    assert "Open to join" not in client.get("/").text


def test_salvo_asks_for_no_radio_name(client, host):
    session = open_salvo(host)
    for page in (page_of(session), send(client, session, "join", name="").text):
        assert "radio name" not in page.lower()
        assert "on the air" not in page


def test_a_removed_player_is_told_and_one_who_withdrew_is_not(host):
    session = radio(host, locked=False)
    roster.remove(session, entry_of(session, "Ada"), host)
    assert "The host removed <bdi>Ada</bdi>" in page_of(session, phone_of("Ada"))
    send(phone_of("Ada"), session, "join", name="Ada")
    send(phone_of("Ada"), session, "withdraw")
    assert "The host removed" not in page_of(session, phone_of("Ada"))
    roster.clear_flood(session, host, session.created_at)
    assert "The host removed <bdi>Ben</bdi>" in page_of(session, phone_of("Ben"))


def test_a_game_with_no_active_host_is_neither_listed_nor_open(client, host):
    cora = User.objects.create_user("cora")
    session = radio(host, (), locked=False, cohosts=[cora])
    User.objects.filter(pk=host.pk).update(is_active=False)
    assert session.title in client.get("/").text
    assert JOIN in page_of(session)
    User.objects.update(is_active=False)
    assert session.title not in client.get("/").text
    assert JOIN not in page_of(session)
    assert_refused(send(client, session, "join", name="Ada"), "no host to run it")


def test_a_game_with_an_outcome_is_finished_in_every_list(client, host, host_client):
    def lists():
        return [client.get("/").text, host_client.get("/organize/").text]

    session = sink(radio(host, ["Ada", "Ben"]), "Ada")
    assert all(">Finished<" in page and "Under way" not in page for page in lists())
    few = count_queries(lists)
    make_move(host_client, session, "undo")
    for _ in range(3):
        radio(host)
    assert all(page.count("Under way") == 4 for page in lists())
    assert count_queries(lists) == few


def test_a_banner_about_the_settings_lapses_at_the_lock(client, host):
    session = radio(host, locked=False)
    notices.post_notice(session, host, "Channel 7 tonight.")
    settings.change_settings(session, host, {"prize": "A mug"})
    assert "has changed" in visit(client, session, "live").text
    roster.lock(session, host)
    feed = visit(client, session, "live").text
    assert "has changed" not in feed
    assert "Channel 7 tonight." in feed
    settings.change_settings(session, host, {"prize": "A cap"}, cause="safety", note="Sorry.")
    assert "The cause is safety. Sorry." in fresh(session).current_notice().text


class TestTheDisclaimer:
    FORMER = (
        "This community is independent and run by its members. Poclink, Meta, Bluehost, Google, "
        "radio makers and mobile carriers have no part in the game and judge no result."
    )

    @pytest.mark.parametrize("stored", [None, FORMER])
    def test_the_default_makes_five_denials(self, client, stored):
        if stored:
            Community.objects.create(name="Harbour Net", independence=stored)
        page = client.get("/rules/").text
        for denial in ("sponsor", "endorse", "administer", "associated", "judging or verifying"):
            assert denial in page

    def test_an_admins_own_words_stay(self, client):
        Community.objects.create(independence=f"{self.FORMER} Nor does the council.")
        assert f"{self.FORMER} Nor does the council." in client.get("/rules/").text

    def test_the_announcement_has_it_whole_and_other_pages_link_to_it(self, client, host):
        session = radio(host, locked=False)
        assert "do not sponsor" in client.get(session.get_absolute_url()).text
        roster_page = visit(client, session, "roster").text
        assert "do not sponsor" not in roster_page
        assert 'href="/rules/#independence"' in roster_page
        assert 'id="independence"' in client.get("/rules/").text

    def test_saving_only_the_name_keeps_the_default_translatable(self, admin_client):
        path = "/admin/sessions_app/community/add/"
        shown = admin_client.get(path).context["adminform"].form.initial["independence"]
        admin_client.post(path, {"name": "Harbour Net", "independence": shown})
        assert "sponsor" in shown
        assert (Community.load().name, Community.load().independence) == ("Harbour Net", "")
