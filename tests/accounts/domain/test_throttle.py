from contextlib import ExitStack
from datetime import timedelta

import pytest
from django.utils import timezone

from accounts.domain import throttle
from accounts.models import FailedGuess

pytestmark = pytest.mark.django_db


def test_the_limit_is_reached_by_any_one_key_in_its_own_scope():
    for _ in range(3):
        throttle.check("rejoin", "a", limit=3)
        throttle.record("rejoin", "a")
    with pytest.raises(throttle.Throttled, match="Wait 10 minutes"):
        throttle.check("rejoin", "b", "a", limit=3)
    throttle.check("rejoin", "b", limit=3)
    throttle.check("pairing", "a", limit=3)


def test_the_wait_is_until_one_more_guess_is_allowed(time_machine):
    time_machine.move_to(timezone.now(), tick=False)
    throttle.record("rejoin", "a")
    time_machine.shift(timedelta(minutes=9, seconds=30))
    throttle.record("rejoin", "a")
    with pytest.raises(throttle.Throttled, match="Wait 1 minute") as refusal:
        throttle.check("rejoin", "a", limit=2)
    assert refusal.value.seconds == 30
    time_machine.shift(30)
    throttle.check("rejoin", "a", limit=2)


def test_keys_are_hashed_and_old_guesses_are_dropped(time_machine):
    throttle.record("rejoin", "192.0.2.1", "\x00\ud800" * 999)
    time_machine.move_to(timezone.now() + throttle.WINDOW)
    throttle.record("pairing", "192.0.2.1")
    assert "192.0.2.1" not in FailedGuess.objects.get().key


def test_an_attempt_counts_only_when_it_fails():
    with throttle.attempt("sign-in", "a", limit=1):
        pass
    with pytest.raises(LookupError), throttle.attempt("sign-in", "a", limit=1):
        raise LookupError
    with pytest.raises(throttle.Throttled), throttle.attempt("sign-in", "a", limit=1):
        pytest.fail("The guess was tested.")
    assert FailedGuess.objects.count() == 1


def test_attempts_still_in_progress_count_towards_the_limit():
    with ExitStack() as in_progress:
        for _ in range(2):
            in_progress.enter_context(throttle.attempt("sign-in", "a", limit=2))
        with pytest.raises(throttle.Throttled):
            in_progress.enter_context(throttle.attempt("sign-in", "a", limit=2))


@pytest.mark.parametrize(
    ("remote", "counted_as"),
    [
        ("192.0.2.7", "192.0.2.7"),
        ("::ffff:192.0.2.7", "192.0.2.7"),
        ("2001:db8:1:2:aaaa::1", "2001:db8:1:2::/64"),
        ("fe80::1%eth0", "fe80::/64"),
        ("", ""),
    ],
)
def test_client_address(rf, remote, counted_as):
    request = rf.get("/", REMOTE_ADDR=remote, HTTP_X_FORWARDED_FOR="198.51.100.1")
    assert throttle.client_address(request) == counted_as


def test_guesses_made_while_the_clock_was_a_week_ahead_lock_nobody_out(time_machine):
    time_machine.move_to(timezone.now() + timedelta(weeks=1), tick=False)
    throttle.record("sign-in", "a")
    time_machine.shift(-timedelta(weeks=1))
    throttle.check("sign-in", "a", limit=1)
    throttle.record("sign-in", "a")
    with pytest.raises(throttle.Throttled, match="Wait 10 minutes"):
        throttle.check("sign-in", "a", limit=1)
    assert FailedGuess.objects.count() == 1
