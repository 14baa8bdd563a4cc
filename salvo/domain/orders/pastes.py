"""What a moderator's paste would do: whose orders it holds, and what stands in the way."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from django.utils.translation import gettext as _

from common.errors import Refused
from fleets.coordinates import Coordinate
from salvo.domain.orders.allowed import fault_in, warnings_for, why_not_firing, would_resolve
from salvo.domain.orders.choosing import Answer, Choice
from salvo.domain.position import Position
from salvo.models import Orders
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
    problem: str = ""  # It stops the whole paste from being saved.
    doubts: list[str] = field(default_factory=list)  # Why its cells do not start ticked.
    warnings: list[str] = field(default_factory=list)
    replaces: int | None = None  # The id of other orders that its sender saved on their board.

    @property
    def needs_a_look(self) -> bool:
        is_plain = self.choice.cells and self.player
        return bool(self.problem or self.doubts or self.choice.answer.typed or not is_plain)


@dataclass(frozen=True)
class PasteReading:
    rows: list[Row]
    unused: list[str]  # Text with neither a sender nor a cell in it, such as a title.
    orders: dict[int, tuple[Coordinate, ...]]
    publishes: bool  # Whether saving them would make the round resolve at once.
    is_news: bool  # Whether they would replace a player's own orders, with no warning given yet.

    @property
    def left_out(self) -> list[str]:
        """The players who sent cells, of which none are ticked."""
        rows = [row for row in self.rows if row.player and row.choice.suggestion.mentions]
        return list(dict.fromkeys(row.name for row in rows if row.player not in self.orders))

    @property
    def warned_of(self) -> str:
        """The players' own orders that the preview warns of, for its form to send back."""
        return " ".join(str(row.replaces) for row in self.rows if row.replaces)

    @property
    def has_problems(self) -> bool:
        return self.is_news or any(row.problem for row in self.rows)

    @property
    def is_refused(self) -> bool:
        return self.has_problems or not (self.orders or self.left_out)


def read_paste(
    position: Position,
    paste: str,
    sender: int | None,
    decisions: Mapping[int, Decision],
    warned_of: Collection[str],
) -> PasteReading:
    """`decisions` are by row number. `warned_of` comes from the preview that was last shown."""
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
    senders: dict[int, list[Row]] = {}
    for row in rows:
        senders.setdefault(row.player or -row.number, []).append(row)
    orders, is_news = {}, False
    for player, own in senders.items():
        for row in own:
            _note_doubts(position, row, is_one_of_several=len(own) > 1)
            is_unwarned = row.replaces is not None and str(row.replaces) not in warned_of
            if is_unwarned or (row.doubts and row.number not in decisions):
                is_news |= row.number in decisions and bool(row.choice.cells)
                row.choice = replace(row.choice, answer=Answer(typed=row.choice.answer.typed))
        if player > 0 and (cells := _combine(position, player, own)):
            orders[player] = cells
    return PasteReading(
        rows=[row for own in senders.values() for row in own],
        unused=[each.heading + each.text for each in messages if not any(each is m for m in used)],
        orders=orders,
        publishes=bool(orders) and would_resolve(position, orders),
        is_news=is_news,
    )


def _row(position: Position, number: int, message: Message, decision: Decision | None) -> Row:
    assert position.round is not None
    player, answer = decision or (message.player, None)
    choice = Choice.of(message.text, position.game.ocean.size, position.round.shots, answer)
    row = Row(number, message.heading, player, position.label(player) if player else "", choice)
    if choice.doubt:
        row.doubts.append(choice.doubt)
    if player is None:
        row.problem = _why_no_sender(position, message)
    elif player:
        row.problem = choice.unreadable or (
            why_not_firing(position, player) if choice.cells else ""
        )
    if choice.off_the_grid:
        row.warnings.append(choice.off_the_grid)
    return row


def _why_no_sender(position: Position, message: Message) -> str:
    if message.guess:
        words = _("%(name)s may only be quoted or spoken to. Choose the sender, or leave it out.")
        return words % {"name": position.label(message.guess)}
    if message.stranger:
        words = _("Nobody on the roster is called “%(name)s”. Choose the sender, or leave it out.")
        return words % {"name": message.stranger}
    return _("It is not clear who sent this. Choose the sender, or leave it out.")


def _note_doubts(position: Position, row: Row, *, is_one_of_several: bool) -> None:
    """Say why a message may not be the orders that should count."""
    if is_one_of_several:
        row.doubts.append(_("This player has several messages here. Tick the shots that count."))
    saved, choice = position.orders.get(row.player or NOBODY), row.choice
    if saved and (choice.suggestion.mentions or choice.cells) and saved.cells != choice.cells:
        if saved.source in (Orders.Source.PLAYER, Orders.Source.AHEAD):
            row.replaces = saved.pk
        # "*H11" corrects one of the saved shots, and must not become the whole order.
        is_whole = choice.suggestion.certain and len(choice.cells) >= len(saved.cells)
        words = _("Ticked shots replace %(cells)s, %(source)s.")
        words %= {"cells": list_cells(saved.cells), "source": saved.get_source_display()}
        (row.warnings if is_whole and not row.replaces else row.doubts).append(words)


def _combine(position: Position, player: int, rows: list[Row]) -> tuple[Coordinate, ...]:
    """One player's orders, from all their messages. What is wrong is noted on the last."""
    assert position.round is not None
    cells = tuple(dict.fromkeys(cell for row in rows for cell in row.choice.cells))
    if cells:
        last = rows[-1]
        last.problem = last.problem or fault_in(position, cells, position.round.shots)
        if not last.problem:
            last.warnings += warnings_for(position, player, cells)
    return cells
