"""The styles in which a post can be written.

In every style, what people typed stays text: it makes no markup and pings nobody.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, tzinfo
from typing import ClassVar

from django.utils.dateformat import format as format_date
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from common.times import zone_name
from common.words import without_pings

# Forums make a link of anything like an address, and no escape stops them all. So the colon of
# "://" and the dot before a domain's ending are swapped for characters that look the same.
_SCHEME = re.compile(r":(?=//)")
_DOMAIN_DOT = re.compile(r"(?<=\w)\.(?=[^\W\d_]{2})|(?<=www)\.", re.IGNORECASE)
_ADDRESS = re.compile(r"(?<!\S)(https?://[A-Za-z0-9./?=&%#+:_-]*[A-Za-z0-9/])")
# In the order in which they are tried: between lines, between the items of a list, between words.
_BREAKS = ("\n", ", ", " ")


@dataclass(frozen=True)
class PlainText:
    """The base of every style. A method's `markup` is already escaped, and its `words` are not."""

    has_links: bool = True

    label = gettext_lazy("Plain text")
    line_break = "\n"
    # The longest message that the service takes, if a post could be longer.
    limit: ClassVar[int | None] = None

    def text(self, words: str) -> str:
        """A name or a title, made safe to place within a line. No part of it becomes a link."""
        line = without_pings(" ".join(words.split()))
        return self.escape(_DOMAIN_DOT.sub("․", _SCHEME.sub("：", line)))

    def prose(self, words: str) -> str:
        """A host's sentence, made safe to place within a line. Its addresses stay links."""
        parts = _ADDRESS.split(without_pings(" ".join(words.split())))
        return "".join(part if odd % 2 else self.escape(part) for odd, part in enumerate(parts))

    def escape(self, words: str) -> str:
        return words

    def strong(self, markup: str) -> str:
        return markup

    def link(self, markup: str, url: str) -> str:
        """A line of its own. It is empty in a style without links."""
        return self._link(markup, url) if self.has_links else ""

    def _link(self, markup: str, url: str) -> str:
        return f"{markup}: {url}"

    def image(self, markup: str, url: str) -> str:
        return f"{markup}: {url}"

    def time(self, moment: datetime, zone: tzinfo) -> str:
        """A forum's readers live anywhere, so the session's time comes with UTC beside it."""
        local, utc = moment.astimezone(zone), moment.astimezone(UTC)
        # Translators: a date and time, in the letters of Django's `date` filter.
        words = format_date(local, _("l j F Y, H:i")) + f" {zone_name(local)}"
        if not local.utcoffset():
            return words
        return f"{words} ({format_date(utc, 'H:i' if utc.date() == local.date() else 'l H:i')} UTC)"

    def listing(self, items: Iterable[str]) -> str:
        return ", ".join(items)

    def join(self, paragraphs: Iterable[Sequence[str]]) -> str:
        """A whole post, from its paragraphs' lines. Empty paragraphs are left out."""
        texts = (self.line_break.join(lines).rstrip() for lines in paragraphs)
        return "\n\n".join(filter(None, texts)) + "\n"

    def split(self, post: str) -> list[str]:
        """The post as messages that the service takes, cut at line ends."""
        return split(post, self.limit) if self.limit else [post]


class BBCode(PlainText):
    label = gettext_lazy("BBCode")

    # Forums agree on no escape for brackets, but none reads the full-width ones as a tag. Some
    # forums let HTML through.
    _LOOK_ALIKES = str.maketrans("[]<>", "［］＜＞")

    def escape(self, words: str) -> str:
        return words.translate(self._LOOK_ALIKES)

    def strong(self, markup: str) -> str:
        return f"[b]{markup}[/b]"

    def _link(self, markup: str, url: str) -> str:
        return f"[url={url}]{markup}[/url]"

    def image(self, markup: str, url: str) -> str:
        return f"[img]{url}[/img]"


class Markdown(PlainText):
    label = gettext_lazy("Markdown")
    line_break = "  \n"

    # Entities, because older dialects ignore a backslash before these three.
    _ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})
    _ACTIVE = re.compile(r"[\\`*_{}\[\]()#!|~^$]|:(?=\S)|\.(?=\w)|^[-+=]|(?<=\d)\.(?= )")

    def escape(self, words: str) -> str:
        return self._ACTIVE.sub(r"\\\g<0>", words).translate(self._ENTITIES)

    def strong(self, markup: str) -> str:
        return f"**{markup}**"

    def _link(self, markup: str, url: str) -> str:
        return f"[{markup}]({url})"

    def image(self, markup: str, url: str) -> str:
        return f"![{markup}]({url})"


class Discourse(Markdown):
    label = gettext_lazy("Discourse")

    def time(self, moment: datetime, zone: tzinfo) -> str:
        """Discourse shows this in each reader's own zone."""
        utc = moment.astimezone(UTC)
        return f'[date={utc:%Y-%m-%d} time={utc:%H:%M:%S} timezone="UTC"]'


class Discord(PlainText):
    """Discord's Markdown has no pictures, and shows an entity such as &amp; as it is typed."""

    label = gettext_lazy("Discord")
    limit = 2000

    _ACTIVE = re.compile(r"[\\`*_\[\]<>#|~]|:(?=\S)|^-")
    # A list goes on in a new line after this many characters, so that a post can be split there.
    _LONGEST_LINE = 900

    def escape(self, words: str) -> str:
        return self._ACTIVE.sub(r"\\\g<0>", words)

    def strong(self, markup: str) -> str:
        return f"**{markup}**"

    def _link(self, markup: str, url: str) -> str:
        # The angle brackets stop Discord from fetching the page to show a preview.
        return f"{markup}: <{url}>"

    def time(self, moment: datetime, zone: tzinfo) -> str:
        """Discord shows this in each reader's own zone."""
        return f"<t:{int(moment.timestamp())}:F>"

    def listing(self, items: Iterable[str]) -> str:
        lines: list[str] = []
        for item in items:
            if lines and length(lines[-1] + item) < self._LONGEST_LINE:
                lines[-1] += f", {item}"
            else:
                lines.append(item)
        return ",\n".join(lines)


STYLES: dict[str, PlainText] = {
    "bbcode": BBCode(),
    "markdown": Markdown(),
    "discourse": Discourse(),
    "discord": Discord(),
    "text": PlainText(),
}


def length(text: str) -> int:
    """In UTF-16 units, where an emoji is two. No service counts more than that."""
    return len(text.encode("utf-16-le")) // 2


def split(text: str, limit: int) -> list[str]:
    """Parts that end at line ends. Only a line that is too long by itself is broken."""
    parts, rest = [], text.strip()
    while length(rest) > limit:
        end = _best_end(rest, limit)
        parts.append(rest[:end].rstrip())
        rest = rest[end:].lstrip()
    return [*parts, rest]


def _best_end(text: str, limit: int) -> int:
    fitting = text.encode("utf-16-le")[: 2 * limit].decode("utf-16-le", errors="ignore")
    for mark in _BREAKS:
        if (at := fitting.rfind(mark)) > 0:
            return at + len(mark)
    # A backslash must stay with the character that it makes harmless.
    backslashes = len(fitting) - len(fitting.rstrip("\\"))
    return len(fitting) - backslashes % 2
