"""The chooser: a message with each cell in it as a tick box, and the orders that the ticks give."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from django.utils.translation import gettext as _

from fleets.coordinates import ROW_LETTERS, Coordinate, Suggestion, suggest_shots
from salvo.rules.orders import MAX_SHOTS, list_cells


class Answer(NamedTuple):
    """What somebody did in the chooser. Typed shots take the place of the ticks."""

    ticked: Collection[str] = ()
    typed: str = ""


class Piece(NamedTuple):
    """A stretch of the message. `cell` is empty unless the stretch names one."""

    text: str
    cell: str = ""
    ticked: bool = False


@dataclass(frozen=True)
class Choice:
    text: str
    size: int
    suggestion: Suggestion
    answer: Answer

    @classmethod
    def of(cls, text: str, size: int, allowed: int, answer: Answer | None = None) -> "Choice":
        """With no answer yet, the cells start ticked only if the message is a plain list."""
        suggestion = suggest_shots(text, size, allowed)
        certain = list(map(str, suggestion.shots)) if suggestion.certain else []
        return cls(text, size, suggestion, answer or Answer(certain))

    @property
    def cells(self) -> tuple[Coordinate, ...]:
        """In firing order: the best reading's, and then the message's."""
        if self.answer.typed:
            typed = suggest_shots(self.answer.typed, self.size, MAX_SHOTS)
            return tuple(typed.shots) if typed.certain else ()
        named = [*self.suggestion.shots, *(mention.cell for mention in self.suggestion.mentions)]
        return tuple(cell for cell in dict.fromkeys(named) if str(cell) in self.answer.ticked)

    @property
    def shots(self) -> str:
        return list_cells(self.cells)

    def can_be_saved(self, problem: str, *, was_confirmed: bool) -> bool:
        """A plain list of legal shots is saved at once. Any other message must be confirmed."""
        return not problem and (self.suggestion.certain or was_confirmed)

    @property
    def doubt(self) -> str:
        """Why the message's cells do not start ticked. Empty if they do, or if it has none."""
        if self.suggestion.certain or not self.suggestion.mentions:
            return ""
        words = _("This is not a plain list of cells. Tick the shots that count.")
        if likeliest := list_cells(self.suggestion.shots):
            words += " " + _("The likeliest are %(cells)s.") % {"cells": likeliest}
        return words

    @property
    def unreadable(self) -> str:
        """Why the typed shots cannot be used. Empty if they can, or if there are none."""
        if not self.answer.typed or self.cells:
            return ""
        return _("Type only cells of this ocean, each once, such as D4 H12 M9.")

    @property
    def off_the_grid(self) -> str:
        """A sentence about whatever is written like a cell but is not one."""
        if not self.suggestion.off_board:
            return ""
        corner = f"{ROW_LETTERS[self.size - 1]}{self.size}"
        words = _("Not in this ocean, which runs from A1 to %(corner)s: %(cells)s.")
        return words % {"corner": corner, "cells": ", ".join(self.suggestion.off_board[:MAX_SHOTS])}

    @property
    def pieces(self) -> list[Piece]:
        return [piece for piece in self._pieces() if piece.text]

    def _pieces(self) -> Iterator[Piece]:
        mentions, end = self.suggestion.mentions, 0
        # A cell that is named twice is ticked once: where the best reading has it, or else first.
        places = {mention.cell: mention for mention in reversed(mentions)}
        places |= {mention.cell: mention for mention in mentions if mention.chosen}
        for mention in mentions:
            cell = str(mention.cell)
            is_ticked = cell in self.answer.ticked and places[mention.cell] is mention
            yield Piece(self.text[end : mention.start])
            yield Piece(self.text[mention.start : mention.end], cell, is_ticked)
            end = mention.end
        yield Piece(self.text[end:])
