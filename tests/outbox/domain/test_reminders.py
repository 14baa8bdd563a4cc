from datetime import timedelta

import pytest
from django.utils import timezone

from salvo.domain import deadlines
from sessions_app.domain import lifecycle
from sessions_app.domain.settings import change_settings
from tests.outbox.stand_ins.server import Reply
from tests.outbox.support import add, deliver, states
from tests.support.radio import call_all, radio
from tests.support.salvo import NAMES, locked_salvo, play_round, send, state_of

pytestmark = pytest.mark.django_db
HOUR = timedelta(hours=1)


def in_discord(moment):
    return f"<t:{int(moment.timestamp())}:F>"


def test_the_start_is_reminded_of_once_and_again_if_it_moves(host, discord, clock):
    start = timezone.now() + 3 * HOUR
    session = radio(host, locked=False, starts_at=start)
    add(session, discord, "start_reminder")
    clock.move_to(start - HOUR - timedelta(seconds=1))
    assert deliver() == 0
    clock.shift(1)
    assert (deliver(), deliver()) == (1, 0)
    change_settings(session, host, {"starts_at": start + 5 * HOUR})
    assert deliver() == 0
    clock.move_to(start + 4.5 * HOUR)
    deliver()
    assert in_discord(start) in discord.texts[0]
    assert in_discord(start + 5 * HOUR) in discord.texts[1]
    assert session.code in discord.texts[1]


@pytest.mark.parametrize("why", ["cancelled", "begun", "passed"])
def test_no_reminder_of_a_start_that_is_not_coming(host, discord, clock, why):
    session = radio(host, starts_at=timezone.now() + 2 * HOUR)
    add(session, discord, "start_reminder")
    if why == "cancelled":
        lifecycle.cancel(session, host, "Storm.")
    if why == "begun":
        call_all(session, ["A1"])
    clock.shift(2.5 * HOUR if why == "passed" else 1.5 * HOUR)
    assert deliver() == 0


def test_a_deadlines_reminder_counts_the_missing_and_follows_an_extension(host, discourse, clock):
    session = locked_salvo(host)
    add(session, discourse, "deadline_reminder")
    send(session, 1, ["A1"])
    later = state_of(session).round.deadline + 24 * HOUR
    clock.shift(35 * HOUR)
    deadlines.change_deadline(session, host, later)
    clock.shift(24 * HOUR)
    assert deliver() == 0
    clock.shift(HOUR)
    assert (deliver(), deliver()) == (1, 0)
    [text] = discourse.texts
    assert "4 orders are missing" in text
    assert '[date=2027-01-11 time=12:00:00 timezone="UTC"]' in text
    assert not any(name in text for name in NAMES[:5])


def test_a_short_round_is_reminded_of_in_its_last_quarter(host, bot, clock):
    session = locked_salvo(host, options={"length": 20, "unit": "minutes"})
    add(session, bot, "deadline_reminder")
    clock.shift(14 * 60)
    assert deliver() == 0
    clock.shift(60)
    deliver()
    deadline = "2027-01-08T12:20:00+00:00"
    assert bot.events[0]["data"] == {"round": 1, "deadline": deadline, "missing_orders": 5}


@pytest.mark.parametrize(
    "meanwhile", ["extended", "published", "paused", "passed", "all_in", "one"]
)
def test_a_reminder_that_had_to_wait_is_dropped_or_counted_afresh(host, discord, clock, meanwhile):
    session = locked_salvo(host)
    destination = add(session, discord, "deadline_reminder")
    clock.shift(40 * HOUR)
    discord.interruptions.append(Reply(500))
    deliver()
    {
        "extended": lambda: deadlines.change_deadline(session, host, timezone.now() + 72 * HOUR),
        "published": lambda: play_round(session),
        "paused": lambda: lifecycle.pause(session, host, "Holiday."),
        "passed": lambda: clock.shift(8 * HOUR),
        "all_in": lambda: [send(session, player, ["A1"]) for player in range(1, 6)],
        "one": lambda: send(session, 1, ["A1"]),
    }[meanwhile]()
    clock.shift(5)
    deliver()
    if meanwhile == "one":
        assert "4 orders are missing" in discord.texts[0]
    else:
        assert (states(destination), discord.texts) == (["dropped"], [])


def test_a_dropped_reminder_is_sent_if_its_time_holds_again(host, discord, clock):
    start = timezone.now() + HOUR
    session = radio(host, locked=False, starts_at=start)
    destination = add(session, discord, "start_reminder")
    discord.interruptions.append(Reply(500))
    deliver()
    change_settings(session, host, {"starts_at": start + 24 * HOUR})
    clock.shift(5)
    deliver()
    assert states(destination) == ["dropped"]
    change_settings(session, host, {"starts_at": start})
    assert (deliver(), deliver()) == (1, 0)
    assert in_discord(start) in discord.texts[0]


def test_a_reminder_that_a_host_skipped_stays_skipped(host, host_client, discord, clock):
    destination = add(radio(host, starts_at=timezone.now() + HOUR), discord, "start_reminder")
    discord.interruptions.append(Reply(500))
    deliver()
    host_client.post(f"{destination.get_absolute_url()}{destination.deliveries.get().pk}/skip/")
    clock.shift(5)
    assert (deliver(), states(destination)) == (0, ["dropped"])
