"""Random games with every house rule, played through the routes, with corrections at any point."""

import random

import pytest

from benchmarks.rig.games import paste_preview_fields
from salvo.records.verify import verify
from salvo.rules.options import HOUSE_RULES
from sessions_app.domain import lifecycle
from tests.support.games import phone_of
from tests.support.salvo import NAMES, locked_salvo, ship_cells, state_of, submit
from tests.support.visits import record_of

pytestmark = pytest.mark.django_db

STEPS = 40
HOSTS_PAGES = ["", "resolve/", "ocean/", "messages/", "tracking.xlsx"]
PUBLIC_PAGES = ["results/", "rounds.atom", "deadlines.ics", "record.json"]


class Table:
    """The moderator and the players. A move may be refused, but never with a server error."""

    def __init__(self, game, desk, seed):
        self.game, self.desk, self.random = game, desk, random.Random(seed)

    def act(self, action, /, **fields):
        return self.desk.post(f"{self.game.dashboard_url}{action}/", fields)

    def confirm(self, action, **fields):
        submit(self.desk, f"{self.game.dashboard_url}{action}/", fields)

    def shots(self):
        most = self.random.choice([3, 15])
        return " ".join(ship_cells(self.game, self.random.randint(1, 5))[:most]) or "A1"

    def send(self, player):
        fields = {"shots": self.shots(), "round": state_of(self.game).round_number, "warned": 1}
        phone_of(NAMES[player - 1]).post(f"/g/{self.game.code}/orders/", fields)

    def leave_ahead(self, player):
        fields = {f"shots-{state_of(self.game).round_number + 1}": self.shots()}
        phone_of(NAMES[player - 1]).post(f"/g/{self.game.code}/orders/ahead/", fields)

    def enter(self, player):
        shown = self.act("orders", message=self.shots(), player=player)
        if 'name="list"' in shown.text:  # A game that is over takes no paste.
            self.act("orders", **paste_preview_fields(shown, tick_all=True))

    def withdraw(self, player):
        self.confirm(f"orders/{player}/withdraw")

    def substitute(self, player):
        self.confirm("substitute", player=player, name=f"Reserve {self.game.substitutions.count()}")

    def change_status(self, player):
        kind = self.random.choice(["resign", "disqualify", "reinstate", "reinstate"])
        self.act(f"players/{state_of(self.game).entry(player).pk}/{kind}", reason="Because.")

    def pause_or_resume(self, player):
        self.act("resume" if state_of(self.game).session.is_paused else "pause", reason="Tea.")

    def publish(self, player):
        self.act("resume")
        self.confirm("resolve", next_shots=15)

    def undo(self, player):
        self.confirm("undo", reason="A mistake.")

    def undo_and_publish_again(self, player):
        """With nothing corrected in between, the round must come out as it did."""
        self.act("resume")
        before = state_of(self.game)
        self.undo(player)
        if before.publications and state_of(self.game).round:
            self.confirm("resolve")
            after = state_of(self.game)
            assert after.game.rounds == before.game.rounds
            assert (after.game.active, after.verdict) == (before.game.active, before.verdict)
            if before.round and not before.is_frozen:
                assert orders_in(after) == orders_in(before)
                assert after.round.shots == before.round.shots

    def step(self):
        moves = [self.send, self.enter, self.publish] * 2
        moves += [self.leave_ahead, self.withdraw, self.substitute, self.change_status]
        moves += [self.pause_or_resume, self.undo, self.undo_and_publish_again]
        self.random.choice(moves)(self.random.randint(1, 5))


def orders_in(state):
    return {player: row.shots for player, row in state.orders.items()}


@pytest.mark.parametrize("seed", range(2, 6))
@pytest.mark.slow
def test_every_page_opens_and_the_record_verifies(seed, host, host_client):
    options = {"resolves": ["moderator", "all_in"][seed % 2], **dict.fromkeys(HOUSE_RULES, True)}
    game = locked_salvo(host, options=options)
    table = Table(game, host_client, seed)
    for _ in range(STEPS):
        table.step()
    for page in HOSTS_PAGES:
        assert host_client.get(game.dashboard_url + page, follow=True).status_code == 200
    for page in PUBLIC_PAGES:
        assert host_client.get(f"/g/{game.code}/{page}").status_code == 200
    lifecycle.cancel(game, host, "Enough.")
    record = record_of(game)
    assert record["rounds"] or record["undone_rounds"]
    assert verify(record).confirmed
