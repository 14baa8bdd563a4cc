"""Wording under real transactions, which the other tests' enclosing transaction would hide."""

import pytest

from outbox.domain.news import Topic
from series.domain.founding import create_series_from
from sessions_app.domain import lifecycle
from sessions_app.domain.record import closing_fingerprint_of
from tests.outbox.support import add, deliver, states
from tests.support.games import fresh
from tests.support.radio import radio, sink
from tests.support.salvo import locked_salvo, play_round

pytestmark = [pytest.mark.django_db(transaction=True), pytest.mark.both_databases]


def test_a_radio_night_is_told_to_its_close_and_its_table(host, discord, bot):
    session = radio(host, ("Ada", "Ben"))
    series = create_series_from(session, host, title="Friday net")
    destinations = [add(series, each, *Topic.values) for each in (discord, bot)]
    lifecycle.close(sink(fresh(session), "Ben"), host)
    deliver()
    assert [set(states(each)) for each in destinations] == [{"sent"}] * 2
    assert bot.actions[-2:] == ["closed", "table"]
    assert closing_fingerprint_of(fresh(session)) in discord.texts[-2]
    assert "Ada leads the table" in discord.texts[-1]


def test_salvo_is_told_from_its_reminder_to_its_close(host, discourse, bot, clock):
    session = locked_salvo(host)
    destinations = [add(session, each) for each in (discourse, bot)]
    clock.shift(40 * 3600)
    deliver()
    lifecycle.cancel(play_round(session), host, "Enough")
    deliver()
    assert [set(states(each)) for each in destinations] == [{"sent"}] * 2
    assert {"deadline_reminder", "round_published", "closed"} <= set(bot.actions)
    assert closing_fingerprint_of(fresh(session)) in discourse.texts[-1]
