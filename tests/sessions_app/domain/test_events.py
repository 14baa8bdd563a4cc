import pytest
from django.utils import translation

from sessions_app.domain import lifecycle
from sessions_app.domain.change import changing, emit
from sessions_app.domain.events import event_of, sentence_of
from sessions_app.domain.lifecycle import Paused
from sessions_app.models import LogEntry
from tests.support.games import fresh
from tests.support.radio import radio
from tests.support.records import closed_radio
from tests.support.salvo import closed_salvo

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize("make", [closed_radio, closed_salvo])
def test_every_event_of_a_game_is_worded_again_from_its_data(host, make):
    for row in make(host).log.all():
        assert event_of(row).sentence() == row.text


def test_a_row_without_data_keeps_its_sentence():
    assert sentence_of(LogEntry(action="anything", text="As it was.")) == "As it was."


def test_the_stored_sentence_is_english_whoever_asked(host):
    session = radio(host)
    with translation.override("de"):
        lifecycle.pause(session, host, "Tee.")
    row = session.log.last()
    assert (row.text, row.data) == ("Play was stopped. Tee.", {"reason": "Tee."})


def test_one_change_raises_each_counter_once(host):
    session = radio(host)
    before = session.revision, session.dashboard_revision
    with changing(session) as locked:
        emit(locked, Paused("One."))
        emit(locked, Paused("Two."))
    assert (fresh(session).revision, session.dashboard_revision) == (before[0] + 1, before[1] + 1)


def test_an_event_cannot_be_emitted_outside_a_change(host):
    with pytest.raises(AssertionError, match="inside `changing`"):
        emit(radio(host), Paused("Tea."))
