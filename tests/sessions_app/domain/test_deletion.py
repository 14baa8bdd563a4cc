"""Erasing a session in short batches."""

import pytest

from sessions_app.domain import deletion, lifecycle
from sessions_app.models import Entry, Hold, Seat, Session
from tests.support import games
from tests.support.games import phone_of
from tests.support.radio import radio, sink
from tests.support.salvo import closed_salvo
from tests.support.visits import visit

pytestmark = [pytest.mark.django_db, pytest.mark.both_databases]


@pytest.fixture(autouse=True)
def _small_batches(monkeypatch):
    monkeypatch.setattr(deletion, "_BATCH", 2)
    monkeypatch.setattr(deletion.time, "sleep", lambda seconds: None)


def test_a_crash_half_way_leaves_the_session_hidden_and_the_next_run_finishes(
    client, host, host_client, monkeypatch
):
    session = sink(radio(host), "Ada")
    lifecycle.cancel(session, host, "Storm.")
    with monkeypatch.context() as patch:
        patch.setattr(deletion.time, "sleep", lambda seconds: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            games.delete_session(session)
    assert Session.objects.get().marked_for_deletion
    assert Entry.objects.count() == 3
    assert client.get(session.get_absolute_url()).status_code == 404
    assert session.code not in host_client.get("/organize/").text

    deletion.erase_marked_sessions()
    assert not any(model.objects.exists() for model in (Session, Entry, Seat, Hold))


def test_seats_that_play_on_in_a_successor_stay(host):
    session = closed_salvo(host)
    rematch = lifecycle.rematch(session, host, carry_roster=True)
    games.delete_session(session)
    assert list(Session.objects.all()) == [rematch]
    assert visit(phone_of("Ada"), rematch, "board").status_code == 200
