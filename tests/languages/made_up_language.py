"""A language in which every marked string has lost its Latin letters, so that English stands out.

It goes by Esperanto's code, which Django knows and the site has no catalogue for.
"""

import re
from html.parser import HTMLParser
from string import ascii_letters

from django.utils.translation import trans_real

from fleets import spelling

CODE = "eo"

_LETTERS = {ord(letter): 0x0430 + number % 26 for number, letter in enumerate(ascii_letters)}
# Places, tags and entities are not words.
_KEPT = re.compile(r"(%(?:\(\w+\))?[\d.]*[sdfr%]|\{[^{}]*\}|<[^<>]*>|&\w+;)")


def disguise(message):
    parts = _KEPT.split(message.rpartition("\x04")[2])  # Without its context.
    parts[::2] = [part.translate(_LETTERS) for part in parts[::2]]
    return "".join(parts)


def install(settings, monkeypatch):
    settings.LANGUAGES = [*settings.LANGUAGES, (CODE, disguise("Made up"))]
    # The words for the air are in tables of their own.
    monkeypatch.setitem(
        spelling._NUMBERS, CODE, disguise(" ".join(map(spelling.number_word, range(27))))
    )
    monkeypatch.setitem(
        spelling._SIGNS, CODE, dict.fromkeys(spelling._SIGNS["en"], disguise("Sign"))
    )
    catalogue = trans_real.translation(CODE)
    monkeypatch.setattr(catalogue, "gettext", disguise)
    monkeypatch.setattr(
        catalogue, "ngettext", lambda one, many, count: disguise(one if count == 1 else many)
    )


# What is the same in every language.
_NO_LANGUAGE = re.compile(
    r"""
      whsec_\S+  # a webhook's secret
    | (?:https?|webcal)://\S+ | \S*/\S+ | \S+\.(?:json|csv|xlsx|txt|ics|png|adi|ods)\b  # addresses
    | testserver | \[/?[a-z*]+(?:=[^\]]*)?\] | &\w+; | <t:\d+(?::\w)?>  # a forum's markup
    | \d+-a\ de\b  # part of a date in Esperanto
    | \b(?=[\w-]*\d)[\w-]+ | \b[A-Z]{2,6}\b(?<!HIT)(?<!MISS)(?<!SUNK)(?<!OUT)  # codes and cells
    | \b[a-f]{4}\b(?=\ [\da-f]{4}\b) | (?<=[\da-f]{4}\ )[a-f]{4}\b  # part of a fingerprint
    | Radio\ Battleship | Fleet\ Seeds? | Salvo | Discord | Discourse | Markdown | BBCode | Atom
    | English | Deutsch | Esperanto
    | …\S+ | quartermaster | \b(?:Ada|Bo):  # the end of a key, a forum's user, names in examples
    | Excel | xlsx | battleship\ verify(?:\ --\w+)* | --\w+
    | Alfa | Bravo | Charlie | Delta | Echo | Foxtrot | Golf | Hotel | India | Juliett | Kilo
    | Lima | Mike | November | Oscar | Papa | Quebec | Romeo | Sierra | Tango | Uniform | Victor
    | Whiskey | X-ray | Yankee | Zulu
    """,
    re.VERBOSE,
)


def english_in(text):
    return re.findall(r"\b[A-Za-z]{2,}\b", _NO_LANGUAGE.sub(" ", text))


class Readable(HTMLParser):
    """`pieces` are all that a page shows or says, but for what it marks as not to be translated."""

    _SPOKEN = ("alt", "title", "placeholder", "aria-label", "aria-description", "label")
    _VOID = ("br", "hr", "img", "input", "link", "meta", "col", "wbr")

    def __init__(self, html):
        super().__init__()
        self.pieces, self._skipped = [], []
        self.feed(html)

    def handle_starttag(self, tag, pairs):
        element = {name: value or "" for name, value in pairs}
        is_exempt = element.get("translate") == "no" or (tag != "html" and "lang" in element)
        is_exempt = is_exempt and element.get("lang") != CODE
        if self._skipped or is_exempt or tag in ("script", "style", "code", "kbd"):
            self._skipped += [tag] * (tag not in self._VOID)
            return
        self.pieces += [element[name] for name in self._SPOKEN if name in element]
        if tag == "input" and element.get("type") in ("submit", "button"):
            self.pieces.append(element.get("value", ""))
        if tag == "meta" and re.search("title|description|alt", element.get("property", "")):
            self.pieces.append(element["content"])

    def handle_endtag(self, tag):
        if tag in self._skipped:
            while self._skipped.pop() != tag:
                pass

    def handle_data(self, data):
        if not self._skipped:
            self.pieces += data.splitlines()
