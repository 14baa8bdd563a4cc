"""Cutting a moderator's paste into messages, and finding each one's sender on the roster.

A message begins at a line that begins with a player's name. The name counts only if it cannot well
be somebody who is quoted or spoken to. Shots that cannot plainly be given to one player become a
message of their own, with no sender, for the moderator to settle. No line is dropped.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from itertools import pairwise, zip_longest

from fleets.coordinates import suggest_shots
from sessions_app.rules.name_lists.lines import UnreadableList
from sessions_app.rules.name_lists.sources import read_text
from sessions_app.rules.names import NAME_LIMIT, best_match, fold_name

MAX_MESSAGE = 10_000

_TIME = r"\d{1,2}[:.]\d\d(?::\d\d)?(?:\s?[ap]\.?\s?m\b\.?|\sUhr)?"
_WROTE = r"(?:wrote|said|schrieb|escribió)\s?:"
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
    rf"|\s{_WROTE}|,?\s?post(?::|_id=)[^\]]*\]"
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
_FROM = re.compile(r"\W{0,4}(?:from|von|de)\s?:", re.IGNORECASE)
_MAIL_FIELD = re.compile(
    r"(?:to|cc|subject|sent|date|an|betreff|gesendet|datum|para|asunto|enviado|fecha):", re.I
)
_EARLIER_MAIL = re.compile(r"-{2} ?(?:original|mensaje original|ursprüngliche)|_{8}", re.I)
# A line that may be headed by a name which is not on the roster: "Bob: B2", "Bob wrote:", "Bob".
_STRANGER = re.compile(
    r"\W{0,4}(?P<name>[^\W\d][\w.'-]*(?: [A-ZÀ-Þ][\w.'-]*)?)[*_>]{0,2}"
    rf"(?:(?P<label>[:：\t]| [-–—] | {_WROTE})|\s*$)"
)
_END_OF_A_QUOTE = re.compile(r"\[/quote\]\s*$", re.IGNORECASE)
_END_OF_A_QUOTATION = re.compile(r"\[/quote\]|click to expand", re.IGNORECASE)
# A name is looked for only this near the start of a line.
_NAME_WITHIN = 3 * NAME_LIMIT


class Form(Enum):
    """How a line names a player."""

    STAMPED = auto()  # With a time, or after "From:", as a chat, a forum or a mail program does.
    LABEL = auto()  # "Ada: D4", or a row of a table.
    BARE = auto()  # "Ada", alone on its line.
    SIGNED = auto()  # "D4 H12 M9 - Ada"
    MENTION = auto()  # "@Ada D4"
    QUOTED = auto()  # "Ada wrote:", or a forum's quote tag.


@dataclass
class Message:
    """`player` is None if the sender is unclear. `heading` is the text that named the sender."""

    player: int | None
    heading: str = ""
    lines: list[str] = field(default_factory=list)
    cells_named: int = 0
    is_one_liner: bool = False  # Its shots began on the line that names the sender.
    form: Form | None = None
    guess: int | None = None  # The player whom the heading names, who may not be the sender.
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
        """With a `sender`, all is theirs except what is headed by another player's name."""
        messages = list(self._cut(paste, sender))
        for message in _guesses(messages, sender):
            message.guess, message.player = message.player, None
        kept = _without_scraps(messages)
        for message in kept:
            # A forum's quote names its sender in the opening tag, so the closing tag joins that.
            if message.form is Form.QUOTED and (end := _END_OF_A_QUOTE.search(message.text)):
                message.heading += end[0]
                message.lines = [message.text[: end.start()]]
        return kept

    def _cut(self, paste: str, sender: int | None) -> Iterator[Message]:
        current, after_gap, open_quotes = Message(sender), False, 0
        are_quotes_paired = _quotes_opened(paste) == 0
        for line, following in pairwise([*self._lines(paste), ""]):
            awaits_shots = current.player and not (current.cells_named or current.is_one_liner)
            may_quote = are_quotes_paired and awaits_shots and current.form is not Form.QUOTED
            if open_quotes > 0 or (may_quote and line.lstrip().lower().startswith("[quote")):
                open_quotes += _quotes_opened(line)
                current.lines.append(line)
                continue
            cells, opened = self._count_cells(line), self._opened_by(line, sender)
            if opened and not following.strip() and _signs(opened, current):
                yield replace(current, player=opened.player, heading=line, form=Form.SIGNED)
                current = Message(sender)
            elif opened:
                yield current
                current = opened
            elif current.heading and not current.text and _LINE_OF_A_DATE.fullmatch(line.strip()):
                current.heading += f" {line.strip()}"
                current.form = Form.STAMPED
            elif line.strip() and current.player != sender and sender and current.is_one_liner:
                yield current
                current = Message(sender, lines=[line], cells_named=cells)
            elif sender is None and self._is_strangers(line, cells, current, after_gap):
                yield current
                current = Message(None, "", [line], cells, bool(cells), stranger=_name_in(line))
                current.form = Form.STAMPED if _is_stamped(line) else None
            else:
                current.lines.append(line)
                current.cells_named += cells
            after_gap = not line.strip()
        yield current

    def _lines(self, paste: str) -> Iterator[str]:
        """A line such as "Ada: D4, Bo: A1" counts as two, unless it is one message of a chat."""
        for line in self._one_player_a_row(paste) or paste.splitlines():
            cut = 0
            for name in [] if _is_stamped(line) else self._names_in(line):
                is_label = line[name.end : name.end + 1] in (":", "：")
                if is_label and self._count_cells(line[max(cut, name.start - 12) : name.start]):
                    yield line[cut : name.start]
                    cut = name.start
            yield line[cut:]

    def _one_player_a_row(self, paste: str) -> list[str]:
        """A table with a column for each player, turned on its side. Empty for any other paste."""
        try:
            rows = [row.cells for row in read_text(paste).rows]
        except UnreadableList:
            return []
        for at, row in enumerate(rows):
            players = {name for name in row if fold_name(name) in self._folded}
            if self._count_cells(" ".join(set(row) - players)):
                break
            if len(players) > 1:
                columns = zip_longest(*rows[at:], fillvalue="")
                return ["\t".join(cells) for cells in [*rows[:at], *columns]]
        return []

    def _opened_by(self, line: str, sender: int | None) -> Message | None:
        """The message that this line begins, if the line plainly names its sender."""
        lead = _match(_BEFORE_A_NAME, line[:_NAME_WITHIN])
        if _QUOTED_OR_STRUCK.match(line) and not line.startswith(tuple(self._players)):
            return None
        leading = [name for name in self._names_in(line[:_NAME_WITHIN]) if name.start <= len(lead)]
        # The last is tried first, since a time or a number before it may be a player's name too.
        for name in leading[:-4:-1]:
            if (rest := self._after(name, line)) is not None:
                heading = line[: len(line) - len(rest)]
                form = _form_of(heading[: name.start], heading[name.end :], rest)
                if sender and form in (Form.QUOTED, Form.MENTION):
                    return None
                cells = self._count_cells(rest)
                return Message(
                    name.player, heading.strip(), [rest], cells, bool(rest.strip()), form
                )
        return None if sender else self._signed(line)

    def _after(self, name: _Name, line: str) -> str | None:
        """The rest of the line. None if the name is only the first word of a sentence."""
        is_number = line[name.start : name.end].isdigit()
        if is_number and _HOLDS_A_TIME.search(line, name.start - 2, name.end + 3):
            return None  # A player may be called "21", but "21:14" is a time.
        rest = line[name.end :]
        rest = rest[len(_match(_CLOSING_MARKS, rest)) :]
        if self._is_only_cells(line[name.start : name.end]) and rest[:1] not in (":", "："):
            return None
        heading = _AFTER_A_HEADING.match(rest)
        # An address or a remark such as "(R3)" may look like a cell, but is never a shot.
        if heading and (heading["aside"] or not self._count_cells(heading[0])):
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
            shots, signature = line[: name.start].rstrip("-—–,;|(\t "), line[name.start :]
            is_last = not _WORD.search(line[name.end :])
            if is_last and self._is_only_cells(shots) and not self._is_only_cells(signature):
                cells = self._count_cells(shots)
                return Message(name.player, signature, [shots], cells, True, Form.SIGNED)
        return None

    def _is_strangers(self, line: str, cells: int, current: Message, after_gap: bool) -> bool:
        """Whether a line that names no sender is unlikely to belong to the message before it."""
        if not line.strip() or _MAIL_FIELD.match(line):
            return False
        if _FROM.match(line) or _EARLIER_MAIL.search(line) or not (current.heading or current.text):
            return True
        if _QUOTED_OR_STRUCK.match(line) and not current.is_one_liner:
            return False
        if current.form is Form.QUOTED and current.text:  # What follows a quotation is a reply.
            return after_gap or bool(_END_OF_A_QUOTATION.search(current.lines[-1]))
        if _HOLDS_A_TIME.search(line[:_NAME_WITHIN]):
            # A forum puts its member's rank and so on between the name and the time of the post.
            is_dated = _HOLDS_A_TIME.search(current.heading + current.text)
            return bool(is_dated or current.cells_named or current.is_one_liner or cells)
        if self._is_only_cells(line):
            return current.cells_named >= self._allowed and (current.is_one_liner or after_gap)
        named = _STRANGER.match(line)
        if named and not self._is_only_cells(f"{named[0]} A1"):  # "Shots:" is nobody's name.
            return bool(named["label"] or current.text)
        if not current.cells_named:
            is_apart = (
                after_gap and current.text and not _is_stamped(current.heading + current.text)
            )
            return bool(cells) if current.is_one_liner else bool(is_apart)
        # A line with no cell, after lines that have some, may be a name that is not on the roster.
        return after_gap or current.is_one_liner or not cells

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


def _form_of(before: str, after: str, rest: str) -> Form:
    """`before` and `after` stand around the name in a heading, and `rest` follows the heading."""
    if "[quote" in before.lower() or re.search(_WROTE, after):
        return Form.QUOTED
    if _is_stamped(before) or _is_stamped(after):
        return Form.STAMPED
    if before.endswith("@"):
        return Form.MENTION
    return Form.LABEL if rest.strip() or re.search("[:：]", after) else Form.BARE


def _guesses(messages: list[Message], sender: int | None) -> list[Message]:
    """The messages whose heading may only be a name inside somebody else's message."""
    headed = [each for each in messages if each.heading]
    if sender and all(each.player != sender for each in headed):
        return headed
    layout = None if sender else _layout_of(messages)
    guesses, around = [], Message(None)  # `around` is the latest message with a time or "From:".
    for before, message in pairwise([Message(None), *messages]):
        awaits_shots = before.heading and not before.cells_named
        if awaits_shots and message.is_one_liner and not before.is_one_liner:
            is_plain = False
        elif message.form is Form.STAMPED:
            is_plain = not _EARLIER_MAIL.search(before.text)
        elif message.form is Form.LABEL:
            is_title = layout is Form.LABEL and not around.stranger  # "Orders, due at 21:00"
            is_over = around.is_one_liner and around.cells_named > 0
            is_plain = around.form is None or is_title or is_over
        else:
            is_plain = message.form is layout and not awaits_shots
        if message.heading and not is_plain and message.player not in (sender, around.player):
            guesses.append(message)
        if message.form is Form.STAMPED:
            around = message
    return guesses


def _layout_of(messages: list[Message]) -> Form | None:
    """The form that heads every message, if the paste is plainly several players' in one form."""
    first, *rest = [each for each in messages if each.heading or each.cells_named] or [
        Message(None)
    ]
    others = {each.form if each.heading else None for each in rest} - {first.form}
    if first.form is not Form.QUOTED:  # A stranger or a quotation does not change the layout.
        others -= {None, Form.QUOTED, Form.MENTION}
    players = {each.player for each in messages if each.form is first.form}
    return first.form if len(players) > 1 and not others else None


def _is_stamped(text: str) -> bool:
    return bool(_FROM.match(text) or _HOLDS_A_TIME.search(text[:_NAME_WITHIN]))


def _name_in(line: str) -> str:
    """The name that heads a stranger's line, if one plainly does."""
    sent_by = _match(_FROM, line)
    named = _STRANGER.match(re.sub("[<»].*", "", line[len(sent_by) :]))
    return named["name"] if named and (sent_by or named["label"]) else ""


def _quotes_opened(text: str) -> int:
    return text.lower().count("[quote") - text.lower().count("[/quote]")


def _signs(opened: Message, current: Message) -> bool:
    """Whether a line such as "- Ada" is the signature under shots that have no sender yet."""
    is_unsigned = current.cells_named and current.player is None and not current.heading
    return bool(is_unsigned and not opened.text and _SIGNATURE.match(opened.heading))


def _without_scraps(messages: list[Message]) -> list[Message]:
    """Text with no cell, such as "Thanks!" or a signature, goes back to the message before it."""
    kept: list[Message] = []
    for message in messages:
        is_signature = kept and message.player == kept[-1].player and message.form is Form.BARE
        is_scrap = not message.player or (is_signature and kept[-1].form is not Form.BARE)
        if kept and is_scrap and not message.cells_named:
            kept[-1].lines += [*filter(None, [message.heading]), *message.lines]
        elif message.heading or message.text:
            kept.append(message)
    return kept


def _match(pattern: re.Pattern[str], text: str) -> str:
    found = pattern.match(text)
    return found[0] if found else ""
