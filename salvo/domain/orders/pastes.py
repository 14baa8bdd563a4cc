"""What the lines of a moderator's paste would do as orders, and what stands in their way."""

from collections.abc import Collection, Iterator, Mapping

from django.utils.translation import gettext as _

from fleets.coordinates import Coordinate
from salvo.domain.orders.allowed import fault_in, shots_allowed, warnings_for, why_not_firing
from salvo.domain.orders.choosing import Answer, Choice
from salvo.domain.position import Position
from salvo.models import Orders
from salvo.rules.orders import list_cells
from salvo.rules.pasted_orders import Reader
from sessions_app.rules.name_lists.lines import Doubt, Line

Cells = tuple[Coordinate, ...]


class Review:
    """`warned_of` is what `saved_for` gave for the preview that was last shown."""

    def __init__(self, position: Position, warned_of: str) -> None:
        self.position, self._warned_of = position, warned_of.split()
        self.players = {name: player for player, name in enumerate(position.names, start=1)}
        self._size, self._allowed = position.game.ocean.size, shots_allowed(position)

    def reader(self, sender: int | None) -> Reader:
        names = {name: name for name in self.players}
        names |= {name: self.position.name(n) for n, name in self.position.substitutes.items()}
        return Reader(
            names, self._size, self._allowed, self.position.name(sender) if sender else ""
        )

    def orders(self, lines: list[Line]) -> dict[int, Cells]:
        """A player's shots may come from several messages."""
        orders: dict[int, Cells] = {}
        for line in lines:
            player = self.players[line.text]
            orders[player] = self._with(orders.get(player, ()), line)
        return orders

    def objections(self, lines: list[Line]) -> Iterator[str]:
        accepted: dict[str, Cells] = {}
        for line in lines:
            cells = self._with(accepted.get(line.text, ()), line)
            if not (reason := self._objection(line, cells)):
                accepted[line.text] = cells
            yield reason

    def notes(self, line: Line, orders: Mapping[int, Cells]) -> list[str]:
        """What the moderator should know of a line that can be saved all the same."""
        notes = [self.choice(line, is_ticked=False).off_the_grid, self._replacement(line)]
        if (player := self.players.get(line.text, 0)) in orders:
            notes += warnings_for(self.position, player, orders[player])
        return list(filter(None, notes))

    def saved_for(self, lines: list[Line]) -> str:
        """The saved orders that the notes on these lines warn of."""
        return " ".join(str(saved.pk) for line in lines if (saved := self._replaced_by(line)))

    def left_out(self, lines: list[Line], orders: Collection[int]) -> list[str]:
        """Those who sent cells, of which none were ticked."""
        unused = [line for line in lines if self.players.get(line.text) not in orders]
        sent = [line for line in unused if line.doubt not in (Doubt.NO_CELL, Doubt.LEFT_OUT)]
        names = (line.text or _("Row %(number)s") % {"number": line.row} for line in sent)
        return list(dict.fromkeys(names))

    def choice(self, line: Line, is_ticked: bool) -> Choice:
        """A line's message, with a tick at each cell that it would save."""
        return self._choice(line, Answer(line.value.split(", ") if is_ticked else ()))

    def corrected(self, line: Line, was_ticked: bool, sender: str, answer: Answer) -> Line | None:
        """Choosing the sender of a message leaves its shots as much of a guess as they were."""
        choice = self._choice(line, answer)
        has_new_shots = answer.typed or choice.cells != self.choice(line, was_ticked).cells
        if not has_new_shots and self.players.get(sender) == self.players.get(line.text):
            return None
        shots = (choice.shots or answer.typed) if has_new_shots else line.value
        if was_ticked and not (sender and shots):
            return line._replace(doubt=Doubt.LEFT_OUT)
        is_sure = has_new_shots or was_ticked or choice.suggestion.certain
        return line._replace(text=sender, value=shots, doubt=None if is_sure else Doubt.NOT_PLAIN)

    def _objection(self, line: Line, cells: Cells) -> str:
        if line.text not in self.players:
            return _("It is not clear who sent this. Choose the sender.")
        reason = why_not_firing(self.position, self.players[line.text])
        if reason := reason or self._shots(line).unreadable:
            return reason
        saved = self._replaced_by(line)
        if saved and str(saved.pk) not in self._warned_of:
            # "H11" may correct one of the saved shots, and must not become the whole order unseen.
            is_own = saved.source in (Orders.Source.PLAYER, Orders.Source.AHEAD)
            if is_own or len(cells) < len(saved.cells):
                return self._replacement(line)
        return fault_in(self.position, cells, self._allowed)

    def _replaced_by(self, line: Line) -> Orders | None:
        saved = self.position.orders.get(self.players.get(line.text, 0))
        return saved if saved and saved.cells != self._shots(line).cells else None

    def _replacement(self, line: Line) -> str:
        if not (saved := self._replaced_by(line)):
            return ""
        words = _("Ticked shots replace %(cells)s, %(source)s.")
        return words % {"cells": list_cells(saved.cells), "source": saved.get_source_display()}

    def _with(self, cells: Cells, line: Line) -> Cells:
        return tuple(dict.fromkeys([*cells, *self._shots(line).cells]))

    def _shots(self, line: Line) -> Choice:
        return Choice.of("", self._size, self._allowed, Answer(typed=line.value))

    def _choice(self, line: Line, answer: Answer) -> Choice:
        return Choice.of(line.message, self._size, self._allowed, answer)
