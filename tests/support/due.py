"""Letting time pass, with the site doing its due work."""

from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from threading import Barrier

import pytest
import time_machine
from django.db import connection
from django.test import Client

from sessions_app.domain.due import do_due_work

SECOND = timedelta(seconds=1)


@pytest.fixture
def still_clock():
    with time_machine.travel(datetime(2027, 3, 3, 18, tzinfo=UTC), tick=False) as traveller:
        yield traveller


def wait(clock, session, seconds):
    """Returns how many calls have been made by then."""
    clock.shift(seconds)
    do_due_work()
    session.refresh_from_db()
    return session.calls.count()


def told(session):
    """What the feed tells every page."""
    return Client().get(f"/g/{session.code}/live/").text


def race_due_work(workers=4):
    together = Barrier(workers)

    def work(_number):
        together.wait()
        try:
            return do_due_work()
        finally:
            connection.close()

    with ThreadPoolExecutor(workers) as pool:
        return [sentence for done in pool.map(work, range(workers)) for sentence in done]
