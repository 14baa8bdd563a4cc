"""The interface through which the shared code reaches a game.

Each game's app registers one `Game` when Django starts. Methods that write are called inside the
transaction that holds the session's row.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from django.forms import Form
    from django.http import HttpRequest, HttpResponse

    from accounts.models import User
    from sessions_app.models import Entry, Session
    from sessions_app.rules.verdict import Verdict


@dataclass(frozen=True)
class Pages:
    """The game's views for the addresses that both games have. The viewer is already let in."""

    # After the lock. `dashboard_update` answers the dashboard's poll with out-of-band fragments.
    dashboard: Callable[[HttpRequest, Session], HttpResponse]
    dashboard_update: Callable[[HttpRequest, Session], HttpResponse]
    undo: Callable[[HttpRequest, Session, User], HttpResponse]
    # At every stage.
    board: Callable[[HttpRequest, Session, Entry], HttpResponse]
    display: Callable[[HttpRequest, Session], HttpResponse]
    results: Callable[[HttpRequest, Session], HttpResponse]


class Game(ABC):
    mode: str
    label: str
    summary: str
    host_noun: str
    min_players: int
    max_players: int
    practice_players: int
    # Whether players have a Fleet Seed, and so a fleet that can be sealed until the lock.
    has_seeds: bool = False
    # Every player has a link, good until revoked; otherwise only added players do, good once.
    has_lasting_links: bool = False
    allows_resigning: bool = False
    hosts_may_play: bool = True
    pause_label: str
    resume_label: str

    # Its cleaned data must fit in JSON, and becomes `Session.options`. Its fields' initial
    # values are the defaults.
    options_form: type[Form]
    pages: Pages
    # Included by shared pages: on the dashboard before the lock, and on the announcement page
    # after it. They get `session`, and whatever `lobby_context` or `watch_context` returns.
    lobby_template: str
    watch_template: str
    rules_template: str

    def default_options(self) -> dict[str, Any]:
        return {name: field.initial for name, field in self.options_form.base_fields.items()}

    @abstractmethod
    def describe_options(self, session: Session) -> list[tuple[str, str]]:
        """Labelled sentences for the announcement."""

    def spell(self, text: str) -> str:
        """A code or name as it is said on the air; empty for a game that is not spoken."""
        return ""

    def lobby_context(self, session: Session, players: int) -> dict[str, Any]:
        return {}

    def watch_context(self, session: Session) -> dict[str, Any]:
        return {}

    def draw_seeds(self, session: Session, count: int) -> Sequence[int | None]:
        """Seeds for that many new entries."""
        return [None] * count

    @abstractmethod
    def fingerprint(self, session: Session, entries: Sequence[Entry]) -> str: ...

    def prepare(self, session: Session) -> None:  # noqa: B027
        """Do slow work that needs no lock, before a change that judges the outcome."""

    def on_lock(self, session: Session, by: User) -> None:  # noqa: B027
        """Start play. The session is locked and saved."""

    def on_resume(self, session: Session, by: User | None) -> None:  # noqa: B027
        """Play resumes. `session.paused_at` still says when it stopped."""

    def check_status_change(self, session: Session, entry: Entry, kind: str) -> None:  # noqa: B027
        """Raise `Refused` if the game's own rules forbid this `StatusChange.Kind` now."""

    def foresee_departure(self, session: Session, entry: Entry) -> str:
        """A warning of what taking this player out would set off, if the game then goes on."""
        return ""

    def on_options_change(self, session: Session, before: Mapping[str, Any]) -> None:  # noqa: B027
        """The options of a locked session changed. Raising `Refused` undoes that."""

    def on_status_change(self, session: Session, by: User | None) -> None:  # noqa: B027
        """A player was taken out or let back in, and the outcome has been judged again."""

    @abstractmethod
    def move(self, session: Session) -> str:
        """Names the latest move, so that a form from a stale screen can be told apart."""

    @abstractmethod
    def position(self, session: Session) -> int:
        """How many calls or rounds stand."""

    @abstractmethod
    def eliminated(self, session: Session) -> Mapping[int, int]:
        """For each entry whose ships are all sunk, by id: the position that sank them."""

    @abstractmethod
    def judge(self, session: Session, out_of_play: Collection[int]) -> Verdict | None:
        """The outcome, if the entries with these ids are disqualified or have resigned."""

    @abstractmethod
    def public_state(self, session: Session) -> dict[str, Any]:
        """The game's part of the feed: small, public and the same until the revision moves."""

    @abstractmethod
    def extend_record(
        self, session: Session, record: dict[str, Any], entries: Sequence[Entry]
    ) -> None:
        """Add the game's part to record.json. `record["roster"]` is in the order of `entries`."""


_registry: dict[str, Game] = {}


def register(game: Game) -> None:
    _registry[game.mode] = game


def get(mode: str) -> Game:
    return _registry[mode]


def registered() -> list[Game]:
    return list(_registry.values())
