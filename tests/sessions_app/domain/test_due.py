"""The one function that does due work, as `serve` runs it."""

from datetime import timedelta
from types import SimpleNamespace

import pytest
from django.utils import timezone

from sessions_app.domain import due
from sessions_app.domain.due import Appointment, Urgency


@pytest.fixture
def kept(db, monkeypatch, still_clock):
    """Runs due work on these (name, second, seconds of work), and says when each began."""
    start = timezone.now()

    def elapsed():
        return round((timezone.now() - start).total_seconds(), 3)

    monkeypatch.setattr(due, "time", SimpleNamespace(monotonic=elapsed, sleep=still_clock.shift))

    def run(*planned, seconds):
        began = {}

        def appointment(name, second, takes):
            def keep():
                began[name] = elapsed()
                still_clock.shift(takes)
                return ""

            return Appointment(start + timedelta(seconds=second), name, keep, "practice" in name)

        diary = [appointment(*each) for each in planned]
        monkeypatch.setattr(due, "_diaries", [])
        due.diary(Urgency.PUNCTUAL, only_if="django_migrations")(lambda sessions, until: diary)
        due.do_due_work(seconds=seconds)
        return began

    return run


def test_each_thing_is_done_at_its_moment(kept):
    began = kept(("b", 3, 0), ("a", 1, 0), ("late", -5, 0), seconds=4)
    assert began == {"late": 0, "a": 1, "b": 3}


def test_a_backlog_of_practice_games_holds_up_no_real_one_and_rests_as_long_as_it_works(kept):
    backlog = [(f"practice {number}", -9, 1) for number in range(200)]
    began = kept(*backlog, ("real", 3, 0), seconds=6)
    assert began == {"practice 0": 0, "practice 1": 2, "real": 3, "practice 2": 4}
