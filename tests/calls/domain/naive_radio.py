"""The radio game's rules, written as plainly as possible, for comparison with the services."""

from fleets.placement import place_fleet
from tests.support.radio import SHARED_CELL, seeds_over

NAMES = ["Ada", "Ben", "Cy", "Dee"]
CELLS = [f"{row}{column}" for row in "ABCDEFGHIJ" for column in range(1, 11)]
GAME_KEY = bytes([20, *range(1, 32)])  # Its draws lead to a sparing in sudden death.
# Three fleets share a cell, so that one call can sink several. The fourth lies elsewhere.
SEEDS = dict(zip(NAMES[:3], seeds_over(GAME_KEY, SHARED_CELL), strict=False)) | {"Dee": 9001}
FLEETS = {name: set(map(str, place_fleet(GAME_KEY, seed).cells)) for name, seed in SEEDS.items()}


class Model:
    """The rules as they read, with sets and lists. Each action says whether it is allowed."""

    def __init__(self, lives):
        self.lives, self.roster, self.calls, self.records = lives, [], [], []
        self.put_out, self.spared = [], []  # The names for each call.
        self.disqualified, self.waiting = set(), set()
        self.locked = self.paused = self.closed = False

    def hits(self, name):
        return len(FLEETS[name] & set(self.calls))

    def sunk_at(self, name):
        return next((n for n, names in enumerate(self.put_out, start=1) if name in names), None)

    def lives_left(self, name):
        return 0 if self.sunk_at(name) else max(self.lives - self.hits(name), 1)

    def status(self, name):
        if name in self.disqualified:
            return "disqualified"
        return "eliminated" if self.sunk_at(name) else "active"

    def active(self):
        return [name for name in self.roster if self.status(name) == "active"]

    def outcome(self):
        active = self.active()
        if not self.locked:
            return None
        if len(self.roster) == 1:
            return None if active else ("solo_complete", None)
        if len(active) == 1:
            return ("winner", active[0])
        return None if active else ("no_winner", None)

    def verified(self):
        return {record["name"] for record in self.records if not record["reversed"]}

    def in_play(self):
        return self.locked and not self.closed

    def join(self, name):
        if name not in self.roster and not self.locked:
            self.roster.append(name)
        return name in self.roster

    def withdraw(self, name):
        if self.locked:
            return False
        self.roster.remove(name)
        return True

    def lock(self):
        if self.locked or not self.roster:
            return False
        self.locked = True
        return True

    def call(self, cell, is_drawn=False):
        if not self.in_play() or self.paused or self.outcome() or cell in self.calls:
            return False
        if self.lives < 17 and not is_drawn:
            return False
        active = set(self.active())
        self.calls.append(cell)
        hit = {name for name in self.roster if cell in FLEETS[name] and not self.sunk_at(name)}
        doomed = {name for name in hit if self.hits(name) >= self.lives}
        dooms_all = len(active) >= 2 and active <= doomed
        self.spared.append({name for name in active if dooms_all and self.hits(name) < 17})
        self.put_out.append(doomed - self.spared[-1])
        return True

    def undo(self):
        if not self.in_play() or not self.calls:
            return False
        del self.calls[-1], self.put_out[-1], self.spared[-1]
        for record in self.records:
            record["reversed"] |= not self.sunk_at(record["name"])
        return True

    def claim(self, name):
        if self.in_play() and name not in self.verified():
            self.waiting.add(name)
        return self.in_play()

    def verify(self, name):
        if not self.in_play():
            return False
        self.waiting.discard(name)
        if (call := self.sunk_at(name)) and name not in self.verified():
            record = {"name": name, "call": call, "history_length": len(self.calls)}
            self.records.append({**record, "reversed": False})
        return True

    def verify_all(self):
        out = [name for name in self.roster if self.status(name) == "eliminated"]
        for name in sorted(out, key=self.sunk_at, reverse=True):
            if name not in self.verified():
                self.verify(name)
        return self.in_play()

    def set_paused(self, paused):
        if not self.in_play() or self.paused == paused:
            return False
        self.paused = paused
        return True

    def set_disqualified(self, name, out):
        if not self.in_play() or (name in self.disqualified) == out:
            return False
        self.disqualified ^= {name}
        return True

    def close(self):
        if self.closed or not self.outcome():
            return False
        self.verify_all()
        self.waiting &= self.disqualified
        self.closed = True
        return True
