"""The three ways in which a post can be written. In each, what people typed stays text."""

import re


class PlainText:
    label = "Plain text"
    line_break = "\n"

    def text(self, words: str) -> str:
        """Someone's words, made safe to place within a line."""
        return " ".join(words.split())

    def strong(self, markup: str) -> str:
        return markup

    def link(self, label: str, url: str) -> str:
        return f"{label}: {url}"

    def image(self, label: str, url: str) -> str:
        return f"{label}: {url}"


class BBCode(PlainText):
    label = "BBCode"

    # Forums agree on no escape for brackets, but none reads the full-width ones as a tag. Many
    # turn an at sign into a mention, and some let HTML through.
    _LOOK_ALIKES = str.maketrans("[]<>@", "［］＜＞＠")

    def text(self, words: str) -> str:
        return super().text(words).translate(self._LOOK_ALIKES)

    def strong(self, markup: str) -> str:
        return f"[b]{markup}[/b]"

    def link(self, label: str, url: str) -> str:
        return f"[url={url}]{label}[/url]"

    def image(self, label: str, url: str) -> str:
        return f"[img]{url}[/img]"


class Markdown(PlainText):
    label = "Markdown"
    line_break = "  \n"

    # Entities, because older dialects ignore a backslash before these three.
    _ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})
    _ACTIVE = re.compile(r"[\\`*_{}\[\]()#!|~^$@]|:(?=\S)|\.(?=\w)")

    def text(self, words: str) -> str:
        return self._ACTIVE.sub(r"\\\g<0>", super().text(words)).translate(self._ENTITIES)

    def strong(self, markup: str) -> str:
        return f"**{markup}**"

    def link(self, label: str, url: str) -> str:
        return f"[{label}]({url})"

    def image(self, label: str, url: str) -> str:
        return f"![{label}]({url})"


STYLES: dict[str, PlainText] = {"bbcode": BBCode(), "markdown": Markdown(), "text": PlainText()}
