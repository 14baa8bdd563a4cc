"""The record of a game in which the players fire, whole and tampered with."""

import json
from copy import deepcopy

import pytest

from calls.domain import calling
from calls.records.verify import verify
from sessions_app.domain import lifecycle, roster
from sessions_app.domain.creation import create_practice
from sessions_app.records.closing import closing_fingerprint
from sessions_app.records.reader import RecordError
from tests.support.games import fresh
from tests.support.radio import disqualify, draw
from tests.support.records import record_of

pytestmark = pytest.mark.django_db


@pytest.fixture
def won(host):
    """Its first call was undone and made again."""
    session = create_practice(host, "radio", options={"lives": 5, "fire": True}, game_key=bytes(32))
    session.entries.update(seed=None)
    for seed, entry in enumerate(session.entries.all(), start=1000):
        session.entries.filter(pk=entry.pk).update(seed=seed)
    roster.lock(session, host)
    calling.undo_call(draw(session, 1), host)
    return draw(session)


def test_every_lie_about_a_shot_or_a_score_is_caught(won, host):
    lifecycle.close(won, host)
    record = record_of(won)
    findings = verify(record)
    assert any("every score follows" in line for line in findings.confirmed)
    assert any("that the lot was fair" in line for line in findings.unconfirmed)

    moves, top = record["moves"], record["outcome"]["top_gunners"]
    names = [line["name"] for line in record["roster"]]
    sunk = next(line["seed"] for line in record["roster"] if line["fleet_key"])
    hit = next(n for n, move in enumerate(moves) if n > 2 and sunk in move.get("hit", ()))
    idle = next(name for name in names if name not in moves[2]["credited"])
    lies = [
        (("roster", 0), {"score": record["roster"][0]["score"] + 1}, "The score of"),
        (("outcome",), {"top_gunners": [*top, "Nobody"]}, "top_gunners"),
        (("moves", hit), {"hit": []}, "missed|do not fit"),
        (("moves", hit), {"hit": [sunk, sunk]}, "name a fleet twice"),
        (("moves", hit), {"credited": []}, "is not credited"),
        (("moves", hit), {"credited": [moves[hit]["gunner"]] * 2}, "credits somebody twice"),
        (("moves", hit), {"credited": [moves[hit]["gunner"], "Zed"]}, "not on the roster"),
        (("moves", 2), {"gunner": idle, "credited": [idle]}, "made again unchanged"),
        ((), {"fire": False}, "version"),
        ((), {"fire": False, "version": 2}, "differ on whether the players fire"),
    ]
    for path, fields, fault in lies:
        forged = part = deepcopy(record)
        for step in path:
            part = part[step]
        part.update(fields)
        assert closing_fingerprint(forged) != record["closing_fingerprint"], fields
        with pytest.raises(RecordError, match=fault):
            verify(forged)


def test_disqualifying_the_top_gunner_passes_the_honour_on(won):
    [first] = record_of(won)["outcome"]["top_gunners"]
    record = record_of(disqualify(won, first))
    verify(record)
    heirs = record["outcome"]["top_gunners"]
    assert heirs
    assert first not in heirs
    assert won.log.last().data["names"] == heirs


def test_the_feed_of_a_full_roster_stays_small(host, client):
    session = create_practice(host, "radio", 500, options={"lives": 9, "fire": True})
    roster.lock(session, host)
    state = session.game.public_state(draw(fresh(session), 3))["fire"]
    assert len(json.dumps(state)) < 350
    feed = client.get(f"/g/{session.code}/live/", headers={"Accept-Encoding": "gzip"})
    assert len(feed.content) < 2000
