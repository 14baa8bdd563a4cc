"""Any run of actions leaves the services in agreement with a naive model of the rules."""

from collections import Counter
from copy import deepcopy

import pytest
from django.db import connection, transaction
from hypothesis import seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from calls.domain import calling, claims
from calls.domain.position import Position, waiting_claims
from calls.records.verify import verify
from calls.rules.calls import CELL_NAMED, draw_at_random
from common.errors import Refused
from sessions_app.domain import joining, lifecycle, outcomes, roster
from sessions_app.models import StatusChange
from tests.calls.domain.naive_radio import CELLS, FLEETS, GAME_KEY, NAMES, SEEDS, Model
from tests.support.games import device_of, fresh
from tests.support.radio import SHARED_CELL, entry_of, radio
from tests.support.visits import feed_state, record_of

SPARING = [
    ("gather", 4, True),
    ("disqualify_or_reinstate", "Dee", True),
    ("draw", 100),
    ("disqualify_or_reinstate", "Dee", False),
    ("undo", 1),
    ("draw", 1),
    ("undo", 1),
    ("disqualify_or_reinstate", "Dee", True),
    ("draw", 1),
    ("draw", 100),
    ("verify_all",),
]


def agree(is_allowed, service, *arguments, **options):
    try:
        service(*arguments, **options)
    except Refused as refusal:
        if is_allowed:
            raise AssertionError(f"The rules allow this, but: {refusal}") from None
    else:
        assert is_allowed, f"The rules forbid {service.__name__}."


players = st.runner().flatmap(lambda game: st.sampled_from(game.model.roster))
has_players = precondition(lambda game: game.model.roster)


class Game(RuleBasedStateMachine):
    def __init__(self, host, reached, lives=17):
        super().__init__()
        self.savepoint, self.last_compared = transaction.savepoint(), None
        self.host, self.reached, self.model = host, reached, Model(lives)
        self.session = radio(host, (), locked=False, game_key=GAME_KEY, options={"lives": lives})

    def teardown(self):
        try:
            if self.model.locked:
                verify(record_of(self.session))
        finally:
            transaction.savepoint_rollback(self.savepoint)

    @initialize(size=st.sampled_from([3, 2, 4, 1, 2, 0]), lock=st.sampled_from([True, True, False]))
    def gather(self, size, lock):
        for name in NAMES[:size]:
            self.join(name)
        if lock:
            self.lock()

    @rule(name=st.sampled_from(NAMES))
    def join(self, name):
        agree(self.model.join(name), joining.join, self.session, device_of(name), name)
        if not self.model.locked:
            # A run can be repeated only if its fleets are the same.
            self.session.entries.filter(name=name).update(seed=SEEDS[name])

    @has_players
    @rule(name=players)
    def withdraw(self, name):
        entry = entry_of(self.session, name)
        if not self.model.locked:
            self.session.retired_seeds.all().delete()  # A name gets its one seed each time here.
        agree(self.model.withdraw(name), roster.remove, self.session, entry)

    @rule()
    def lock(self):
        agree(self.model.lock(), roster.lock, self.session, self.host)
        fresh(self.session)

    @rule(cell=st.sampled_from([SHARED_CELL] * 50 + CELLS))
    def call(self, cell):
        agree(self.model.call(cell), calling.make_call, self.session, self.host, cell)

    @rule(times=st.sampled_from([1, 60, 3]))
    def draw(self, times):
        for _ in range(times):
            cell = str(draw_at_random(GAME_KEY, [CELL_NAMED[each] for each in self.model.calls]))
            is_allowed = self.model.call(cell, is_drawn=True)
            agree(is_allowed, calling.draw_call, self.session, self.host)
            if not is_allowed or self.model.spared[-1]:
                break

    @rule()
    def verify_all(self):
        agree(self.model.verify_all(), claims.verify_all, self.session, self.host)

    @has_players
    @rule(name=players, everybody=st.booleans())
    def aim(self, name, everybody):
        """Calls picked at random would sink nothing in a run this short."""
        targets = self.model.active() if everybody else [name]
        cells = set().union(*(FLEETS[target] for target in targets)) - set(self.model.calls)
        for cell in sorted(cells, key=lambda cell: (cell == SHARED_CELL, cell)):
            self.call(cell)
            if cell not in self.model.calls:
                break

    @rule(times=st.integers(1, 3))
    def undo(self, times):
        for _ in range(times):
            had_outcome = self.model.outcome()
            agree(self.model.undo(), calling.undo_call, self.session, self.host)
            self.reached["reopened by an undo"] += bool(had_outcome and not self.model.outcome())

    @has_players
    @rule(name=players)
    def claim(self, name):
        entry = entry_of(self.session, name)
        agree(self.model.claim(name), claims.queue_claim, self.session, entry)

    @has_players
    @rule(name=players)
    def verify_one(self, name):
        seed = str(SEEDS[name])
        agree(self.model.verify(name), claims.verify_claim, self.session, self.host, name, seed)

    @precondition(lambda game: any(map(game.model.sunk_at, game.model.roster)))
    @rule(then_undo=st.booleans())
    def verify_the_sunk(self, then_undo):
        for name in filter(self.model.sunk_at, self.model.roster):
            self.verify_one(name)
        if then_undo:
            self.undo(1)

    @rule(pause=st.sampled_from([False, False, True]))
    def pause_or_resume(self, pause):
        service = lifecycle.pause if pause else lifecycle.resume
        agree(self.model.set_paused(pause), service, self.session, self.host, "Static.")

    @has_players
    @rule(name=players, out=st.booleans())
    def disqualify_or_reinstate(self, name, out):
        kind = StatusChange.Kind.DISQUALIFIED if out else StatusChange.Kind.REINSTATED
        is_allowed, entry = self.model.set_disqualified(name, out), entry_of(self.session, name)
        agree(is_allowed, outcomes.change_status, self.session, entry, kind, self.host, "Reason.")
        self.reached[kind.value] += is_allowed

    @rule()
    def close(self):
        agree(self.model.close(), lifecycle.close, self.session, self.host)

    @invariant()
    def the_record_agrees(self):
        # Many steps are refused. If no row was written and the model is the same, so is the result.
        state = connection.connection.total_changes, deepcopy(vars(self.model))
        if state == self.last_compared:
            return
        self.last_compared = state
        model, record = self.model, record_of(self.session)
        outcome = record["outcome"] and (record["outcome"]["kind"], record["outcome"]["winner"])
        assert outcome == model.outcome()
        assert record["calls"] == model.calls
        assert [
            (line["name"], line["status"], line["eliminated_at"], line["verified"])
            for line in record["roster"]
        ] == [
            (name, model.status(name), model.sunk_at(name), name in model.verified())
            for name in model.roster
        ]
        keys = ("name", "call", "history_length", "reversed")
        assert [{key: row[key] for key in keys} for row in record["eliminations"]] == model.records
        waiting = waiting_claims(self.session).values_list("entry__name", flat=True)
        assert sorted(waiting) == sorted(model.waiting)

    @invariant()
    def the_feed_agrees(self):
        model, state = self.model, feed_state(self.session)
        stages = {
            "closed": model.closed,
            "registration": not model.locked,
            "finished": model.outcome(),
            "paused": model.paused,
            "playing": True,
        }
        assert state["stage"] == next(stage for stage, holds in stages.items() if holds)
        assert state["game"]["calls"] == model.calls
        assert state["game"]["afloat"] == (len(model.active()) if model.locked else 0)
        assert state["game"]["spared"] == [n for n, names in enumerate(model.spared, 1) if names]
        if model.locked and model.lives < 17:
            lives = Position(fresh(self.session)).public_lives
            assert list(lives.values()) == [model.lives_left(name) for name in model.roster]
        self.reached["spared"] += any(model.spared)
        self.reached.update([state["stage"], state["outcome"]])
        self.reached["verified"] += bool(model.verified())
        self.reached["reversed"] += any(record["reversed"] for record in model.records)
        self.reached["sunk in a game that goes on"] += state["stage"] == "playing" and any(
            map(model.sunk_at, model.roster)
        )


@pytest.mark.django_db
@pytest.mark.parametrize("lives", [*(pytest.param(n, marks=pytest.mark.slow) for n in (17, 5)), 1])
def test_the_services_agree_with_a_naive_model(host, lives, pytestconfig):
    reached, examples = Counter(), 25 if pytestconfig.getoption("slow") else 10
    runs = settings(max_examples=examples, stateful_step_count=20, database=None)
    wanted = {"playing", "finished", "winner"}
    # Hypothesis also draws on constants in whichever modules are loaded, so a seed does not fix
    # which states a batch of games reaches. Play further batches until they have all been seen.
    for batch in range(10):
        run_state_machine_as_test(seed(batch)(lambda: Game(host, reached, lives)), settings=runs)
        if set(+reached) >= wanted:
            break
    assert set(+reached) >= wanted


@pytest.mark.django_db
def test_they_agree_on_a_sparing_through_undos_and_disqualifications(host):
    reached = Counter()
    game = Game(host, reached, lives=1)
    for name, *arguments in SPARING:
        getattr(game, name)(*arguments)
        game.the_record_agrees()
        game.the_feed_agrees()
    game.teardown()
    assert set(+reached) >= {"spared", "winner", "verified", "disqualified", "reinstated"}


@pytest.mark.django_db
def test_they_agree_in_the_states_that_chance_seldom_reaches(host):
    reached = Counter()
    night = [
        ("aim", "Dee", False),
        ("claim", "Dee"),
        ("verify_one", "Dee"),
        ("verify_the_sunk", True),
        ("pause_or_resume", True),
        ("disqualify_or_reinstate", "Ada", True),
        ("disqualify_or_reinstate", "Ada", False),
        ("pause_or_resume", False),
        ("aim", "Ada", True),
        ("undo", 1),
        ("call", SHARED_CELL),
        ("close",),
    ]
    for size, steps in [(4, night), (1, [("aim", "Ada", False)])]:
        game = Game(host, reached)
        for name, *arguments in [("gather", size, False), ("lock",), *steps]:
            getattr(game, name)(*arguments)
            game.the_record_agrees()
            game.the_feed_agrees()
        game.teardown()
    assert set(+reached) >= {
        *("registration", "playing", "paused", "finished", "closed"),
        *("no_winner", "solo_complete", "reopened by an undo"),
        *("sunk in a game that goes on", "verified", "reversed", "disqualified", "reinstated"),
    }
