"""Random games in which the players fire, beside a model that shares no code with them (R23)."""

from collections import Counter
from functools import partial
from random import Random

import pytest

from calls.domain import aims, calling, gunners
from calls.domain.position import Position
from calls.records.verify import verify
from calls.rules.calls import CELL_NAMED
from common.errors import Refused
from sessions_app.domain import lifecycle
from tests.calls.domain.test_races import race
from tests.support.games import fresh
from tests.support.radio import cells_of, crowd, disqualify, reinstate
from tests.support.records import record_of


class Model:
    """The rules as they are written. It is told only who won each lot, and which cell was drawn."""

    def __init__(self, fleets, lives):
        self.fleets, self.lives = fleets, lives
        self.aims, self.disqualified = {}, set()
        self.undone = []
        # One state after each call: the shots, who is out, who has had a turn, and the scores.
        self.states = [([], set(), set(), Counter())]

    def may_aim(self, name, cell):
        ever_called = [shot[0] for shot in [*self.states[-1][0], *self.undone]]
        return name not in self.disqualified and cell not in ever_called

    def call(self, cell, gunner):
        shots, out, had_turn, scores = self.states[-1]
        if self.undone:
            *shot, had_turn = self.undone.pop()
            assert (cell, gunner) == tuple(shot[:2])
            credited = shot[2]
        else:
            credited = {name for name, aim in self.aims.items() if aim == cell}
            if self.aims:
                had_turn = set() if had_turn >= self.aims.keys() else had_turn
                assert gunner in credited - had_turn
                had_turn = had_turn | {gunner}
            self.aims = {name: aim for name, aim in self.aims.items() if aim != cell}
        called = {cell, *(shot[0] for shot in shots)}
        active = self.fleets.keys() - out - self.disqualified
        struck = {name for name in self.fleets.keys() - out if cell in self.fleets[name]}
        doomed = {name for name in struck if len(self.fleets[name] & called) >= self.lives}
        if len(active) > 1 and doomed >= active:
            doomed -= active
        scores = scores.copy()
        for name in credited:
            others = active - {name}
            scores[name] += (100 * len(struck & others) + 200 * len(doomed & others)) // len(
                credited
            )
        shots = [*shots, (cell, gunner, credited, had_turn)]
        self.states.append((shots, out | doomed, had_turn, scores))

    def undo(self):
        self.undone.append(self.states.pop()[0][-1])


@pytest.mark.django_db
@pytest.mark.parametrize("seed", range(4))
def test_turns_credit_scores_and_undo_follow_the_model(host, seed):
    chance, lives = Random(seed), (1, 5)[seed % 2]
    session = crowd(host, 6, key=seed, options={"lives": lives, "fire": True})
    entries = {entry.name: entry for entry in session.entries.all()}
    names = {entry.pk: name for name, entry in entries.items()}
    model = Model({name: cells_of(session, name) for name in entries}, lives)
    for _ in range(150):
        name, roll = chance.choice(list(entries)), chance.random()
        if roll < 0.5:
            # Few cells are chosen from, so that players often share one.
            cell = chance.choice(list(CELL_NAMED)[: 2 * len(model.states) + 3])
            if model.may_aim(name, cell):
                model.aims[name] = aims.set_aim(session, entries[name], cell, own_ship=True).cell
            else:
                with pytest.raises(Refused):
                    aims.set_aim(session, entries[name], cell, own_ship=True)
        elif roll < 0.55:
            aims.set_aim(session, entries[name], "")
            model.aims.pop(name, None)
        elif roll < 0.6:
            name = min(model.disqualified, default=name)
            (reinstate if model.disqualified else disqualify)(session, name)
            model.disqualified ^= {name}
            model.aims.pop(name, None)
        elif roll < 0.9 and not session.outcome():
            history = calling.draw_call(session, host).history
            assert history == Position(session).history
            call = history.last
            assert call.source == ("fired" if call.credited else "random")
            model.call(str(call.coordinate), names[call.credited[0]] if call.credited else None)
        elif len(model.states) > 1:
            calling.undo_call(session, host)
            model.undo()
        position = Position(fresh(session))
        shots, _, _, scores = model.states[-1]
        assert [{names[pk] for pk in c.credited} for c in position.history.calls] == [
            shot[2] for shot in shots
        ]
        assert {each.name: each.score for each in gunners.leading_gunners(position)} == {
            name: score
            for name, score in scores.items()
            if score and name not in model.disqualified
        }
        held = {name: aims.aim_of(entry).cell for name, entry in entries.items()}
        assert {name: cell for name, cell in held.items() if cell} == model.aims
        assert aims.count_aims(position) == len(model.aims)
    verify(record_of(session))
    lifecycle.cancel(session, host, "Enough.")
    verify(record_of(session))


@pytest.mark.both_databases
@pytest.mark.django_db(transaction=True)
def test_an_aim_that_races_a_call_is_fired_or_still_stands(host):
    session = crowd(host, 8, options={"lives": 9, "fire": True})
    entries = list(session.entries.all())
    for _ in range(6):
        taken = set(session.calls.values_list("coordinate", flat=True))
        cells = [cell for cell in CELL_NAMED if cell not in taken][:2] * 4
        for entry in entries:
            aims.set_aim(session, entry, cells[0] if entry is entries[0] else "", own_ship=True)
        wanted = list(zip(entries, cells, strict=True))[1:]
        position, *answers = race(
            partial(calling.draw_call, session, host),
            *(partial(aims.set_aim, session, *each, own_ship=True) for each in wanted),
        )
        call = position.history.last
        for (entry, cell), answer in zip(wanted, answers, strict=True):
            fate = (isinstance(answer, Refused), entry.pk in call.credited, aims.aim_of(entry).cell)
            if cell == str(call.coordinate):
                assert fate in [(False, True, ""), (True, False, "")]
            else:
                assert fate == (False, False, cell)
