"""Takes the numbering and markup off a column's lines, and doubts those that are not players."""

import html
import re
from collections.abc import Iterator
from itertools import chain, islice, pairwise

from common.text import clean_line
from sessions_app.rules.name_lists import words
from sessions_app.rules.name_lists.columns import Column, Take
from sessions_app.rules.name_lists.lines import (
    LINES_LIMIT,
    LONGEST_TEXT,
    NAMES_LIMIT,
    Doubt,
    Line,
    Problem,
    UnreadableList,
)

_MOST_NOTES = 2
_TAG_NAMES = "b|i|u|em|strong|colou?r|size|font|url|user|mention|list|[uo]l|li|p|a|span|div|spoiler"
_MARKUP = re.compile(
    rf"[\[<]/?(?:{_TAG_NAMES}|center|quote|code|\*)(?:[= ][^\[\]<>]*[\w\"'/])?[\]>]"
    r"|(?<=\S) ?[✅✔✓☑👍]\ufe0f?|(?<=\S) <[^<>@ ]+@[^<>]+>"  # A tick or an address after a name.
    r"|\*\*|`|\[(?=[^\[\]]+\]\(http)|\]\(http[^()]*\)",
    re.I,
)
_MARK = re.compile(
    r"(?:[-*+–—>] |[•◦▪‣·●○■☐☑✓✔✅➡→🥇🥈🥉\uf0b7]\ufe0f? ?|\[[ xX]?\] |\d\ufe0f?\u20e3 ?|[a-z]\) "
    r"|[(#（]?\d{1,4}(?:[.):．）、]+(?: |$|(?=\D))| ?[-–](?: |$))|#\d{1,4} |[①-⑳] ?"
    r"|\[?\d\d?:\d\d(?::\d\d)?\]? (?:[AP]M )?)+"  # The time, in a net's log.
)
_COUNTER = re.compile(r"=?(\d{1,4})(?:st|nd|rd|th|=)?(?:[ -]|$)")
# Emphasis, quotes, and how programs keep a spreadsheet from taking text for a formula.
_WRAPPED = re.compile(r"""\*(.+)\*|__(.+)__|=?"([^"]*)"|'([-=+@].*)|[-*](?=[^\W\d])([^-*]+)""")
_STRUCK = re.compile(r"(?:~~?|[\[<](?:s|strike|del)[\]>])(.+?)(?:~~|~$|[\[<]/\w+[\]>])", re.I)
_NOTE = re.compile(r"(.+?) ?(?:[(\[]([^()\[\]]+)[)\]]|(?: [-–—]|[,:]) ([^-,:]+)|([❌✗✘]\W?))")
_GARBLED = re.compile(r'#(?:N/A|[A-Z/0]+[!?])$|[\d-]{10}$|"[^"]*$|.*[\ufffd\n]', re.S)
_NEXT_ITEM = re.compile(r"\[\*\]|<li>|<br ?/?>|(?<=\S) (?=\d{1,4}[.)] \S)", re.I)
_AND = re.compile(r"(?:^| )(?:(?i:and|und)|et|y|[&+/]) ")
_SEPARATOR = re.compile(r"[,;|\t，、]")


def names_in(column: Column) -> list[Line]:
    """A line for everything that may be a name. Raises `UnreadableList`."""
    lines = list(islice(column.lines(), LINES_LIMIT + 1))
    is_one_a_line = len(lines) > 2 and words.is_lone_heading(lines[0].text)
    if column.take in (Take.WHOLE_LINE, Take.EVERY_CELL) and not is_one_a_line:
        alone = len(lines) == 1
        if column.take is Take.EVERY_CELL and not column.places:
            lines = _unwrapped(lines)
        items = (line._replace(text=item) for line in lines for item in _items(line.text, alone))
        lines = list(islice(items, LINES_LIMIT + 1))
    named = judged(lines)
    if column.sheet.separator or is_one_a_line:
        return named
    # Among single names, "Ada, Bo" may be two players, or one whose surname comes first.
    return [
        line._replace(doubt=line.doubt or Doubt.SEVERAL) if _SEPARATOR.search(line.text) else line
        for line in named
    ]


def judged(lines: list[Line]) -> list[Line]:
    """Each line as a bare name, or with a doubt. No row is left out. Raises `UnreadableList`."""
    named = list(_in_sections(lines))
    if len(lines) > LINES_LIMIT or sum(not line.doubt for line in named) > NAMES_LIMIT:
        raise UnreadableList(Problem.TOO_MANY_NAMES)
    if not named:
        raise UnreadableList(Problem.NO_NAMES)
    shown = {line.row for line in named}
    empty = {row: clean_line(text[:LONGEST_TEXT]) for row, text, *_ in lines if row not in shown}
    named += (Line(row, text, Doubt.EMPTY) for row, text in empty.items())
    return sorted(named, key=lambda line: line.row)


def _unwrapped(cells: list[Line]) -> list[Line]:
    """Names that run on over lines. The last two may share a cell, and a line may end in one."""
    if sum(" " in cell.text for cell in cells) * 2 > len(cells):
        for at, (end, start) in enumerate(pairwise(cells)):
            if end.row < start.row and " " not in end.text + start.text:
                cells[at : at + 2] = [each._replace(doubt=Doubt.GARBLED) for each in (end, start)]
    last = max((at for at, cell in enumerate(cells) if not cell.doubt), default=0)
    pair = _AND.split(cells[last].text.rstrip("."), maxsplit=1)
    return [*cells[:last], *(cells[last]._replace(text=text) for text in pair), *cells[last + 1 :]]


def _items(text: str, alone: bool) -> Iterator[str]:
    """The names on one line: "Players: Ada, Bo and Cy", "@Ada @Bo" or "K1AAA W2BBB"."""
    label, colon, rest = text.partition(": ")
    if colon and len(label) < 40 and (words.absence(label) or words.key(label) in words.NAME):
        yield f"{label}:"
        text, alone = rest, True
    parts = [part.strip() for part in _SEPARATOR.split(text)]
    if len(parts) < (2 if alone else 3) or words.SIGN_OFF.match(text):
        parts = [text]
    else:
        parts[-1:] = _AND.split(parts[-1].rstrip("."), maxsplit=1)
    for part in chain.from_iterable(map(_NEXT_ITEM.split, parts)):
        if part.startswith("@"):
            yield from re.split(r",? (?:and |& )?(?=@)", part)
        else:
            signs = part.replace(",", " ").split()
            yield from signs if all(map(words.CALL_SIGN.fullmatch, signs)) else [part]


def _in_sections(lines: list[Line]) -> Iterator[Line]:
    """Judge each line by its words and by where it stands: at the top, apart, or under "Subs:"."""
    texts = [_without_markup(line.text) for line in lines]
    marks = _marks(texts)
    is_marked_list = sum(map(bool, marks)) * 2 > len(marks) > 2
    gaps = [False, *(below.row > above.row + 1 for above, below in pairwise(lines))]
    gaps_tell = sum(gaps) * 2 < len(gaps)  # They say nothing in a double-spaced list.
    section, at_top, is_headed = None, True, False
    headings = {"name", "names", "players"}
    for at, (line, text, mark) in enumerate(zip(lines, texts, marks, strict=True)):
        text = text[mark:].strip()
        if not text.strip("_.…"):  # An empty slot, or a line of markup.
            continue
        key, doubt = words.key(text), line.doubt
        is_apart, ends_block = gaps_tell and gaps[at], gaps_tell and any(gaps[at + 1 : at + 2])
        may_head = doubt is Doubt.NO_NAME or not (doubt or mark)
        stands_out = bool(doubt) or is_apart or is_marked_list
        if words.POLL_ANSWER.fullmatch(text) or (may_head and _is_heading(text, stands_out)):
            doubt, section = Doubt.HEADING, words.absence(text)
        elif doubt or mark:
            doubt = doubt or section
        elif key in headings or (key in words.NAME and (at_top or is_apart)):
            doubt, section = Doubt.HEADING, None
            headings.add(key)
        elif at_top and (is_marked_list or (not is_headed and _is_title(text, ends_block))):
            doubt = Doubt.TITLE
        elif _is_remark(text, is_apart=is_apart) or (is_apart and is_marked_list):
            doubt = Doubt.REMARK
            if not at_top and at >= len(lines) - 4 and words.SIGN_OFF.match(text):
                section = doubt  # What follows is a signature.
        else:
            doubt = Doubt.GARBLED if "\n" in line.text else section
        is_headed = is_headed or (doubt is Doubt.HEADING and words.is_lone_heading(text))
        at_top = at_top and doubt in (Doubt.HEADING, Doubt.TITLE)
        if doubt in (Doubt.HEADING, Doubt.TITLE, Doubt.REMARK):
            yield line._replace(text=text, doubt=doubt)
        else:
            yield from (
                line._replace(text=name, doubt=own or doubt) for name, own in _players(text)
            )


def _is_heading(text: str, stands_out: bool) -> bool:
    """A short word such as "Sub" or "Out" may be a nickname, unless it stands out from the list."""
    if words.absence(text) and (stands_out or len(text) > 6):
        return True
    return text.endswith(":") or text.startswith(("# ", "## ", "### "))


def _is_title(text: str, ends_block: bool) -> bool:
    if words.TITLE.search(text) or text.count(" ") > 4 or (" " in text and text.endswith("?")):
        return True
    return ends_block and (text.count(" ") > 2 or bool(re.search(r"(?i)\w (?:net|game)\b", text)))


def _is_remark(text: str, *, is_apart: bool) -> bool:
    is_wordy = text.count(" ") > 2 or (" " in text and words.TITLE.search(text))
    return words.is_remark(text) or bool(is_apart and is_wordy)


def _without_markup(text: str) -> str:
    text = re.sub(
        r"&#?\w{1,8};|&nbsp$", lambda entity: html.unescape(entity[0]), text[:LONGEST_TEXT]
    )
    text = _MARKUP.sub("", text)
    return " ".join(text.split()) if text.isascii() and text.isprintable() else clean_line(text)


def _marks(texts: list[str]) -> list[int]:
    """The length of each line's bullet or number.

    A bare number, as in "2 Fast", counts only if the lines' numbers run 1, 2, 3, or 1, 2, 2.
    """
    counters = [_COUNTER.match(text) for text in texts]
    numbers = [int(counter[1]) for counter in counters if counter]
    runs = (now in (at, last) for at, (last, now) in enumerate(pairwise([1, *numbers]), 1))
    counts = len(set(numbers)) > 1 and all(runs)
    counts = counts and not all(map(str.isdecimal, texts))
    marks = (_MARK.match(t) or (counts and c) for t, c in zip(texts, counters, strict=True))
    return [mark.end() if mark else 0 for mark in marks]


def _players(text: str) -> Iterator[tuple[str, Doubt | None]]:
    """The name without the notes around it. "~~Di~~ Ed" has two, of whom Di is struck out."""
    doubt = None
    if struck := _STRUCK.match(text):
        name = struck[1].strip()
        yield name[mark.end() if (mark := _MARK.match(name)) else 0 :].lstrip("@"), Doubt.WITHDRAWN
        text = re.sub(r"^[\W_]*(?:replaced by )?", "", text[struck.end() :])
        if not text or text.endswith(")") or words.absence(text):
            return
    elif "\u0336" in text:
        text, doubt = text.replace("\u0336", ""), Doubt.WITHDRAWN
    for _ in range(_MOST_NOTES):
        if not (noted := _NOTE.fullmatch(text)):
            break
        note = (noted[2] or noted[3] or noted[4]).rstrip("!. ")
        if not words.absence(note) and not all(map(words.CONFIRMED.fullmatch, note.split(", "))):
            break
        text, doubt = noted[1], doubt or words.absence(note)
    if wrapped := _WRAPPED.fullmatch(text):
        text = "".join(wrapped.groups(""))
    text = re.sub(r"^@(?=\w)| (?i:confirmed)$", "", text)
    if words.EMPTY_SLOT.fullmatch(text):
        doubt = Doubt.NO_NAME
    elif _may_be_several(text):
        doubt = doubt or Doubt.SEVERAL
    yield text, Doubt.GARBLED if _GARBLED.match(text) else doubt


def _may_be_several(text: str) -> bool:
    """A slash parts two names, except in brackets or in a call sign such as "EA8/K1ABC/P"."""
    if _AND.search(text) or re.search(r" (?:or|oder|o|with|mit|con) |\w[&+]\w", text):
        return True
    signs = filter(words.CALL_SIGN.fullmatch, text.replace("/", " ").split())
    return bool(re.match(r"[^(]*\w/\w", text)) and len(list(signs)) != 1
