"""Sees through a message's markup: tags, links, times, quotations and unusual characters."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

from fleets.words import plain_character

_LINE_BREAKS = "\n\r\v\f\x1c\x1d\x1e\x85\u2028\u2029"
# A Cyrillic or Greek keyboard gives capitals that look just like the Latin ones.
_LOOK_ALIKES = dict(zip("АВСЕНКМОРТХΑΒΕΗΙΚΜΝΟΡΤΧ", "ABCEHKMOPTXABEHIKMNOPTX", strict=True))
_LOOK_ALIKE = re.compile(rf"\b[{''.join(_LOOK_ALIKES)}](?=\d)")
# Chinese, Japanese and Thai put no spaces between a cell and the words around it.
_UNSPACED_SCRIPT = re.compile("[\u0e00-\u0e7f\u3040-\u9fff\uac00-\ud7af]")

# Every pattern here is bounded, or can start only once in a run, so that the work stays linear.
_ENTITY = re.compile(r"&#?\w{1,8};")
_QUOTE_TAG = re.compile(r"\[(/?)quote\b[^\[\]]{0,300}\]|<(/?)blockquote\b[^<>]{0,300}>", re.I)
_QUOTED_LINE = re.compile(r"^(?:.{0,200}\b(?:wrote|said): *\n{1,2})? *>.*", re.M)
_STRUCK_OUT = re.compile(
    r"(?:\[(?:s|strike|del)\]|<(?:s|strike|del)>|~~)(.{1,300}?)(?:\[/(?:s|strike|del)\]"
    r"|</(?:s|strike|del)>|~~)",
    re.I | re.S,
)
_TAG_NAMES = """
    b i u s p a em strong strike del sub sup color colour size font highlight center left right
    indent url email img code pre tt spoiler hide list ul ol li table tr td th div span br hr user
"""
_NAME = "|".join(_TAG_NAMES.split())
_TAG = re.compile(
    r"(?!\[[a-z]\]\W{0,3}\d\d?(?![.)\w]))"  # "[B] 4" is a shot, not the start of bold type.
    rf"\[/?({_NAME})(?: ?=[^\[\]]{{0,300}}| \w+=[^\[\]]{{0,300}})?\]"
    rf"|</?({_NAME})(?: \w+=[^<>]{{0,300}}| ?/)?>",
    re.I,
)
_LINE_TAGS = ("br", "p", "li", "tr", "div", "hr")
_LIST_LETTER = re.compile(r"^ *[a-z][.)] +(?=[a-z] ?\d)", re.I | re.M)
_NOISE = re.compile(
    r"""
      \b(?:https?://|www\.)[^\s\[\]<>]+                 # a link
    | (?<![\w.+-])[\w.+-]+@[\w-]+\.[a-z][a-z.]+         # an e-mail address
    | (?<!\S)@(?![a-z]\d\d?\b)[a-z]\w{2,}\b(?![ -]\d\d?\b(?![.)])) # a mention
    | (?<![^\s\d])[:;=]-?[dpo](?!\w|[ ,-]{0,3}\d)       # a smiley
    | (?<!\S)<3+(?!\w)
    | \b(?:p\.s|e\.g|i\.e|o\.k)\b\.?
    | (?<![a-z])[ap]\.m\b\.?
    """,
    re.I | re.X,
)
# Figures with none of a shot's letters against them: a time, a date, a telephone number.
_TIME_OR_DATE = re.compile(
    r"(?<![\w:/-])(?<!\b[a-z][ ,.])(?:\d\d?:\d\d(?::\d\d)?|\d{1,4}([/.-])\d\d?\1\d{2,4})(?!\d)",
    re.I,
)


@dataclass(frozen=True, slots=True)
class PlainMessage:
    """A message in plain characters, which remembers where each of them came from."""

    written: str
    text: str
    without_markup: str  # As long as `text`, with spaces in place of tags, links and times.
    origins: Sequence[int]

    @classmethod
    def of(cls, message: str) -> Self:
        pieces = ["\n" if char in _LINE_BREAKS else plain_character(char) for char in message]
        for pair in re.finditer("\r\n", message):
            pieces[pair.start()] = ""
        text = "".join(pieces)
        latin = _LOOK_ALIKE.sub(lambda letter: _LOOK_ALIKES[letter[0]], text)
        origins = [at for at, piece in enumerate(pieces) for _ in piece]
        return cls(message, text, _blank_markup(_UNSPACED_SCRIPT.sub(" ", latin)), origins)

    def span_in_message(self, start: int, end: int) -> tuple[int, int]:
        return self.origins[start], self.origins[end - 1] + 1


def _blank_markup(text: str) -> str:
    """Plain text with spaces over its tags, links, times and smileys, so that nothing moves."""

    def blank(found: re.Match[str]) -> str:
        return " " * len(found[0])

    def blank_tag(tag: re.Match[str]) -> str:
        return ("\n" if (tag[1] or tag[2]).lower() in _LINE_TAGS else "").ljust(len(tag[0]))

    text = _TAG.sub(blank_tag, _QUOTE_TAG.sub(blank, _ENTITY.sub(blank, text)))
    return _TIME_OR_DATE.sub(blank, _NOISE.sub(blank, _LIST_LETTER.sub(blank, text)))


def withdrawn_spans(text: str) -> Iterator[tuple[int, int]]:
    """Where plain text is quoted or struck out. A quote with no partner runs to the text's edge."""
    for pattern in (_QUOTED_LINE, _STRUCK_OUT):
        yield from (found.span() for found in pattern.finditer(text))
    depth = start = 0
    for tag in _QUOTE_TAG.finditer(text):
        closes = tag[1] or tag[2]
        if not closes and depth == 0:
            start = tag.start()
        depth = max(depth - 1, 0) if closes else depth + 1
        if depth == 0:
            yield start, tag.end()
            start = tag.end()
    if depth:
        yield start, len(text)
