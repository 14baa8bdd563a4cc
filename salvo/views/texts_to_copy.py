"""Texts for the moderator to copy, each in every style."""

from collections.abc import Callable
from dataclasses import dataclass

from django.http import HttpRequest

from common.addresses import absolute_url
from common.markup import STYLES, PlainText
from salvo.domain.position import Position
from salvo.domain.posts.forum import Forum


@dataclass(frozen=True)
class Part:
    id: str
    text: str


@dataclass(frozen=True)
class StyledText:
    """A text in one style. It has several `parts` if it is too long for one message there."""

    style: str
    label: str
    parts: list[Part]


def forum_of(request: HttpRequest, position: Position) -> Forum:
    return Forum(position, absolute_url(request, "/"))


def in_each_style(write: Callable[[PlainText], str]) -> list[StyledText]:
    versions = []
    for name, style in STYLES.items():
        first, *rest = style.split(write(style))
        later = (Part(f"{name}-{number}", text) for number, text in enumerate(rest, start=2))
        versions.append(StyledText(name, str(style.label), [Part(name, first), *later]))
    return versions
