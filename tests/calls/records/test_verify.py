import random
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from accounts.models import User
from calls.domain import calling, claims, fleets
from calls.domain.history import read_history
from calls.records.verify import verify
from calls.rules.calls import CELLS, history_check
from common.errors import Refused
from fleets import placement
from fleets.coordinates import parse_coordinate
from sessions_app.domain import lifecycle, outcomes
from sessions_app.domain.outcomes import Kind
from sessions_app.records.reader import RecordError
from tests.support.games import phone_of
from tests.support.radio import call_all, cells_of, entry_of, sink
from tests.support.records import (
    GONE,
    SEEDS,
    closed_radio,
    damaged,
    eventful_radio,
    json_values,
    paths,
    record_of,
    seeded_radio,
)
from tests.support.scratch import rolled_back

ADA, BJORN, CY, DEE = range(4)


@pytest.fixture(scope="module")
def record(django_db_setup, django_db_blocker):
    with django_db_blocker.unblock(), rolled_back():
        return record_of(closed_radio(User.objects.create_user("organizer")))


def said(sentences):
    return " ".join(sentences)


def test_a_closed_game_is_confirmed_but_for_its_undisclosed_fleets(record):
    findings = verify(record)
    confirmed = said(findings.confirmed)
    assert "2 fleets of 4 rebuilt" in confirmed
    assert "and 2 reversals follow the rules" in confirmed
    assert "3 status changes" in confirmed
    assert "a win for Ada" in confirmed
    assert findings.unconfirmed[0] == (
        "Recorded as afloat, with no key to show it: "
        "Ada (Fleet Seed 4821) and Dee (Fleet Seed 2764)."
    )
    assert [line["reversed"] for line in record["eliminations"]] == [True, True, False, False]


@pytest.mark.django_db
def test_keys_come_out_at_the_close_and_when_a_survivor_publishes(host):
    def disclosed():
        return [line["name"] for line in record_of(session)["roster"] if line["fleet_key"]]

    session = eventful_radio(host)
    assert disclosed() == []
    assert "no key until the close: Bjørn" in said(verify(record_of(session)).unconfirmed)
    lifecycle.close(session, host)
    assert disclosed() == ["Bjørn", "Cy"]
    fleets.publish_fleet(session, entry_of(session, "Ada"))
    assert disclosed() == ["Ada", "Bjørn", "Cy"]
    assert "Ada" not in said(verify(record_of(session)).unconfirmed)


@pytest.mark.django_db
def test_a_player_proves_their_own_fleet_and_no_other(host):
    session = seeded_radio(host)
    proof = phone_of("Cy").get(f"/g/{session.code}/proof.json").json()
    assert [line["name"] for line in proof["roster"] if line["fleet_key"]] == ["Cy"]
    carrier = placement.place_fleet(bytes(session.game_key), SEEDS["Cy"]).ships[0].cells
    sentence = f"Cy (Fleet Seed 9350) was fixed by the lock: Carrier {carrier[0]} to {carrier[-1]},"
    assert sentence in said(verify(proof).confirmed)
    with pytest.raises(RecordError, match="proof of Fleet Seed 4821, but lacks its key"):
        verify(damaged(proof, ["proof_of"], SEEDS["Ada"]))


FAULTS = [
    (["code"], "NET43", "roster does not give the fingerprint"),
    (["fingerprint"], "0" * 64, "roster does not give the fingerprint"),
    (["algorithm"], "ATW-BATTLESHIP-1", "algorithm is"),
    (["roster", BJORN, "seed"], 1008, "roster does not give the fingerprint"),
    (["roster", BJORN, "seed"], SEEDS["Ada"], "4821 is on the roster 2 times"),
    (["roster", BJORN, "seed"], 999, "not from 1000 to 9999"),
    (["roster", BJORN, "name"], "Bjorn", "roster does not give the fingerprint"),
    (["roster", BJORN, "name"], "Ada", "Ada is on the roster twice"),
    (["roster", BJORN, "name"], "B\n1008", "holds a control character"),
    (["roster", DEE], GONE, "roster does not give the fingerprint"),
    (["roster", ADA, "commitment"], "0" * 64, "roster does not give the fingerprint"),
    (["roster", BJORN, "fleet_key"], "0" * 64, "key of Bjørn .* does not match its commitment"),
    (["roster", BJORN, "fleet_key"], None, "Bjørn .* eliminated, but withholds the fleet key"),
    (["roster", CY, "status"], "active", "standing of Cy"),
    (["roster", CY, "eliminated_at"], 18, "standing of Cy"),
    (["roster", CY, "verified"], False, "standing of Cy"),
    (["roster", DEE, "status"], "active", "standing of Dee"),
    (["calls", 0], "Z1", "Call 1 is Z1 in calls"),
    (["calls", -1], GONE, "but its moves leave"),
    (["history_check"], "AAAA", "history check"),
    (["moves", 0, "coordinate"], "K1", "a cell from A1 to J10"),
    (["moves", 0, "source"], "fate", r"moves\[0\].source"),
    (["moves", 5], GONE, "Move 6 does not fit"),
    (["moves", 0, "eliminated"], [SEEDS["Ada"]], "Ada .* fewer than 17 of its cells"),
    (["moves", 0, "eliminated"], [SEEDS["Cy"]], "Cy .* was uncalled"),
    (["moves", 0, "eliminated"], [1234], "unknown seed 1234"),
    (["moves", -1, "eliminated"], [], "Cy .* the record leaves it afloat"),
    (["moves", -1, "eliminated"], [SEEDS["Bjørn"]], "had sunk it already"),
    (["moves", -2, "number"], 1, "The reversal at move"),
    (["outcome", "winner"], "Cy", 'outcome.winner is "Cy", and should be "Ada"'),
    (["outcome", "kind"], "no_winner", "outcome.kind"),
    (["outcome"], None, "closed as finished, but has no outcome"),
    (["outcome_history", 0], GONE, "Outcome 1 of the outcome history"),
    (["outcome_history", -1], GONE, "outcome history leaves out a win for Ada"),
    (["stage"], "playing", "has been closed, but its stage"),
    (["claims", 0, "name"], "Eve", "Eve is named in the game, but is not on the roster"),
    (["claims", 0, "seed"], SEEDS["Ada"], "A claim of Cy"),
    (["claims", 0, "after_move"], 999, "In claims, the line of Cy"),
    (["afloat_checks", 0, "history_length"], 4, "A check of Cy"),
    (["eliminations", 0, "reversed"], False, "verified elimination of Bjørn"),
    (["eliminations", -1, "call"], 1, "verified elimination of Cy"),
    (["eliminations", -1], GONE, "standing of Cy"),
    (["status_changes", -1], GONE, "out of step with the status changes"),
    (["status_changes", -1, "name"], "Ada", "Outcome 1 of the outcome history"),
    (["status_changes", -1, "position"], 9, "A status change of Dee"),
    (["status_changes", 1, "kind"], "disqualified", "A status change of Ada"),
]


@pytest.mark.parametrize(("path", "value", "fault"), FAULTS, ids=[str(f[0]) for f in FAULTS])
def test_a_change_is_a_named_fault(record, path, value, fault):
    with pytest.raises(RecordError, match=fault):
        verify(damaged(record, path, value))


def with_first_calls(record, cells):
    """A careful forgery: the calls, the moves and the history check all agree."""
    for index, cell in enumerate(cells):
        record = damaged(record, ["calls", index], cell)
        record["moves"][index]["coordinate"] = cell
    called = [parse_coordinate(cell) for cell in record["calls"]]
    return record | {"history_check": history_check(record["fingerprint"], called)}


def test_a_call_changed_throughout_no_longer_sinks_the_fleet(record):
    spare = next(str(cell) for cell in CELLS if str(cell) not in record["calls"])
    with pytest.raises(RecordError, match=f"Bjørn .* its cell {record['calls'][0]} was uncalled"):
        verify(with_first_calls(record, [spare]))
    with pytest.raises(RecordError, match=r"Call 2, .* repeats call 1"):
        verify(with_first_calls(record, [record["calls"][1]]))


def test_calls_that_change_places_show_in_the_history_check(record):
    swapped = with_first_calls(record, record["calls"][1::-1])
    assert record["history_check"] not in said(verify(swapped).confirmed)
    with pytest.raises(RecordError, match="history check"):
        verify(swapped | {"history_check": record["history_check"]})


def test_no_call_can_follow_the_outcome(record):
    last = record["moves"][-1]
    late = last | {"move": last["move"] + 1, "number": last["number"] + 1, "eliminated": []}
    with pytest.raises(RecordError, match="after the game ended in a win for Ada"):
        verify(record | {"moves": [*record["moves"], late]})


def test_a_claim_is_judged_by_the_fleet(record):
    check, elimination = record["afloat_checks"][0], record["eliminations"][-2]
    with pytest.raises(RecordError, match=r"Cy .* verified as eliminated while still afloat"):
        verify(record | {"eliminations": [check]})
    with pytest.raises(RecordError, match=r"Bjørn .* was found afloat"):
        verify(record | {"afloat_checks": [elimination]})
    with pytest.raises(RecordError, match="recorded twice"):
        verify(record | {"eliminations": [elimination, elimination]})


def test_any_damage_gives_findings_or_a_clear_error(record):
    @settings(max_examples=300)
    @given(st.sampled_from(list(paths(record))), json_values | st.just(GONE))
    def check(path, value):
        try:
            answer = verify(damaged(record, path, value)).confirmed[0]
        except RecordError as error:
            answer = str(error)
        assert answer.endswith(".")

    check()


@pytest.mark.django_db
def test_the_endings_without_a_winner_verify(host):
    solo = sink(seeded_radio(host, ["Ada"]), "Ada")
    assert "a completed solo game" in said(verify(record_of(solo)).confirmed)
    pair = seeded_radio(host, ["Ada", "Cy"])
    ada, cy = cells_of(pair, "Ada"), cells_of(pair, "Cy")
    assert ada & cy
    call_all(pair, [*sorted(ada ^ cy), *sorted(ada & cy)])
    lifecycle.close(pair, host)
    findings = verify(record_of(pair))
    assert "an end with no winner" in said(findings.confirmed)
    assert "no key" not in said(findings.unconfirmed)


@pytest.mark.django_db
@pytest.mark.parametrize("seed", range(4))
def test_any_game_that_the_services_allow_verifies(host, seed):
    rng, session = random.Random(seed), seeded_radio(host, key=seed)
    targets = [cell for name in SEEDS for cell in sorted(cells_of(session, name))]

    def call():
        called = set(map(str, read_history(session).called))
        call_all(session, [cell for cell in targets if cell not in called][: rng.randint(1, 6)])

    def anybody():
        return entry_of(session, rng.choice(list(SEEDS)))

    steps = [
        *[call] * 4,
        *[lambda: calling.undo_call(session, host)] * 2,
        lambda: claims.queue_claim(session, anybody()),
        *[lambda: claims.verify_claim(session, host, anybody().name)] * 2,
        lambda: outcomes.change_status(session, anybody(), Kind.DISQUALIFIED, host, "Because."),
        *[lambda: outcomes.change_status(session, anybody(), Kind.REINSTATED, host, "Sorry.")] * 3,
    ]
    for step in range(70):
        with suppress(Refused):
            rng.choice(steps)()
        if step % 20 == 0:
            verify(record_of(session))
    lifecycle.cancel(session, host, "Enough.")
    record = record_of(session)
    assert record["status_changes"]
    assert len(record["moves"]) > len(record["calls"]) >= 17
    assert "rebuilt from a key" in said(verify(record).confirmed)


def test_the_docs_name_every_field(record):
    docs = (Path(__file__).parents[3] / "docs" / "records.md").read_text()
    names = {path[-1] for path in paths(record) if "options" not in path[:-1]}
    assert {name for name in names if isinstance(name, str) and f"`{name}`" not in docs} == set()
