import copy
import json
import random
import re

import pytest
from django.test import Client
from hypothesis import given, settings
from hypothesis import strategies as st

from common.errors import Refused
from salvo.domain import rounds
from salvo.records.verify import verify
from sessions_app.domain import lifecycle, outcomes
from sessions_app.domain.outcomes import Kind
from sessions_app.records.reader import RecordError
from tests.support.salvo import (
    closed_salvo,
    enter,
    locked_salvo,
    play_round,
    publish_round,
    running_salvo,
    send,
    ship_cells,
    sink,
    state_of,
    undo_round,
    water,
)

pytestmark = pytest.mark.django_db


def record_of(session):
    return Client().get(f"/g/{session.code}/record.json").json()


def change(session, player, kind):
    entry = session.entries.all()[player - 1]
    outcomes.change_status(session, entry, kind, session.organizer, "Because.")


@pytest.fixture
def record(host):
    """A game with a miss, an undo and a correction, a resignation, waves, and Ada as winner."""
    game = locked_salvo(host)
    send(game, 1, ["A2"])
    play_round(game, {1: ["A1", "B1"], 2: None})
    undo_round(game, "A typing error.")
    enter(game, {1: ["A1", "B11"]})
    publish_round(game, next_shots=8)
    change(game, 5, Kind.RESIGNED)
    sink(sink(game, 4), 2, 3)
    lifecycle.close(game, host)
    return record_of(game)


def put(record, path, value):
    *parents, last = path
    for step in parents:
        record = record[step]
    record[last] = value


def test_a_closed_game_is_confirmed(record):
    confirmed = " ".join(verify(record).confirmed)
    assert "and 1 undone give the published results again, with 3 random shots" in confirmed
    assert "a win for Ada" in confirmed
    assert record["rounds"][0]["corrected"] == ["Ada"]
    assert record["rounds"][-1]["one_at_a_time"]


def test_before_the_close_only_the_fingerprint_is_confirmed(host):
    findings = verify(record_of(running_salvo(host)))
    assert len(findings.confirmed) == 1
    assert "published at the close" in findings.unconfirmed[0]


FAULTS = [
    (("roster", 1, "name"), "Bob", "roster does not give the fingerprint"),
    (("roster", 1, "name"), "Bo\n3\tCy", "holds a control character"),
    (("code",), "OTHER1", "roster does not give the fingerprint"),
    (("fingerprint",), None, "fingerprint is null"),
    (("game_key",), "ab" * 32, "game key is not the one"),
    (("game_key",), None, "game_key is null"),
    (("ocean", 0, "name"), "Bo", 'ocean[0].name is "Bo", and should be "Ada"'),
    (("orders", 1, "shots"), ["A1", "B2"], 'volleys[0].shots is ["A1", "B1"], and should be'),
    (("orders", 1, "shots"), ["A1", "A1"], "against the rules: A1 is named twice"),
    (("orders", 5, "source"), "player", "A change to the frozen orders of round 1"),
    (("rounds", 0, "corrected"), [], 'corrected is [], and should be ["Ada"]'),
    (("rounds", 0, "attempt"), 1, "rounds[0].attempt is 1, and should be 2"),
    (("rounds", 0, "volleys", 1, "shots", 0), "A1", 'rounds[0].volleys[1].shots is ["A1", '),
    (("rounds", 0, "volleys", 0, "fired"), 1, "volleys[0].fired is 1, and should be 2"),
    (("rounds", 1, "waves", 0, "composite", 0, "times"), 9, "waves[0].composite[0].times is 9"),
    (("rounds", 0, "waves", 0, "eliminated"), ["Bo"], 'eliminated is ["Bo"], and should be []'),
    (("rounds", 0, "waves"), [], "the length of waves is 0, and should be 1"),
    (("rounds", 0, "draw_declared"), {"status_changes": 0}, "No draw could be declared"),
    (("undone_rounds", 0, "undone"), None, "without being undone"),
    (("undone_rounds",), [], "Publication 1 is missing"),
    (("status_changes",), [], "reinstatement is missing"),
    (("status_changes", 0, "name"), "Di", 'rounds[1].volleys[3].name is "Di", and should be "Ed"'),
    (("status_changes", 0, "kind"), "reinstated", "The reinstatement of Ed breaks the rules"),
    (("outcome", "winner"), "Bo", 'outcome.winner is "Bo", and should be "Ada"'),
    (("outcome", "kind"), "draw", 'outcome.kind is "draw"'),
    (("outcome", "drawn"), ["Bo"], 'outcome.drawn is ["Bo"]'),
    (("outcome",), None, "has no outcome"),
    (("outcome_history", 0, "cause"), "undo", "Outcome 1 of the outcome history"),
    (("roster", 1, "status"), "active", "The standing of Bo"),
]


def test_each_change_is_named_as_a_fault(record):
    for path, value, fault in FAULTS:
        changed = copy.deepcopy(record)
        put(changed, path, value)
        with pytest.raises(RecordError, match=re.escape(fault)):
            verify(changed)


def test_an_order_changed_everywhere_no_longer_gives_the_results(record):
    forged = json.loads(json.dumps(record).replace('["A1", "B11"]', '["A1", "B12"]'))
    with pytest.raises(RecordError, match=r"Round 1 does not fit the replay: .*composite"):
        verify(forged)


def test_dropping_the_last_round_is_a_fault(host):
    record = record_of(closed_salvo(host))
    del record["rounds"][-1]
    with pytest.raises(RecordError, match="outcome history never came about"):
        verify(record)


def paths(value, path=()):
    if path:
        yield path
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(min(len(value), 2)):
            yield from paths(value[key], (*path, key))


def test_any_damage_gives_findings_or_a_clear_error(record):
    scalars = st.none() | st.booleans() | st.integers() | st.text(max_size=3) | st.just("\ud800")
    values = scalars | st.lists(scalars, max_size=2) | st.sampled_from([{}, [{}], [[]], {"a": 1}])
    text = json.dumps(record)

    @settings(max_examples=400)
    @given(st.sampled_from(list(paths(record))), values)
    def check(path, value):
        put(damaged := json.loads(text), path, value)
        try:
            answer = verify(damaged).confirmed[0]
        except RecordError as error:
            answer = str(error)
        assert answer.endswith(".")

    check()


@pytest.mark.parametrize("seed", range(6))
def test_any_game_that_the_services_allow_verifies(host, seed):
    rng, game = random.Random(seed), locked_salvo(host)

    def fire():
        state = state_of(game)
        targets = [cell for p in state.game.active for cell in ship_cells(game, p)] or water(game)
        shots = min(len(targets), state.round.shots if state.round else 1)
        given = {p: rng.sample(targets, shots) for p in state.playing.active if rng.random() < 0.8}
        enter(game, given)
        publish_round(game, next_shots=rng.choice([None, 9]))

    steps = [
        *[fire] * 4,
        lambda: undo_round(game, "Again."),
        lambda: change(game, rng.randint(1, 5), rng.choice([Kind.RESIGNED, Kind.DISQUALIFIED])),
        *[lambda: change(game, rng.randint(1, 5), Kind.REINSTATED)] * 3,
    ]
    done = 0
    for _ in range(35):
        try:
            rng.choice(steps)()
            done += 1
        except Refused:
            continue
    lifecycle.cancel(game, host, "Enough.")
    assert done > 4
    assert len(verify(record_of(game)).confirmed) == 4


def test_an_unclosed_record_lists_all_that_could_be_invented(host):
    unchecked = " ".join(verify(record_of(running_salvo(host))).unconfirmed)
    for subject in ("hit", "elimination", "disqualification", "substitution", "outcome", "orders"):
        assert subject in unchecked


def test_a_declared_draw_verifies(host):
    game = locked_salvo(host)
    for _ in range(5):
        play_round(game)
    rounds.declare_draw(game, host)
    change(game, 1, Kind.DISQUALIFIED)
    lifecycle.close(game, host)
    record = record_of(game)
    assert record["outcome"]["drawn"] == ["Bo", "Cy", "Di", "Ed"]
    assert "a draw" in verify(record).confirmed[-1]
