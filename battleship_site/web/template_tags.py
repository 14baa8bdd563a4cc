"""Django's own `{% translate %}` and `{% url %}`, made to remember their answers.

A board has some fifty of the one and a dozen of the other, and they give the same text to every
player. The settings make these builtins, so no template needs to load them.
"""

import re
from collections.abc import Callable, Hashable

from django.template import Context, Library, Node
from django.template.base import Parser, Token
from django.template.defaulttags import url as parse_url
from django.templatetags.i18n import do_translate as parse_translate
from django.urls import get_script_prefix
from django.utils.translation import get_language

register = Library()

# How many results each tag remembers. A `{% url %}` with a game code has one for each game.
MOST_ANSWERS = 64
_QUOTED = r"""(?:"[^"]*"|'[^']*')"""
_FIXED_SENTENCE = re.compile(rf"translate {_QUOTED}(?: context {_QUOTED})?")
_FIXED_ROUTE = re.compile(rf"url {_QUOTED}(?: (?!as )[\w.]+)*")


class _Remembering(Node):
    """Renders the tag only when `key`, which is all that its text depends on, is new."""

    def __init__(self, tag: Node, key: Callable[[Context], Hashable]) -> None:
        self._tag, self._key = tag, key
        self._answers: dict[Hashable, str] = {}

    def render(self, context: Context) -> str:
        key = (self._key(context), context.autoescape)
        if (answer := self._answers.get(key)) is None:
            if len(self._answers) >= MOST_ANSWERS:
                self._answers.clear()
            answer = self._answers[key] = self._tag.render(context)
        return answer


@register.tag
def translate(parser: Parser, token: Token) -> Node:
    tag = parse_translate(parser, token)
    if not _FIXED_SENTENCE.fullmatch(token.contents):
        return tag
    return _Remembering(tag, lambda context: get_language())


@register.tag
def url(parser: Parser, token: Token) -> Node:
    tag = parse_url(parser, token)
    if not _FIXED_ROUTE.fullmatch(token.contents):
        return tag
    return _Remembering(
        tag, lambda context: (get_script_prefix(), *(str(arg.resolve(context)) for arg in tag.args))
    )
