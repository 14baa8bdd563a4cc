"""What a worker does when a service says no, or nothing."""

from datetime import timedelta

import pytest
from django.db import OperationalError
from django.utils import timezone

from outbox.domain import sending
from outbox.domain.services import SERVICES
from outbox.domain.trouble import failing_destinations
from outbox.models import DeliveryQuerySet
from sessions_app.domain.notices import post_notice
from tests.outbox.stand_ins.server import Reply
from tests.outbox.support import add, assert_in_order, deliver, states
from tests.support.games import fresh
from tests.support.salvo import locked_salvo, open_salvo, play_round

pytestmark = pytest.mark.django_db


@pytest.fixture
def session(host, clock):
    return open_salvo(host, 0)


def notify(session, *texts):
    for text in texts:
        post_notice(session, session.organizer, text)


def test_it_backs_off_keeps_the_order_and_keeps_each_posts_id(session, discord, clock):
    destination = add(session, discord, "changes")
    notify(session, "First", "Second")
    discord.interruptions += [Reply(500), Reply(502), Reply(503)]
    for wait in (1, 2, 4):
        assert deliver() == 0
        clock.shift(wait - 0.1)
        asked = len(discord.requests)
        assert (deliver(), len(discord.requests)) == (0, asked)
        clock.shift(0.1)
    assert deliver() == 2
    assert_in_order(discord.texts, "First", "Second")
    assert [each.remote_id for each in destination.deliveries.all()] == ["9000000001", "9000000002"]
    assert (fresh(destination).failures, destination.cause) == (0, "")


@pytest.mark.parametrize("service", ["discord", "discourse"])
def test_the_services_own_wait_is_obeyed(session, service, request, clock):
    stand_in = request.getfixturevalue(service)
    add(session, stand_in, "changes")
    notify(session, "First")
    stand_in.interruptions.append(stand_in.rate_limited(90))
    deliver()
    clock.shift(80)
    notify(session, "Second")
    assert deliver() == 0
    clock.shift(10)
    assert deliver() == 2
    assert stand_in.statuses == [429, 200, 200]


def test_retry_after_may_be_a_date(session, bot):
    destination = add(session, bot)
    bot.interruptions.append(Reply(503, headers={"Retry-After": "Fri, 08 Jan 2027 13:00:00 GMT"}))
    deliver()
    assert fresh(destination).not_before == timezone.now() + timedelta(hours=1)


def test_a_burst_keeps_within_discords_limit(session, discord):
    add(session, discord, "changes")
    notify(session, *(f"Number {number}." for number in range(12)))
    assert deliver() == 12
    assert set(discord.statuses) == {200}


def test_it_gives_up_after_a_day_and_a_host_can_set_it_going(session, discord, clock, host_client):
    destination = add(session, discord)
    discord.interruptions += [Reply(500)] * 3
    for step in (timedelta(hours=23, minutes=50), timedelta(minutes=10), timedelta(days=1)):
        assert fresh(destination).stopped_at is None
        deliver()
        clock.shift(step)
    notify(session, "Missed")
    assert deliver() == 0
    assert "tried for a day" in failing_destinations()[0].advice
    host_client.force_login(session.organizer)
    host_client.post(f"{destination.get_absolute_url()}resume/")
    deliver()
    assert_in_order(discord.texts, "Registration is open", "Missed")
    assert failing_destinations() == []


@pytest.mark.parametrize(
    ("service", "fault", "words"),
    [
        ("discord", {"is_deleted": True}, "has been deleted"),
        ("discord", {"TOKEN": "another"}, "does not accept the token"),
        ("discord", {"is_forum_channel": True}, "needs a thread"),
        ("discourse", {"KEY": "another"}, "API key or the user name is wrong"),
        ("discourse", {"is_closed": True}, "topic has been closed"),
        ("bot", {"secret": "whsec_YW5vdGhlcg=="}, "does not accept the signature"),
        ("bot", {"answer": lambda request: Reply(410)}, "nothing at that address"),
        ("bot", {"answer": lambda request: Reply(301)}, "redirects are not followed"),
        ("discourse", {"answer": lambda request: Reply(200, "<h1>Sign in")}, "does not take these"),
    ],
)
def test_it_stops_at_once_and_an_open_dashboard_says_why(
    session, service, fault, words, request, clock, host_client
):
    stand_in = request.getfixturevalue(service)
    add(session, stand_in)
    shown = fresh(session).dashboard_revision
    vars(stand_in).update(fault)
    deliver()
    assert words in host_client.get(f"{session.dashboard_url}live/?after={shown}").text
    notify(session, "Later")
    clock.shift(3600)
    deliver()
    assert len(stand_in.requests) == 1


def test_a_refused_message_holds_up_no_other_and_can_be_sent_again(session, discord, host_client):
    destination = add(session, discord, "changes")
    notify(session, "First", "Second")
    discord.interruptions.append(Reply(400, {"message": "Blocked by AutoMod", "code": 200000}))
    deliver()
    assert states(destination) == ["failed", "sent"]
    assert "Blocked by AutoMod" in host_client.get(session.dashboard_url).text
    host_client.post(f"{destination.get_absolute_url()}{destination.deliveries.first().pk}/retry/")
    deliver()
    assert_in_order(discord.texts, "Second", "First")
    assert ["This message is late" in text for text in discord.texts] == [False, True]
    assert "AutoMod" not in host_client.get(session.dashboard_url).text


def test_a_late_message_says_when_it_was_written_and_still_fits(host, discord, clock, host_client):
    session, written = open_salvo(host, 0, details="word " * 500), int(timezone.now().timestamp())
    destination = add(session, discord)
    discord.interruptions += [discord.serve, Reply(400)]
    deliver()
    clock.shift(3600)
    refused = destination.deliveries.failed().get()
    assert len(refused.text) > 1800
    host_client.post(f"{destination.get_absolute_url()}{refused.pk}/retry/")
    deliver()
    assert discord.texts[-1].startswith(f"This message is late. It is from <t:{written}:F>.")


def test_a_bot_never_gets_events_out_of_order(session, bot, clock, host_client):
    destination = add(session, bot, "changes")
    notify(session, "First", "Second", "Third")
    bot.interruptions += [Reply(400), bot.serve, Reply(422)]
    assert deliver() == 0
    clock.shift(1)
    assert deliver() == 1
    stuck = destination.deliveries.waiting().first()
    host_client.post(f"{destination.get_absolute_url()}{stuck.pk}/skip/")
    clock.shift(1)
    deliver()
    assert [event["data"]["text"] for event in bot.events] == ["First", "Third"]


@pytest.mark.parametrize("service", ["discord", "discourse", "bot"])
@pytest.mark.parametrize("reply", [Reply(204), Reply(200), Reply(200, "ok"), Reply(200, {"id": 7})])
def test_the_barest_success_is_a_success(host, service, reply, request):
    stand_in, session = request.getfixturevalue(service), locked_salvo(host)
    stand_in.answer = lambda request: reply
    destination = add(session, stand_in, "registration", "rounds")
    play_round(session)
    deliver()
    assert set(states(destination)) == {"sent"}
    assert b"Round 1" in b"".join(each.body for each in stand_in.requests)


def test_a_forum_user_who_may_not_reply_again_is_shown_why(session, discourse, host_client):
    discourse.is_staff = False
    add(session, discourse, "changes")
    notify(session, "One", "Two", "Three", "Four")
    assert deliver() == 3
    assert "No more than 3 consecutive replies" in host_client.get(session.dashboard_url).text


def test_three_refusals_in_a_row_stop_it_and_none_is_lost(session, discourse, host_client):
    destination = add(session, discourse, "changes")
    notify(session, "One", "Two", "Three", "Four")
    discourse.interruptions += [Reply(422, {"errors": ["Das Thema ist geschlossen."]})] * 3
    deliver()
    assert states(destination) == ["failed"] * 3 + ["waiting"]
    host_client.post(f"{destination.get_absolute_url()}resume/")
    deliver()
    assert_in_order(discourse.texts, "One", "Two", "Three", "Four")
    assert "is late" not in "".join(discourse.texts)


@pytest.mark.parametrize(
    ("service", "fault"),
    [
        ("discord", {"upload_limit": 10}),
        ("discord", {"limits_uploads": True}),
        ("discourse", {"may_upload": False}),
    ],
)
def test_a_round_goes_without_a_picture_that_is_refused(host, service, fault, request, host_client):
    stand_in = request.getfixturevalue(service)
    vars(stand_in).update(fault)
    session = locked_salvo(host)
    destination = add(session, stand_in, "rounds")
    play_round(session)
    deliver()
    [post] = stand_in.posts
    assert ("Round 1 results" in post.text, post.picture) == (True, None)
    assert "Its picture was refused" in host_client.get(destination.get_absolute_url()).text


@pytest.mark.parametrize("status", [403, 404])
def test_a_picture_outlasts_a_stop(host, discourse, host_client, status):
    session = locked_salvo(host)
    destination = add(session, discourse, "rounds")
    play_round(session)
    discourse.interruptions += [Reply(status, {"errors": ["No."]})] * 2
    deliver()
    assert fresh(destination).stopped_at
    host_client.post(f"{destination.get_absolute_url()}resume/")
    deliver()
    assert discourse.posts[0].picture
    assert "picture was refused" not in host_client.get(destination.get_absolute_url()).text


@pytest.mark.parametrize(("button", "posts"), [("approved", 1), ("retry", 2)])
def test_a_post_that_awaits_approval_is_not_yet_sent(
    session, discourse, host_client, clock, button, posts
):
    destination = add(session, discourse, "changes")
    notify(session, "First", "Second")
    discourse.interruptions.append(Reply(200, {"action": "enqueued", "success": True}))
    deliver()
    clock.shift(3600)
    assert (deliver(), states(destination)) == (0, ["held", "sent"])
    assert "awaits approval" in host_client.get(session.dashboard_url).text

    url = destination.get_absolute_url()
    action = f"{url}{destination.deliveries.first().pk}/{button}/"
    assert action in host_client.get(f"{url}?aside").text
    host_client.post(action)
    deliver()
    assert (states(destination), len(discourse.posts)) == (["sent", "sent"], posts)
    assert failing_destinations() == []


@pytest.fixture
def break_database(monkeypatch):
    """Makes it fail, that many times, to mark a delivery as sent. Gives what the admin saw."""

    def fail(times):
        finish, seen = DeliveryQuerySet.finish, []

        def failing(rows, state):
            if len(seen) == times:
                return finish(rows, state)
            seen.append([trouble.cause for trouble in failing_destinations()])
            raise OperationalError("disk I/O error")

        monkeypatch.setattr(DeliveryQuerySet, "finish", failing)
        return seen

    return fail


def test_an_answer_is_kept_until_the_database_takes_it(session, discord, break_database):
    destination = add(session, discord, "changes")
    notify(session, "First", "Second")
    seen = break_database(30)
    deliver()
    assert (len(discord.requests), states(destination)) == (2, ["sent", "sent"])
    assert all("database failed" in cause for [cause] in seen[1:])
    assert failing_destinations() == []


def test_a_worker_that_must_forget_an_answer_stops_the_destination(
    session, discord, break_database, clock
):
    destination = add(session, discord, "changes")
    notify(session, "First")
    seen = break_database(100)
    sending.work_on(destination.pk, must_stop=lambda: len(seen) >= 3)
    clock.shift(3600)
    deliver()
    assert len(discord.requests) == 1
    assert "has arrived, skip it" in failing_destinations()[0].advice


@pytest.mark.parametrize("service", ["discord", "discourse"])
def test_no_link_to_localhost_is_posted(host, service, request, settings):
    stand_in, session = request.getfixturevalue(service), locked_salvo(host)
    settings.PUBLIC_URL = "http://localhost:8000"
    add(session, stand_in)
    play_round(session)
    deliver()
    assert_in_order(stand_in.texts, session.code, "Round 1 results")
    assert "localhost" not in "".join(stand_in.texts)


def test_a_picture_is_uploaded_once_however_often_its_post_fails(host, discourse, clock):
    session = locked_salvo(host)
    add(session, discourse, "rounds")
    play_round(session)
    discourse.interruptions += [discourse.serve, Reply(500)]
    deliver()
    clock.shift(1)
    deliver()
    assert [each.path.split("/")[-1] for each in discourse.requests] == [
        *("uploads.json", "posts.json", "posts.json")
    ]
    assert discourse.posts[0].picture


@pytest.mark.parametrize("seconds_later", [1, 200])
def test_a_forum_gets_like_messages_twice_but_one_message_once(
    session, discourse, clock, seconds_later
):
    discourse.is_staff = False
    destination = add(session, discourse, "changes")
    notify(session, "Same", "", "Same")

    def lose_the_answer(request):
        discourse.serve(request)
        return Reply(504)

    discourse.interruptions.append(lose_the_answer)
    deliver()
    clock.shift(seconds_later)
    deliver()
    assert states(destination) == ["sent", "sent"]
    assert len(discourse.posts) == 2


def test_little_of_an_answer_is_shown_and_no_secret(session, discourse, host_client, caplog):
    destination = add(session, discourse)
    quoted = f"<script>x</script> Bad key {discourse.KEY[:40]} at {discourse.url}\n" + "na " * 500
    discourse.interruptions.append(Reply(403, {"errors": [quoted], "more": "inner workings"}))
    deliver()
    assert fresh(destination).reason.startswith("…x… Bad key … at … na na")
    shown = host_client.get(destination.get_absolute_url()).text + caplog.text
    assert not any(each in shown for each in (discourse.KEY[:12], "inner workings", "na " * 60))


def test_an_error_of_our_own_is_logged_without_its_message(session, discord, monkeypatch, caplog):
    def crash(service, delivery):
        raise ValueError(service.destination.url)

    monkeypatch.setattr(SERVICES["discord"], "send", crash)
    destination = add(session, discord)
    deliver()
    assert (fresh(destination).cause, states(destination)) == ("own_error", ["waiting"])
    assert "ValueError" in caplog.text
    assert discord.TOKEN not in caplog.text
