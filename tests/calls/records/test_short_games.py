"""The record of a short game."""

import pytest

from accounts.models import User
from calls.domain import claims
from calls.domain.calling import undo_call
from calls.records.verify import verify
from sessions_app.domain import lifecycle
from sessions_app.records.reader import RecordError
from tests.support.radio import crowd, disqualify, draw, reinstate
from tests.support.records import damaged, eventful_radio, record_of
from tests.support.scratch import rolled_back

KEY_WITH_A_SPARING = 1


@pytest.fixture(scope="module")
def records(django_db_setup, django_db_blocker):
    """Before and after the close: sudden death, with a sparing that was undone and made again."""
    with django_db_blocker.unblock(), rolled_back():
        host = User.objects.create_user("organizer")
        session = crowd(host, 4, KEY_WITH_A_SPARING, options={"lives": 1})
        reinstate(disqualify(session, "Station 0"), "Station 0")
        while not any(move["spared"] for move in record_of(session)["moves"]):
            assert not draw(session, 1).outcome()
        undo_call(session, host)
        claims.verify_all(draw(session), host)
        unclosed = record_of(session)
        lifecycle.close(session, host)
        return unclosed, record_of(session)


def sparing(record):
    """The index of the last move that spared, and the seeds of those it spared."""
    spared = [(n, move["spared"]) for n, move in enumerate(record["moves"]) if move.get("spared")]
    return spared[-1]


def test_it_verifies_before_and_after_the_close(records):
    for record in records:
        assert (record["version"], record["lives"]) == (2, 1)
        assert "a short game, with 1 life and 1 sparing call" in " ".join(verify(record).confirmed)


def test_a_sparing_cannot_be_left_out_even_while_keys_are_secret(records):
    for record in records:
        index, spared = sparing(record)
        for forged, fault in [
            ({"spared": [], "eliminated": spared}, "every active fleet spares them"),
            ({"spared": spared[1:], "eliminated": spared[:1]}, "every active fleet spares them"),
            ({"spared": spared[1:]}, "would not have put out all|leaves it afloat"),
            ({"spared": []}, "two different fates|leaves it afloat"),
        ]:
            move = record["moves"][index] | forged
            with pytest.raises(RecordError, match=fault):
                verify(damaged(record, ["moves", index], move))


def test_other_faults_are_named(records):
    _, record = records
    index, _ = sparing(record)
    miss = next(n for n, move in enumerate(record["moves"]) if move.get("eliminated") == [])
    loser = next(move["eliminated"] for move in reversed(record["moves"]))
    spare = next(cell for cell in ("A1", "A2", "A3", "A4") if cell not in record["calls"])
    for path, value, fault in [
        (["lives"], 5, "the announcement says 1"),
        (["lives"], 2, "should be 17, 9, 5 or 1"),
        (["version"], 1, "version is 1, and should be 2"),
        (["moves", 0, "source"], "chosen", "every call is drawn"),
        (["moves", index, "coordinate"], spare, "before it was undone"),
        (["moves", miss, "eliminated"], loser, "missed it|twice"),
        (["moves", -1, "eliminated"], [], "leaves it afloat"),
    ]:
        with pytest.raises(RecordError, match=fault):
            verify(damaged(record, path, value))


@pytest.mark.django_db
def test_what_cannot_be_checked_is_listed(host):
    record = record_of(eventful_radio(host))
    unconfirmed = " ".join(verify(record).unconfirmed)
    assert "could have had their fates swapped" in unconfirmed
    assert "one that was invented or left out" in unconfirmed
    assert "Recorded as disqualified: Dee" in unconfirmed
    with pytest.raises(RecordError, match="With a paper seat no call may be chosen"):
        verify(damaged(record, ["roster", 0, "paper"], True))
