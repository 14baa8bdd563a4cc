"""Sorts requests into kinds of work. Each kind has its own threads, and waits for no other."""

from enum import Enum
from typing import NamedTuple

from battleship_site.server.asgi_messages import Scope

_HOSTS_SECTIONS = ("organize", "series", "admin")
_SECTIONS_WITH_CODES = ("g", "s", "organize", "series")
_LARGE_FORM_BYTES = 16 * 1024


class Work(Enum):
    """A kind of request, and how many threads serve it.

    Each thread keeps a database connection, so a change here alters the total that
    docs/deploying.md gives.
    """

    FEED = ("rendering the feed for held polls", 2)
    HOSTS_ACTIONS = ("calls, and whatever else a host sends", 3)
    HOSTS_PAGES = ("dashboards and the admin's pages", 3)
    SLOW_ACTIONS = ("uploads, lists of players, and the admin's changes and deletions", 2)
    # These have their own threads, so that pages can be read while writers wait for the database.
    PUBLIC_ACTIONS = ("joins, claims, orders and signing in", 2)
    PUBLIC_PAGES = ("boards, results and every other page", 4)

    def __init__(self, description: str, threads: int) -> None:
        self.threads = threads


class Page(NamedTuple):
    """For /g/ABCD/results/ the game is "ABCD" and the name is "results"."""

    game: str  # Outside a game or a series, the first part of the path, such as "admin".
    name: str


def work_of(scope: Scope, body: bytes) -> Work:
    section = _parts(scope)[0]
    is_hosts = section in _HOSTS_SECTIONS
    if scope["method"] in ("GET", "HEAD"):
        return Work.HOSTS_PAGES if is_hosts else Work.PUBLIC_PAGES
    if not is_hosts:
        return Work.PUBLIC_ACTIONS
    is_slow = section == "admin" or page_of(scope).name == "add" or len(body) > _LARGE_FORM_BYTES
    return Work.SLOW_ACTIONS if is_slow else Work.HOSTS_ACTIONS


def page_of(scope: Scope) -> Page:
    section, second, third = _parts(scope)
    if section in _SECTIONS_WITH_CODES:
        return Page(second.upper(), third)
    return Page(section, second)


def _parts(scope: Scope) -> list[str]:
    path: str = scope["path"]
    return [*path.split("/", 4)[1:], "", "", ""][:3]
