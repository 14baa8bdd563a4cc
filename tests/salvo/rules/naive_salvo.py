"""Salvo written a second time, from the rules and docs/salvo-algorithm.md, as plainly as possible.

It shares no code with the product: cells are strings and the ocean is a dictionary.
"""

import hashlib
import hmac

LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXY"


class Dice:
    def __init__(self, game_key, purpose):
        self.key = hmac.new(game_key, b"ATW-SALVO-1:" + purpose.encode(), hashlib.sha256).digest()
        self.blocks = 0
        self.unused = b""

    def below(self, bound):
        while True:
            if not self.unused:
                self.unused = hashlib.sha256(self.key + self.blocks.to_bytes(4, "big")).digest()
                self.blocks += 1
            value, self.unused = int.from_bytes(self.unused[:2], "big"), self.unused[2:]
            if value < (65536 // bound) * bound:
                return value % bound


def cell_name(row, column):
    return f"{LETTERS[row]}{column + 1}"


class NaiveSalvo:
    def __init__(self, game_key, players):
        self.key = game_key
        self.size, laid = (15, 30) if players <= 15 else (20, 50) if players <= 25 else (25, 80)
        each = 5 if players == 5 else 4 if players <= 7 else 3 if players <= 10 else 2
        ships = self.lay(laid)
        self.ships = {p: [ships.pop(0) for _ in range(each)] for p in range(1, players + 1)}
        self.owner = {cell: p for p, own in self.ships.items() for ship in own for cell in ship}
        self.whole = {p: {c for c in self.owner if self.owner[c] == p} for p in self.ships}
        self.misses = dict.fromkeys(self.ships, 0)
        self.round = 0
        self.last_down = []

    def lay(self, count):
        dice, span, ships = Dice(self.key, "ocean"), self.size - 2, []
        while len(ships) < count:
            number = dice.below(2 * self.size * span)
            line, offset = number % (self.size * span) // span, number % span
            if number < self.size * span:
                ship = [cell_name(line, offset + step) for step in range(3)]
            else:
                ship = [cell_name(offset + step, line) for step in range(3)]
            if not any(cell in other for other in ships for cell in ship):
                ships.append(ship)
        dice = Dice(self.key, "deal")
        for i in reversed(range(1, count)):
            j = dice.below(i + 1)
            ships[i], ships[j] = ships[j], ships[i]
        return ships

    def alive(self):
        return [player for player, cells in self.whole.items() if cells]

    def leave(self, player):
        self.whole[player] = set()
        self.owner = {cell: owner for cell, owner in self.owner.items() if owner != player}

    def play(self, orders, allowed):
        """Returns a (composite, eliminated) pair for each wave."""
        self.round += 1
        shots = {}
        for player in self.alive():
            if player in orders:
                self.misses[player] = 0
                shots[player] = list(orders[player])
                continue
            self.misses[player] += 1
            dice = Dice(self.key, f"shots:{self.round}:{player}")
            draws = [dice.below(self.size**2) for _ in range(allowed)]
            if self.misses[player] >= 2:
                draws = draws[:1]
            shots[player] = [cell_name(draw // self.size, draw % self.size) for draw in draws]
        if len(self.alive()) > 3:
            return [self.fire([cell for cells in shots.values() for cell in cells])]
        waves = []
        while len(waves) < allowed and len(self.alive()) >= 2:
            waves.append(self.fire([shots[p].pop(0) for p in self.alive() if shots[p]]))
        return waves

    def fire(self, cells):
        before, composite = self.alive(), []
        for cell in sorted(set(cells), key=lambda cell: (cell[0], int(cell[1:]))):
            words = f"{cell} {'hit' if cell in self.owner else 'miss'}"
            composite.append(words if cells.count(cell) == 1 else f"{words} x{cells.count(cell)}")
            if cell in self.owner:
                self.whole[self.owner[cell]].discard(cell)
        self.last_down = [player for player in before if player not in self.alive()]
        return composite, self.last_down

    def outcome(self):
        if len(self.alive()) > 1:
            return None
        return ("winner", self.alive()) if self.alive() else ("draw", self.last_down)
