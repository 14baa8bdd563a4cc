"""Cutting a moderator's paste into messages, and finding each one's sender on the roster.

The reading is simple, because a person looks at it before anything is saved. A message begins at a
line that begins with a player's name. A sender is never guessed: shots that cannot plainly be given
to one player become a message of their own, with no sender. No line is dropped.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import pairwise, zip_longest

from fleets.coordinates import suggest_shots
from sessions_app.rules.names import NAME_LIMIT, best_match, fold_name

MAX_MESSAGE = 10_000

_TIME = r"\d{1,2}[:.]\d\d(?::\d\d)?(?:\s?[ap]\.?\s?m\b\.?|\sUhr)?"
_TAG = r"\[/?(?:b|i|u|\*|color|size|url|tr|td|user)(?:=[^\]]{0,80})?\]"
# What chats, forums and spreadsheets put before a name: times, dates, numbering and markup.
_BEFORE_A_NAME = re.compile(
    rf"(?:{_TIME}|{_TAG}|\[[^\[\]]{{0,30}}{_TIME}\]|\[quote=|(?:from|von|de)\s?:"
    r"|(?:from|(?:post(?:ed)?\s?)?by)\s|[\W\d_])*+",
    re.IGNORECASE,
)
# What may follow a name in a line that heads a message: a time, "wrote", the rest of a forum's
# quote tag, an email address, a remark in brackets, or whom a meeting's chat sent it to.
_AFTER_A_HEADING = re.compile(
    rf"[\s—–»,(\[-]{{0,5}}(?:[^\W\d_]+[\s,]+){{0,3}}[\d\s,./-]{{0,14}}(?:at\s)?{_TIME}[\])]?"
    r"|\s(?P<quoting>(?:wrote|said|schrieb|escribió)\s?:)|,?\s?post(?::|_id=)[^\]]*\]"
    r"|(?P<aside>\s<[^\s<>@]+@[^\s<>]+>|\s?\([^()]{1,40}\)(?=:))"
    r"|\s+to\s[^:]{1,80}\(direct message\)(?=:)",
    re.IGNORECASE,
)
_CLOSING_MARKS = re.compile(rf"(?:{_TAG}|[*_`\"'”>)\]])*", re.IGNORECASE)
_SEPARATOR = re.compile(r"\s*(?:[:：;|=→—–]|-+>?)|\s*\t|\s*$")
_QUOTED_OR_STRUCK = re.compile(r"[-*\s]*(?:>|~~|\[s\])")
_WORD = re.compile(r"[^\s!-/:-@\[-`{-~：“”—–]+")
_LINE_OF_A_DATE = re.compile(rf"[\W\d]*{_TIME}\W*|\d+[mhd]", re.IGNORECASE)
_SIGNATURE = re.compile(r"\s*[-—–~]")
_HOLDS_A_TIME = re.compile(r"\d:\d\d")
_LABEL = re.compile(rf"[^:：\t]{{1,{2 * NAME_LIMIT}}}[:：\t]")
_ONE_WORD_LABEL = re.compile(rf"([^\W\d]\w{{0,{NAME_LIMIT}}})[:：]")
_END_OF_A_QUOTE = re.compile(r"\[/quote\]\s*$", re.IGNORECASE)
# A name is looked for only this near the start of a line.
_NAME_WITHIN = 3 * NAME_LIMIT


@dataclass
class Message:
    """`player` is None if the sender is unclear. `heading` is the text that named the sender."""

    player: int | None
    heading: str = ""
    lines: list[str] = field(default_factory=list)
    cells_named: int = 0
    is_one_liner: bool = False  # Its shots began on the line that names the sender.
    stranger: str = ""  # The name in "Bob: B2", if there is no Bob on the roster.

    @property
    def text(self) -> str:
        return "\n".join(self.lines).strip()


@dataclass(frozen=True)
class _Name:
    player: int | None  # None if it fits two players equally well.
    start: int
    end: int


class Reader:
    """`players` gives the number of the player who goes by each name."""

    def __init__(self, players: Mapping[str, int], *, size: int, allowed: int) -> None:
        self._players, self._size, self._allowed = players, size, allowed
        self._folded: dict[str, list[str]] = {}
        for name in players:
            self._folded.setdefault(fold_name(name), []).append(name)
        self._beginnings = {name[:end] for name in self._folded for end in range(len(name) + 1)}

    def split(self, paste: str, sender: int | None = None) -> list[Message]:
        """With a `sender`, all is theirs except what is plainly headed by another player's name."""
        messages, after_gap = [Message(sender)], False
        for line, following in pairwise([*self._lines(paste), ""]):
            current, cells = messages[-1], self._count_cells(line)
            opened = self._opened_by(line, sender)
            if opened and not following.strip() and _signs(opened, current):
                current.player, current.heading = opened.player, opened.heading
                messages.append(Message(sender))
            elif opened:
                messages.append(opened)
            elif current.heading and not current.text and _LINE_OF_A_DATE.fullmatch(line.strip()):
                current.heading += f" {line.strip()}"
            elif line.strip() and current.player != sender and sender and current.is_one_liner:
                messages.append(Message(sender, lines=[line], cells_named=cells))
            elif sender is None and self._is_strangers(line, cells, current, after_gap):
                messages.append(Message(None, "", [line], cells, is_one_liner=bool(cells)))
            else:
                current.lines.append(line)
                current.cells_named += cells
            after_gap = not line.strip()
        kept = _without_scraps(messages)
        for message in kept:
            if message.player is None and not message.heading:
                message.stranger = self._stranger_in(message.text)
            # A forum's quote names its sender in the opening tag, so the closing tag goes too.
            if message.heading.lower().startswith("[quote"):
                message.lines = [_END_OF_A_QUOTE.sub("", message.text)]
        return kept

    def _lines(self, paste: str) -> Iterator[str]:
        """A line such as "Ada: D4, Bo: A1" counts as two."""
        for line in self._one_player_a_row(paste.splitlines()):
            cut = 0
            for name in self._names_in(line):
                is_label = line[name.end : name.end + 1] in (":", "：")
                if is_label and self._count_cells(line[max(cut, name.start - 12) : name.start]):
                    yield line[cut : name.start]
                    cut = name.start
            yield line[cut:]

    def _one_player_a_row(self, lines: list[str]) -> list[str]:
        """Turn a spreadsheet on its side if it has a column for each player, under their name."""
        rows = [line.split("\t") for line in lines if line.strip()]
        players = [name for name in rows[0] if fold_name(name) in self._folded] if rows else []
        if len(players) < 2 or self._count_cells(" ".join(set(rows[0]) - set(players))):
            return lines
        return ["\t".join(column) for column in zip_longest(*rows, fillvalue="")]

    def _opened_by(self, line: str, sender: int | None) -> Message | None:
        """The message that this line begins, if the line plainly names its sender."""
        is_one_sender = sender is not None
        lead = _BEFORE_A_NAME.match(line[:_NAME_WITHIN])
        names = self._names_in(line[:_NAME_WITHIN])
        is_quote = _QUOTED_OR_STRUCK.match(line) and not line.startswith(tuple(self._players))
        if is_quote or (is_one_sender and line.lstrip().lower().startswith("[quote")):
            return None
        leading = [name for name in names if lead and name.start <= lead.end()]
        # The last is tried first, since a time or a number before it may be a player's name too.
        for name in leading[:-4:-1]:
            rest = self._after(name, line, may_quote=not is_one_sender)
            if rest is not None:
                heading = line[: len(line) - len(rest)]
                cells = self._count_cells(_END_OF_A_QUOTE.sub("", rest))
                # In one player's message, "Bo: nice shot! Now D4" may only be spoken to Bo.
                is_talk = is_one_sender and rest.strip() and not self._is_only_cells(rest)
                if is_talk and name.player != sender:
                    return Message(None, "", [line], cells, True) if cells else None
                return Message(name.player, heading.strip(), [rest], cells, bool(rest.strip()))
        return None if is_one_sender else self._signed(line)

    def _after(self, name: _Name, line: str, *, may_quote: bool) -> str | None:
        """The rest of the line. None if the name is only the first word of a sentence."""
        rest = line[name.end :]
        rest = rest[len(_match(_CLOSING_MARKS, rest)) :]
        if self._is_only_cells(line[name.start : name.end]) and rest[:1] not in (":", "："):
            return None
        if heading := _AFTER_A_HEADING.match(rest):
            if heading["quoting"] and not may_quote:
                return None
            # An address or a remark such as "(R3)" may look like a cell, but is never a shot.
            if heading["aside"] or not self._count_cells(heading[0]):
                return rest[heading.end() :].lstrip(":： \t")
        if separator := _SEPARATOR.match(rest):
            rest = rest[separator.end() :]
            return rest[len(_match(_CLOSING_MARKS, rest)) :] if separator[0] == ":" else rest
        rest = rest.removeprefix(",")
        mentions = suggest_shots(rest, self._size, self._allowed).mentions
        return rest if mentions and not _WORD.search(rest[: mentions[0].start]) else None

    def _signed(self, line: str) -> Message | None:
        """A list of cells with a name at its end, as in "D4 H12 M9 - Ada"."""
        for name in self._names_in(line)[-1:]:
            shots, signature = line[: name.start].rstrip("-—–,;|@(\t "), line[name.start :]
            is_last = not _WORD.search(line[name.end :])
            if is_last and self._is_only_cells(shots) and not self._is_only_cells(signature):
                return Message(name.player, signature, [shots], self._count_cells(shots), True)
        return None

    def _is_strangers(self, line: str, cells: int, current: Message, after_gap: bool) -> bool:
        """Whether a line that names no sender is unlikely to belong to the message before it."""
        if not line.strip() or not (current.heading or current.text):
            return False
        if _QUOTED_OR_STRUCK.match(line) and not current.is_one_liner:
            return False
        if _HOLDS_A_TIME.search(line[:_NAME_WITHIN]):
            # A forum puts its member's rank and so on between the name and the time of the post.
            is_dated = _HOLDS_A_TIME.search(current.heading + current.text)
            is_first_date = not (is_dated or current.cells_named or current.is_one_liner or cells)
            return bool(current.text) and not is_first_date
        if self._is_only_cells(line):
            return current.cells_named >= self._allowed and (current.is_one_liner or after_gap)
        if not current.cells_named:
            return current.is_one_liner and bool(_LABEL.match(line))
        # A line with no cell, after lines that have some, may be a name that is not on the roster.
        return after_gap or current.is_one_liner or not cells or bool(_LABEL.match(line))

    def _stranger_in(self, text: str) -> str:
        label = _ONE_WORD_LABEL.match(text)
        return label[1] if label and not self._names_in(label[1]) else ""

    def _names_in(self, line: str) -> list[_Name]:
        """Runs of words that spell a player's name. Of two that overlap, the first or longest."""
        words = [(word, fold_name(word[0])) for word in _WORD.finditer(line)]
        names: list[_Name] = []
        for first, (opening, _) in enumerate(words):
            if names and opening.start() < names[-1].end:
                continue
            spelled, found = "", None
            for word, folded in words[first : first + NAME_LIMIT]:
                if (spelled := spelled + folded) not in self._beginnings:
                    break
                found = (word.end(), self._folded[spelled]) if spelled in self._folded else found
            if found:
                end, twins = found
                name = best_match(line[opening.start() : end], twins)
                names.append(_Name(self._players[name] if name else None, opening.start(), end))
        return names

    def _count_cells(self, text: str) -> int:
        return len(suggest_shots(text, self._size, self._allowed).mentions) if text.strip() else 0

    def _is_only_cells(self, text: str) -> bool:
        return suggest_shots(text, self._size, self._size**2).certain


def _signs(opened: Message, current: Message) -> bool:
    """Whether a line such as "- Ada" is the signature under shots that have no sender yet."""
    is_unsigned = current.cells_named and current.player is None and not current.heading
    return bool(is_unsigned and not opened.text and _SIGNATURE.match(opened.heading))


def _without_scraps(messages: list[Message]) -> list[Message]:
    """Text with no sender and no cell, such as "Thanks!", goes back to the message before it."""
    kept: list[Message] = []
    for message in messages:
        if kept and not (message.heading or message.cells_named):
            kept[-1].lines += message.lines
        elif message.heading or message.text:
            kept.append(message)
    return kept


def _match(pattern: re.Pattern[str], text: str) -> str:
    found = pattern.match(text)
    return found[0] if found else ""
