from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest
from django.db import connection

from accounts.domain import invitations, throttle
from accounts.domain.invitations import accept_invitation
from accounts.models import Invitation, User

pytestmark = [pytest.mark.both_databases, pytest.mark.django_db(transaction=True)]

RUNNERS = 6


def race(action, refusal):
    """Run `action(number)` in several threads at once, and count those that were not refused."""
    start = Barrier(RUNNERS)

    def run(number):
        start.wait()
        try:
            action(number)
        except refusal:
            return False
        finally:
            connection.close()
        return True

    with ThreadPoolExecutor(RUNNERS) as pool:
        return sum(pool.map(run, range(RUNNERS)))


def accepting(invitations):
    return lambda n: accept_invitation(invitations[n], username=f"h{n}", password="x")


def test_one_invitation_makes_one_host(ada):
    assert race(accepting([invitations.invite_host(ada)] * RUNNERS), invitations.LinkSpent) == 1
    assert User.objects.count() == 2


def test_several_set_up_links_make_one_admin():
    links = [Invitation.objects.create(is_setup=True) for _ in range(RUNNERS)]
    assert race(accepting(links), invitations.LinkSpent) == 1
    assert User.objects.count() == 1


def test_servers_that_start_together_make_one_admin():
    made = []
    race(lambda _: made.append(invitations.create_first_admin("Ada", "secret")), ())
    assert made.count(True) == User.objects.count() == 1


def test_guesses_sent_together_cannot_outrun_the_limit():
    tested = []

    def guess(number):
        with throttle.attempt("sign-in", "key", limit=2):
            tested.append(number)
            raise LookupError

    race(guess, (LookupError, throttle.Throttled))
    assert len(tested) <= 2
