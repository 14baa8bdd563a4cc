"""Finds the messages in the rows of a moderator's paste or file, and who sent each.

In a table, a column holds the senders. Elsewhere a message begins at a line that begins with a
name, which counts only if it cannot well be somebody who is quoted or spoken to.
"""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from itertools import pairwise, zip_longest

from fleets.coordinates import Suggestion, suggest_shots
from salvo.rules.options import MAX_PLAYERS
from salvo.rules.orders import MAX_SHOTS, list_cells
from sessions_app.rules.name_lists.columns import Column, Rank, Take, columns_in
from sessions_app.rules.name_lists.lines import Doubt, Line, Row, Sheet
from sessions_app.rules.name_lists.words import is_data
from sessions_app.rules.names import NAME_LIMIT, best_match, fold_name

MAX_MESSAGE = 10_000
# Each message adds fields to its preview, and a request may have only so many.
MOST_MESSAGES = 3 * MAX_PLAYERS

_TIME = r"\d{1,2}[:.]\d\d(?::\d\d)?(?:\s?[ap]\.?\s?m\b\.?|\sUhr)?"
_FROM = r"^\W{0,4}(?:from|von|de)\s?:"
_WROTE = r"(?:wrote|said|schrieb|escribió)\s?:"
_TAG = r"\[/?(?:b|i|u|\*|color|size|url|tr|td|user)(?:=[^\]]{0,80})?\]"
_CLOSING = rf"(?:{_TAG}|[*_`\"'”>)\]])*"
# What chats, forums and mail programs put before a name: times, dates, numbering and markup.
_BEFORE_A_NAME = re.compile(
    rf"(?:{_TIME}|{_TAG}|\[[^\[\]]{{0,30}}{_TIME}\]|\[quote=|(?:from|von|de)\s?:"
    r"|(?:from|(?:post(?:ed)?\s?)?by)\s|[\W_]|\d+\b)*",
    re.I,
)
# What follows a name that heads a message: a time, "wrote", the rest of a quote tag, an address,
# a remark in brackets, whom a meeting's chat sent it to, a separator, or nothing.
_AFTER_A_NAME = re.compile(
    rf"{_CLOSING}(?:[\s—–»,(\[-]{{1,5}}(?:[^\W\d_]+[\s,]+){{0,3}}[\d\s,./-]{{0,14}}(?:at\s)?"
    rf"{_TIME}[\])]?:?|\s{_WROTE}|,?\s?post(?::|_id=)[^\]]*\]|\s<[^\s<>@]+@[^\s<>]+>:?"
    rf"|\s?\([^()]{{1,40}}\):|\s+to\s[^:]{{1,80}}\(direct message\):|:{_CLOSING}"
    r"|\s*(?:[:：;|=→—–\t]|-+>?|$)|(?P<bare>,?))",
    re.I,
)
_WORD = re.compile(r"[^\s!-/:-@\[-`{-~：“”—–]+")
_STRANGER = re.compile(r"(?![A-Za-z]\d\d?\b)\w[\w.'-]*(?: [A-ZÀ-Þ](?!\d\d?\b)[\w.'-]*)?")
# Words that begin a line as a name would: in a title, in a label, or in a second thought.
_NO_NAME = re.compile(
    r"(?:round|orders?|shots?|deadline|today|yesterday|and|also|plus|not|sorry|actually|edit|oops"
    r"|wait|no|typo|correction|change|swap|replace|make|update|ps|quote)\b",
    re.I,
)
# Lines that go on with a heading: a mail's other fields, or the time of a post.
_MORE_HEADING = re.compile(
    r"(?:to|cc|subject|sent|date|an|betreff|gesendet|datum|para|asunto|enviado|fecha):.*"
    rf"|(?:today at|yesterday at)?[\W\d]{{0,20}}{_TIME}\W*|\d+[mhd]",
    re.I,
)
_STAMP = re.compile(rf"\d:\d\d|\d\.\d\d\b|{_FROM}", re.I)
# The head of a mail or a post, whoever it is from.
_NEW_POST = re.compile(rf"{_FROM}|^[\W\d]{{0,20}}\d:\d\d|[—»\[].{{0,30}}{_TIME}\W*$", re.I)
_QUOTED_OR_STRUCK = re.compile(r"[-*\s]*(?:>|~~|\[s\])")
_SIGNED = re.compile(r"(?P<shots>.*\d)[\s,;|(—–~-]{1,5}(?P<name>[^\W\d].{0,40})")
_EARLIER_MAIL = re.compile(r"-{2} ?(?:original|forwarded|mensaje|ursprüngliche|weiter)|_{8}", re.I)


class Form(Enum):
    """How a line names somebody."""

    STAMPED = auto()  # With a time, or after "From:", as a chat, a forum or a mail program does.
    LABEL = auto()  # "Ada: D4"
    BARE = auto()  # "Ada", alone on its line.
    SIGNED = auto()  # "D4 H12 M9 - Ada"
    MENTION = auto()  # "@Ada D4"
    QUOTED = auto()  # "Ada wrote:", or a forum's quote tag.


@dataclass
class Message:
    row: int
    text: str = ""
    name: str = ""  # As the roster has it, if it does.
    heading: str = ""  # The words that name the sender.
    form: Form | None = None
    is_one_liner: bool = False  # Its text begins on the line that names the sender.
    is_guess: bool = False


class Reader:
    """`names` leads from each name that a player goes by to their name on the roster.

    With a `sender`, all is theirs except what is headed by another player's name.
    """

    def __init__(self, names: Mapping[str, str], size: int, allowed: int, sender: str = "") -> None:
        self._names, self._size, self._allowed, self._sender = names, size, allowed, sender
        self._folded: dict[str, list[str]] = {}
        for name in names:
            self._folded.setdefault(fold_name(name), []).append(name)

    def columns_in(self, sheets: Sequence[Sheet]) -> tuple[list[Column], bool]:
        """Where the senders may be, the likeliest first, and whether that is sure."""
        turned = [_turned(sheet) for sheet in sheets if len(sheet.rows) < 2 * MAX_SHOTS]
        tables = [] if self._sender else columns_in([*sheets, *turned])
        columns = [*filter(self._holds_senders, tables), *map(_whole_lines, sheets)]
        columns.sort(key=lambda column: column.sheet.is_hidden)
        rivals = [each for each in columns[1:] if each.sheet.title == columns[0].sheet.title]
        return columns, len(rivals) < 2

    def lines_in(self, column: Column) -> list[Line]:
        """A line for each message, with its likeliest shots. No text is left out."""
        if column.take is Take.WHOLE_LINE:
            messages = self._cut(column.rows)
            self._mark_guesses(messages)
        else:
            messages = [self._in_table(column, row) for row in column.rows]
        sent = Counter(each.name for each in messages)
        return [self._line(each, is_alone=sent[each.name] < 2) for each in messages]

    def _line(self, message: Message, *, is_alone: bool) -> Line:
        name, read, doubt = message.name, self._read(message.text), None
        if not (read.mentions or read.off_board):
            doubt = Doubt.NO_CELL
        elif not name:
            doubt = Doubt.NO_SENDER
        elif name not in self._names:
            doubt = Doubt.STRANGER
        elif message.is_guess:
            doubt = Doubt.QUOTED
        elif not is_alone:
            doubt = Doubt.ONE_OF_SEVERAL
        elif not read.certain:
            doubt = Doubt.NOT_PLAIN
        name = "" if message.is_guess and name in self._names else name
        return Line(message.row, name, doubt, list_cells(read.shots), message.heading, message.text)

    def _holds_senders(self, column: Column) -> bool:
        if column.take not in (Take.COLUMN, Take.FULL_NAME) or " " in column.sheet.separator:
            return False
        rows = [row for row in column.rows if row.number > column.header.number]
        named = [self._in_table(column, row) for row in rows if self._player(column.text_in(row))]
        count = sum(self._has_cells(each.text) for each in named)
        return len(named) * 2 > len(rows) and count + bool(column.header.cells) > 1

    def _in_table(self, column: Column, row: Row) -> Message:
        """The message is what follows the name, without times and addresses, and any shots."""
        written = column.text_in(row)
        name = self._player(written) or written[:NAME_LIMIT]
        message = Message(row.number, name=name, is_guess=bool(_QUOTED_OR_STRUCK.match(written)))
        for at, cell in enumerate(row.cells):
            is_after = at > max(column.places) and not (is_data(cell) and len(cell) > 2)
            if at not in column.places and (is_after or self._has_cells(cell)):
                message.text = f"{message.text} {cell}".strip()
            else:
                message.heading = f"{message.heading} {cell}".strip()
        return message

    def _cut(self, rows: list[Row]) -> list[Message]:
        messages = [Message(rows[0].number, name=self._sender)]
        for above, (number, [line]) in pairwise([rows[0], *rows]):
            current, opened = messages[-1], self._opened_by(number, line)
            is_more = _MORE_HEADING.fullmatch(line) and not self._has_cells(line.partition(":")[2])
            if is_more and current.heading and not current.text:
                current.heading, current.form = f"{current.heading} {line}", Form.STAMPED
            elif opened and self._interrupts(opened, current):
                messages.append(opened)
            else:
                current.text += "\n" * min(number - above.number, 2) + line
        return self._tidied(messages)

    def _tidied(self, messages: list[Message]) -> list[Message]:
        """A lone word with no shots under it, such as a signature, joins the message before it."""
        kept: list[Message] = []
        for each in messages:
            if each.form is Form.QUOTED and each.text.lower().endswith("[/quote]"):
                each.heading, each.text = each.heading + each.text[-8:], each.text[:-8]
            each.text = each.text.strip()
            is_other = kept and each.name != kept[-1].name and each.name in self._names
            if kept and each.form is Form.BARE and not (is_other or self._has_cells(each.text)):
                kept[-1].text += f"\n{each.heading}\n{each.text}".rstrip()
            elif each.heading or each.text:
                kept.append(each)
        return kept

    def _interrupts(self, opened: Message, current: Message) -> bool:
        """Whether a line that begins with a name is the start of another message."""
        if current.text.lower().count("[quote") > current.text.lower().count("[/quote]"):
            return False
        if opened.form is Form.QUOTED and "[" in opened.heading and current.heading:
            return current.form is Form.QUOTED
        if opened.name in self._names:
            return not (self._sender and opened.form in (Form.QUOTED, Form.MENTION))
        is_between = not current.heading or (current.text and current.form is not Form.STAMPED)
        return not self._sender and bool(opened.form is Form.STAMPED or is_between)

    def _opened_by(self, number: int, line: str) -> Message | None:
        """The message that this line would begin."""
        if _QUOTED_OR_STRUCK.match(line) and not line.startswith(tuple(self._names)):
            return None
        for name, start, end in self._names_heading(line):
            after = _AFTER_A_NAME.match(line, end)
            assert after  # Its last choice matches anywhere.
            heading, rest = line[: after.end()], line[after.end() :].strip()
            if self._read(line[start:]).certain and ":" not in after[0]:
                continue  # A player may be called B2 or Mike, but "B2 C3" and "Mike 9" are shots.
            if after["bare"] is None or any(m.start == 0 for m in self._read(rest).mentions):
                form = _form_of(line[:start], after[0], rest)
                return Message(number, rest, name, heading, form, bool(rest))
        signed = _SIGNED.fullmatch(line)
        if signed and (name := self._player(signed["name"])) and not self._read(line).certain:
            return Message(number, signed["shots"], name, signed["name"], Form.SIGNED, True)
        if _NEW_POST.search(line) and not _MORE_HEADING.fullmatch(line):
            rest = line.rpartition(": ")[2] if self._has_cells(line) else ""
            return Message(number, rest, "", line.removesuffix(rest), Form.STAMPED, bool(rest))
        return None

    def _names_heading(self, line: str) -> Iterator[tuple[str, int, int]]:
        """Names near the line's start, and their places: players first, and the longest first."""
        lead = _BEFORE_A_NAME.match(line[: 3 * NAME_LIMIT])
        assert lead
        words = list(_WORD.finditer(line[: 4 * NAME_LIMIT]))
        # A name may begin with figures, which also pass for numbering or a time.
        for start in [word.start() for word in words if word.start() <= lead.end()][:-3:-1]:
            for end in [word.end() for word in words if 0 < word.end() - start <= NAME_LIMIT][::-1]:
                is_time = line[start:end].isdigit() and _STAMP.search(line, start - 2, end + 3)
                if not is_time and (name := self._player(line[start:end])):
                    yield name, start, end
        stranger = _STRANGER.match(line, lead.end())
        if stranger and not (_NO_NAME.match(stranger[0]) or self._player(stranger[0])):
            yield stranger[0][:NAME_LIMIT], *stranger.span()

    def _mark_guesses(self, messages: list[Message]) -> None:
        """Find the headings that may only be a name inside somebody else's message."""
        used = [each for each in messages if each.heading or self._has_cells(each.text)]
        players = {each.name for each in used if each.heading and each.name in self._names}
        is_uniform = len(players) > 1 and len({each.form for each in used}) == 1
        is_in_post = is_in_earlier_mail = False
        for before, message in pairwise([Message(0), *used]):
            is_awaited = bool(before.heading) and not self._has_cells(before.text)
            is_in_earlier_mail |= bool(_EARLIER_MAIL.search(before.text))
            if before.form is Form.STAMPED:
                is_in_post = is_awaited or not before.is_one_liner
            if message.form is Form.STAMPED:
                is_plain = not is_in_earlier_mail
            elif message.form is Form.LABEL:
                is_plain = not is_in_post
            else:
                has_reply = message.form is Form.QUOTED and re.search(r"\n\n|\]\s*\S", message.text)
                is_plain = is_uniform and not (is_awaited or has_reply)
            if is_awaited and message.is_one_liner and not before.is_one_liner:
                is_plain = False
            if message.heading and message.name != self._sender:
                message.is_guess = not is_plain or self._sender not in {"", *players}

    def _player(self, written: str) -> str:
        """Empty if nobody has this name, or if it fits two players equally well."""
        twins = self._folded.get(fold_name(written))
        return self._names.get(best_match(written, twins) or "", "") if twins else ""

    def _has_cells(self, text: str) -> bool:
        return bool(self._read(text).mentions)

    def _read(self, text: str) -> Suggestion:
        return suggest_shots(text, self._size, self._allowed)


def _whole_lines(sheet: Sheet) -> Column:
    lines = [Row(n, [sheet.separator.join(cells)]) for n, cells in sheet.lines or sheet.rows]
    return Column(sheet._replace(lines=lines), Row(-1, []), Take.WHOLE_LINE, [0], Rank.WORDS)


def _turned(sheet: Sheet) -> Sheet:
    """On its side, for a table with a column for each player."""
    columns = zip_longest(*(row.cells for row in sheet.rows), fillvalue="")
    rows = [Row(number, list(cells)) for number, cells in enumerate(columns, 1) if any(cells)]
    return sheet._replace(rows=rows, lines=[])


def _form_of(before: str, after: str, rest: str) -> Form:
    """`before` and `after` stand around the name in a heading, and `rest` follows the heading."""
    if "[quote" in before.lower() or re.search(_WROTE, after):
        return Form.QUOTED
    if _STAMP.search(before) or _STAMP.search(after):
        return Form.STAMPED
    if before.endswith("@"):
        return Form.MENTION
    return Form.LABEL if rest or re.search("[:：]", after) else Form.BARE
