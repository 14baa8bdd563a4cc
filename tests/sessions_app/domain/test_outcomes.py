"""What an outcome says of how it came about (R13)."""

import pytest

from tests.support.games import phone_of
from tests.support.radio import disqualify, radio, reinstate, sink
from tests.support.salvo import locked_salvo, send, water
from tests.support.visits import record_of, visit

pytestmark = pytest.mark.django_db

LABEL = "A disqualification brought this about."


def test_a_win_by_disqualification_keeps_its_label_when_the_winner_is_reinstated(client, host):
    session = disqualify(radio(host, ["Ada", "Ben"]), "Ben")
    reinstate(disqualify(session, "Ada"), "Ada")
    assert str(session.outcome()) == f"Ada wins, with the last fleet afloat. {LABEL}"
    assert session.log.last().text == str(session.outcome())
    assert LABEL in visit(client, session, "live").text
    assert record_of(session)["outcome_history"][-1]["cause"] == "reinstatement"


def test_a_win_by_play_gains_no_label(host):
    session = sink(radio(host, ["Ada", "Ben"]), "Ben")
    reinstate(disqualify(session, "Ada"), "Ada")
    assert str(session.outcome()) == "Ada wins, with the last fleet afloat."


def test_a_player_is_warned_when_resigning_would_publish_the_round(host):
    session = locked_salvo(host, options={"resolves": "all_in"})
    warning = "round 1 is resolved at once"
    assert warning not in visit(phone_of("Ada"), session, "resign").text
    for player in range(2, 6):
        send(session, player, water(session)[:3])
    assert warning in visit(phone_of("Ada"), session, "resign").text
