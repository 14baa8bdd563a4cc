import re

import pytest
from django.test import Client

from outbox.models import Destination
from sessions_app.domain import hosts, lifecycle, roster
from sessions_app.domain.notices import post_notice
from tests.outbox.stand_ins.discord import Discord
from tests.outbox.stand_ins.discourse import Discourse
from tests.outbox.support import add, assert_in_order, change, deliver, states
from tests.support.games import fresh
from tests.support.radio import radio
from tests.support.salvo import words

pytestmark = pytest.mark.django_db
HOOK = "https://discord.example/api/webhooks/1/a-token-that-ends-x7Qk"
FORUM = {"kind": "discourse", "url": "https://forum.example/t/salvo/4", "api_username": "@ada"}


@pytest.fixture
def session(host):
    return radio(host, locked=False)


@pytest.fixture
def page(session):
    return f"/organize/{session.code}/destinations/"


@pytest.fixture
def cohost_client(session, host, django_user_model):
    client, cohost = Client(), django_user_model.objects.create_user("cohost")
    hosts.add_cohost(session, host, cohost)
    client.force_login(cohost)
    client.user = cohost
    return client


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"url": HOOK}, "Choose Discord, Discourse or a webhook"),
        ({"kind": "slack", "url": HOOK}, "Choose Discord, Discourse or a webhook"),
        ({"kind": "discord", "url": "https://discord.example/channels/1"}, "Copy Webhook URL"),
        ({"kind": "webhook", "url": "bot.example"}, "not a whole address"),
        ({"kind": "webhook", "url": "http://bot.example/"}, "must start with https://"),
        ({"kind": "webhook", "url": "https://192.168.1.4/"}, "BATTLESHIP_PRIVATE_DESTINATIONS"),
        ({"kind": "discord", "url": HOOK, "chosen": "True"}, "Tick at least one"),
        ({**FORUM, "api_key": "k", "url": "https://forum.example/latest"}, "address of a topic"),
        (FORUM, "This field is required"),
        ({**FORUM, "api_key": "two words"}, "with no spaces"),
        ({**FORUM, "api_key": "k", "api_username": "ada,bo"}, "A forum name has only"),
    ],
)
def test_a_refusal_names_its_cause_and_keeps_what_was_typed(host_client, page, fields, cause):
    response = host_client.post(page, fields)
    assert (response.status_code, Destination.objects.count()) == (422, 0)
    assert cause in words(response)
    assert "Hidden field" not in response.text
    assert f'value="{fields["url"]}"' in response.text


def test_a_form_sent_twice_adds_one_and_five_is_the_limit(host_client, page):
    for number in (0, 0, 1, 2, 3, 4, 4):
        fields = {"kind": "discord", "url": f"{HOOK}{number}"}
        assert host_client.post(page, fields).status_code == 302
    response = host_client.post(page, {"kind": "discord", "url": HOOK})
    assert "5 destinations already" in words(response)
    assert Destination.objects.count() == 5


def test_a_closed_session_takes_none(host, host_client, session, page):
    lifecycle.cancel(session, host, "Storm.")
    assert "is closed" in words(host_client.post(page, {"kind": "discord", "url": HOOK}))
    assert not Destination.objects.exists()


def test_pages_show_only_the_ends_of_addresses_and_keys(host_client, page):
    host_client.post(page, {"kind": "discord", "url": HOOK})
    host_client.post(page, {**FORUM, "api_key": "a-key-that-ends-9f3c"})
    urls = [each.get_absolute_url() for each in Destination.objects.all()]
    pages = [page, *(url + tail for url in urls for tail in ("", "change/", "remove/"))]
    shown = "".join(host_client.get(url).text for url in pages)
    assert all(each in shown for each in ("discord.example/…x7Qk", "…9f3c"))
    assert "that-ends" not in shown


def test_a_signing_secret_is_shown_briefly_and_only_to_its_maker(
    session, page, bot, clock, host_client, cohost_client
):
    def secrets_shown(client):
        return re.findall(r"whsec_[\w+/=]+", client.get(page).text)

    destination = add(session, bot)
    assert (secrets_shown(host_client), secrets_shown(cohost_client)) == ([bot.secret], [])
    clock.shift(600)
    assert secrets_shown(host_client) == []
    cohost_client.post(f"{destination.get_absolute_url()}secret/")
    [new] = secrets_shown(cohost_client)
    assert new != bot.secret
    bot.secret = new
    assert deliver() == 1


@pytest.mark.parametrize("service", ["discord", "discourse", "bot"])
def test_a_test_message_goes_once_for_a_double_click(session, host_client, service, request):
    stand_in = request.getfixturevalue(service)
    url = add(session, stand_in, "lock").get_absolute_url()
    for _ in range(2):
        host_client.post(f"{url}test/")
    assert "Waiting: 1" in words(host_client.get(url))
    deliver()
    assert ["This is a test message" in text for text in stand_in.texts] == [True]
    assert "Sent: 1. Waiting: 0" in words(host_client.get(url))


def test_a_new_address_gets_what_the_dead_one_missed(session, host, host_client, discord):
    destination, discord.is_deleted = add(session, discord), True
    deliver()
    post_notice(session, host, "Missed")
    with Discord() as new:
        change(host_client, destination, url=new.url)
        deliver()
    assert_in_order(new.texts, "Registration is open", "Missed")


def test_a_host_can_go_on_without_what_was_missed(session, host, host_client, discord):
    destination, discord.is_deleted = add(session, discord, "changes"), True
    for text in ("Queued", "Never queued"):
        post_notice(session, host, text)
        deliver()
    discord.is_deleted = False
    host_client.post(f"{destination.get_absolute_url()}resume/", {"skip_missed": "1"})
    post_notice(session, host, "New")
    deliver()
    assert states(destination) == ["dropped", "sent"]
    assert "New" in discord.texts[0]


def test_choices_change_and_empty_secrets_stay(session, host_client, discourse):
    destination = add(session, discourse)
    change(host_client, destination, topic_calls="on", topic_lock="")
    assert "calls" in fresh(destination).topics
    assert "lock" not in destination.topics
    assert (destination.api_key, destination.api_username) == (Discourse.KEY, Discourse.USER)


@pytest.mark.parametrize("fields", [{"url": "https://mine.example/t/1"}, {"api_username": "admin"}])
def test_a_stored_key_is_not_lent_to_another_forum_or_user(
    session, cohost_client, discourse, fields
):
    response = change(cohost_client, add(session, discourse), **fields)
    assert "give the key again" in words(response)


def test_the_old_games_hosts_lose_it_to_the_successors(session, host, cohost_client, discord, page):
    destination = add(session, discord)
    url = destination.get_absolute_url()
    roster.lock(session, host)
    successor = lifecycle.restart(session, host, "A fault")
    hosts.remove_cohost(successor, host, cohost_client.user)
    response = cohost_client.post(f"{url}remove/", follow=True)
    assert f"moved on to game {successor.code}" in words(response)
    assert cohost_client.post(f"{fresh(destination).get_absolute_url()}remove/").status_code == 403
