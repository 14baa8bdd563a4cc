"""What a moderator's paste would do: whose orders it holds, and what stands in the way."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from django.utils.translation import gettext as _

from common.errors import Refused
from fleets.coordinates import Coordinate
from salvo.queries.choosing import Answer, Choice
from salvo.queries.orders import fault_in, warnings_for, why_not_firing, would_resolve
from salvo.queries.position import Position
from salvo.rules import MAX_PLAYERS, list_cells
from salvo.rules.pasted_orders import Message, Reader

# A message's sender when the moderator has chosen to leave the message out.
NOBODY = 0
# Each message adds fields to the form that confirms them, and a request may have only so many.
MOST_MESSAGES = 3 * MAX_PLAYERS


class Decision(NamedTuple):
    """What the moderator has said about one message. `player` is None if they have not chosen."""

    player: int | None
    answer: Answer


@dataclass
class Row:
    """One message of the paste."""

    number: int
    heading: str
    player: int | None
    name: str
    choice: Choice
    problem: str = ""
    warnings: list[str] = field(default_factory=list)

    @property
    def needs_a_look(self) -> bool:
        is_plain = self.choice.suggestion.certain and self.choice.cells and self.player
        return bool(self.problem or self.choice.answer.typed or not is_plain)


@dataclass(frozen=True)
class PasteReading:
    rows: list[Row]
    unused: list[str]  # Text with neither a sender nor a cell in it, such as a title.
    orders: dict[int, tuple[Coordinate, ...]]
    publishes: bool  # Whether saving them would make the round resolve at once.

    @property
    def has_problems(self) -> bool:
        return any(row.problem for row in self.rows)

    @property
    def understood(self) -> str:
        """The orders in one line, which a form sends back as `checked`. Empty if none can be."""
        if self.has_problems:
            return ""
        return ";".join(f"{player}:{list_cells(cells)}" for player, cells in self.orders.items())


def read_paste(
    position: Position, paste: str, sender: int | None, decisions: Mapping[int, Decision]
) -> PasteReading:
    """`decisions` are by row number. A row without one has the best reading."""
    assert position.round is not None
    size, allowed = position.game.ocean.size, position.round.shots
    names = {name: player for player, name in enumerate(position.names, start=1)}
    names |= {name: player for player, name in position.substitutes.items()}
    messages = Reader(names, size=size, allowed=allowed).split(paste, sender)
    used = [message for message in messages if message.player or message.cells_named]
    if len(used) > MOST_MESSAGES:
        raise Refused(_("Paste %(most)s messages at most at a time.") % {"most": MOST_MESSAGES})
    rows = [
        _row(position, number, each, decisions.get(number)) for number, each in enumerate(used, 1)
    ]
    orders = {}
    for player in dict.fromkeys(row.player for row in rows):
        own = [row for row in rows if row.player == player]
        if player and (cells := _combine(position, player, own, decisions)):
            orders[player] = cells
    unused = [each.text or each.heading for each in messages if not any(each is m for m in used)]
    return PasteReading(rows, unused, orders, bool(orders) and would_resolve(position, orders))


def _row(position: Position, number: int, message: Message, decision: Decision | None) -> Row:
    assert position.round is not None
    player, answer = decision or (message.player, None)
    choice = Choice.of(message.text, position.game.ocean.size, position.round.shots, answer)
    row = Row(number, message.heading, player, position.label(player) if player else "", choice)
    if player is None and (choice.cells or decision is None):
        row.problem = _why_no_sender(message)
    elif player:
        row.problem = choice.unreadable or (
            why_not_firing(position, player) if choice.cells else ""
        )
    if choice.off_the_grid:
        row.warnings.append(choice.off_the_grid)
    return row


def _why_no_sender(message: Message) -> str:
    if message.stranger:
        words = _("Nobody on the roster is called “%(name)s”. Choose the sender, or leave it out.")
        return words % {"name": message.stranger}
    return _("It is not clear who sent this. Choose the sender, or leave it out.")


def _combine(
    position: Position, player: int, rows: list[Row], decisions: Mapping[int, Decision]
) -> tuple[Coordinate, ...]:
    """One player's orders, from all their messages. What is doubtful is noted on the last."""
    assert position.round is not None
    rows = [row for row in rows if row.choice.cells]
    if not rows:
        return ()
    *earlier, last = rows
    if earlier:
        last.warnings.append(_("This player has several messages here. Check which shots count."))
    if sum(len(row.choice.cells) for row in rows) > position.round.shots:
        # They do not fit into one order, so the last message is taken to replace the others.
        for row in earlier:
            if row.number not in decisions:
                row.choice = replace(row.choice, answer=Answer())
    cells = tuple(dict.fromkeys(cell for row in rows for cell in row.choice.cells))
    last.problem = last.problem or fault_in(position, cells, position.round.shots)
    if not last.problem:
        last.warnings += warnings_for(position, player, cells)
    if (saved := position.orders.get(player)) and saved.cells != cells:
        replaced = {"cells": list_cells(saved.cells), "source": saved.get_source_display()}
        last.warnings.append(_("Replaces %(cells)s, %(source)s.") % replaced)
    return cells
