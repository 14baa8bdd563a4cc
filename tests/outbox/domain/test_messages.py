"""What each kind of destination is told."""

import re
from dataclasses import fields
from datetime import timedelta
from pathlib import Path

import pytest
from django.utils import timezone, translation

from calls.domain.calling import undo_call
from outbox.domain.news import ACTIONS
from outbox.domain.services.chats import Chat
from outbox.models import Bookmark, Delivery, Destination
from salvo.domain import deadlines
from sessions_app.domain import lifecycle, roster
from sessions_app.domain.events import _kinds
from sessions_app.domain.notices import post_notice
from sessions_app.domain.record import closing_fingerprint_of
from sessions_app.domain.settings import change_settings, set_registration
from sessions_app.models import Session
from tests.outbox.stand_ins.server import PNG
from tests.outbox.support import add, assert_in_order, deliver
from tests.support.games import delete_session, fresh
from tests.support.radio import call_all, radio, sink
from tests.support.salvo import (
    enter,
    locked_salvo,
    open_salvo,
    play_round,
    publish_round,
    ship_cells,
    undo_round,
    water,
)

pytestmark = pytest.mark.django_db
CELLS = [f"{row}{column}" for row in "ABCD" for column in range(1, 11)]


@pytest.fixture(params=["discord", "discourse"])
def chat(request):
    return request.getfixturevalue(request.param)


def test_a_radio_night_by_default(host, chat):
    session = radio(host, ("Ada", "Ben"), locked=False, prize="A mug")
    add(session, chat)
    deliver()
    set_registration(session, host, is_open=False)
    roster.lock(session, host)
    post_notice(session, host, "Move to channel 9")
    post_notice(session, host, "")
    sink(session, "Ben")
    lifecycle.close(session, host)
    deliver()
    assert len(chat.texts) == 6
    assert_in_order(
        chat.texts,
        f"http://testserver/g/{session.code}/",
        "Registration was closed",
        fresh(session).fingerprint,
        "Move to channel 9",
        "Ada wins",
        f"Closing fingerprint: {closing_fingerprint_of(session)}",
    )
    assert all(words in chat.texts[0] for words in ("Registration is open", "A mug", "Join"))
    assert not Delivery.objects.exclude(text="").exists()


def test_one_added_in_play_is_told_where_the_game_stands_and_not_its_past(host, discord, settings):
    settings.PUBLIC_URL = "https://club.example"
    session = play_round(locked_salvo(host, practice=True))
    add(session, discord)
    deliver()
    [text] = discord.texts
    for words in (session.fingerprint, "Round 2: 3 shots", "practice", "https://club.example/g/"):
        assert words in text


def test_an_introduction_that_is_sent_late_does_not_run_ahead_of_the_rounds(host, discord):
    session = locked_salvo(host)
    add(session, discord)
    play_round(session)
    deliver()
    assert ["Round 2" in text for text in discord.texts] == [False, True]


def test_calls_are_gathered_only_when_they_come_fast(host, chat, clock):
    session = radio(host)
    add(session, chat, "calls")
    for cell in CELLS[:2]:
        call_all(session, [cell])
        deliver()
        clock.shift(20)
    call_all(session, CELLS)
    undo_call(session, host)
    deliver()
    assert [len(re.findall(r"Call \d+", text)) for text in chat.texts[:2]] == [1, 1]
    assert len(chat.texts) <= 5
    assert re.findall(r"Call \d+, (\w+)", "\n".join(chat.texts)) == [*CELLS, CELLS[-1]]
    assert "was undone" in chat.texts[-1]
    assert set(chat.statuses) == {200}


def test_a_busy_round_is_split_at_line_ends_with_its_picture_last(host, discord):
    names = [f"{'_*' * 17} {number:02}@all" for number in range(39)] + ["@everyone"]
    session = locked_salvo(host, 40, names=[name[-40:] for name in names])
    add(session, discord, "rounds")
    sea = water(session)
    play_round(session, {player: sea[3 * player : 3 * player + 3] for player in range(1, 41)})
    deliver()
    assert len(discord.posts) > 1
    assert set(discord.statuses) == {200}
    assert [bool(post.picture) for post in discord.posts][-2:] == [False, True]
    whole = "\n".join(discord.texts)
    assert set(sea[3:123]) <= set(re.findall(r"\b[A-Y]\d+\b", whole))
    assert all(f"{number:02}＠all" in whole for number in range(39))


def test_what_people_typed_stays_text_and_pings_nobody(host, chat):
    hostile = "@everyone <@1> **x** [a](b)"
    session = radio(host, (hostile, "Ben"), locked=False, title=hostile, details="word " * 1999)
    add(session, chat)
    deliver()
    roster.lock(session, host)
    post_notice(session, host, f"{hostile}\n# See https://club.example/rules")
    sink(session, "Ben")
    deliver()
    whole = "\n".join(chat.texts)
    assert set(chat.statuses) == {200}
    assert whole.count("word") == 1999
    assert not any(post.pings for post in chat.posts)
    assert not any(each in whole for each in ("@", "**x**", "[a](b)", "\n#"))
    assert "https://club.example/rules" in whole


@pytest.mark.parametrize(
    ("service", "written"),
    [("discord", "<t:1800014400:F>"), ("discourse", "[date=2027-01-15 time=12:00:00 ")],
)
def test_times_are_in_each_readers_zone(host, service, written, request):
    stand_in, moment = request.getfixturevalue(service), timezone.now() + timedelta(days=7)
    session = open_salvo(host, time_zone="America/Sao_Paulo", registration_deadline=moment)
    add(session, stand_in, "registration", "changes")
    deliver()
    change_settings(session, host, {"starts_at": moment})
    change_settings(session, host, {"starts_at": None})
    roster.lock(session, host)
    deadlines.change_deadline(session, host, moment)
    deliver()
    assert [written in text for text in stand_in.texts] == [True, True, False, True]


def test_rounds_that_are_sent_late_are_told_as_they_were_published(host, chat):
    session = locked_salvo(host)
    add(session, chat, "rounds", "corrections")
    target = ship_cells(session, 2)[0]
    play_round(session, {1: water(session)[:1]})
    undo_round(session, "Misread")
    enter(session, {1: [target]})
    publish_round(session)
    deliver()
    first, undone, corrected, again = chat.posts
    assert not re.search(rf"\b{target}\b", first.text)
    assert re.search(rf"\b{target}\b", again.text)
    assert_in_order([undone.text, corrected.text, again.text], "Misread", "Ada", "corrected")
    assert first.picture.startswith(PNG)
    assert first.picture != again.picture


def test_messages_are_written_in_the_sessions_language(host, discord, monkeypatch):
    languages, news = [], Chat.write

    def noting(*arguments):
        languages.append(translation.get_language())
        return news(*arguments)

    monkeypatch.setattr(Chat, "write", noting)
    add(radio(host, language="de"), discord)
    with translation.override("es"):
        deliver()
    assert languages == ["de"]


def test_successors_inherit_it_and_it_outlives_the_first_game(host, discord):
    first = radio(host)
    destination = add(first, discord)
    deliver()
    second = lifecycle.restart(first, host, "A fault")
    roster.lock(second, host)
    third = lifecycle.restart(second, host, "Another fault")
    deliver()
    assert_in_order(
        discord.texts,
        "A fault",
        f"restart of game {first.code}",
        "locked",
        "Another fault",
        f"restart of game {second.code}",
    )
    delete_session(first)
    assert fresh(destination).session == third
    lifecycle.cancel(third, host, "Enough")
    delete_session(third)
    assert not any(model.objects.exists() for model in (Destination, Bookmark, Delivery))
    assert list(Session.objects.all()) == [second]


def test_a_bot_gets_signed_events_in_the_documented_format(host, bot):
    session = radio(host, ("Adá", "Ben"), locked=False)
    add(session, bot)
    roster.lock(session, host)
    sink(session, "Ben")
    lifecycle.close(session, host)
    deliver()
    assert bot.actions == ["created", "locked", "outcome", "verified_all", "closed"]
    assert bot.events[1] == {
        "id": bot.requests[1].headers["webhook-id"],
        "action": "locked",
        "type": "locked",
        "timestamp": "2027-01-08T12:00:00+00:00",
        "data": {"players": 2, "fingerprint": fresh(session).fingerprint},
        "sentence": session.log.get(action="locked").text,
        "language": "en",
        "session": {
            "code": session.code,
            "title": "Friday net",
            "mode": "radio",
            "url": f"http://testserver/g/{session.code}/",
            "practice": False,
            "starts_at": None,
        },
        "series": None,
    }
    assert bot.events[2]["data"]["winner"] == "Adá"
    assert bot.events[4]["data"]["closing_fingerprint"] == closing_fingerprint_of(session)
    assert len({event["id"] for event in bot.events}) == 5


def test_every_action_of_a_topic_is_a_public_event():
    public = {action for action, kind in _kinds.items() if kind.is_public}
    assert {action for actions in ACTIONS.values() for action in actions} <= public


def test_the_docs_list_every_public_event_and_its_data():
    manual = (Path(__file__).parents[3] / "docs" / "webhooks.md").read_text()
    rows = dict(re.findall(r"^\| `(\w+)` \|(.*)$", manual, re.MULTILINE))
    missing = [
        f"{action}.{name}"
        for action, kind in _kinds.items()
        if kind.is_public and not kind.__module__.startswith("tests")
        for name in ["", *(field.name for field in fields(kind))]
        if action not in rows or (name and f"`{name}`" not in rows[action])
    ]
    assert missing == []
