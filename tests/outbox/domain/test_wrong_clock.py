"""A clock that jumps ahead and comes back leaves nothing behind."""

from datetime import timedelta

import pytest
from django.utils import timezone

from outbox.domain.dispatcher import destinations_with_work
from outbox.domain.trouble import failing_destinations
from sessions_app.domain.notices import post_notice
from tests.outbox.stand_ins.server import Reply
from tests.outbox.support import add, deliver, states
from tests.support.radio import call_all, radio

pytestmark = pytest.mark.django_db
HOUR, WEEK = timedelta(hours=1), timedelta(weeks=1)


@pytest.mark.parametrize("jump", [HOUR, WEEK])
def test_a_pause_between_calls_does_not_outlast_it(host, discord, clock, jump):
    session = radio(host)
    add(session, discord, "calls")
    clock.shift(jump)
    call_all(session, ["A1"])
    deliver()
    clock.shift(-jump)
    call_all(session, ["B2"])
    assert deliver() == 1


@pytest.mark.parametrize("was_failing_before", [False, True])
def test_nor_does_a_retry_or_giving_up(host, discord, clock, was_failing_before):
    session = radio(host)
    destination = add(session, discord, "changes")
    post_notice(session, host, "First")
    if was_failing_before:
        discord.interruptions.append(Reply(500))
        deliver()
    clock.shift(WEEK)
    discord.interruptions.append(Reply(500))
    deliver()
    clock.shift(-WEEK)
    deliver()
    assert (states(destination), failing_destinations()) == (["sent"], [])


def test_nor_does_the_wait_of_one_message(host, discord, clock):
    session = radio(host)
    destination = add(session, discord, "changes")
    destination.deliveries.create(session=session, text="Ships", not_before=timezone.now() + WEEK)
    assert deliver() == 1


def test_a_reminder_that_went_too_early_is_sent_at_its_time(host, discord, clock):
    start = timezone.now() + WEEK + HOUR / 2
    add(radio(host, locked=False, starts_at=start), discord, "start_reminder")
    clock.shift(WEEK)
    assert deliver() == 1
    clock.shift(-WEEK)
    assert (deliver(), destinations_with_work()) == (0, [])
    clock.move_to(start - HOUR)
    assert (deliver(), deliver()) == (1, 0)
