"""All that the shared code asks of a game, and the registry that `session.game` reads.

A game's app subclasses `Game` in its `game.py`, and registers it when Django starts.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import TYPE_CHECKING, Any, NamedTuple

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from common.errors import Refused

if TYPE_CHECKING:
    from django.db.models import QuerySet
    from django.forms import Form
    from django.http import HttpRequest, HttpResponse
    from django_stubs_ext import StrOrPromise

    from accounts.models import User
    from common.markup import PlainText
    from sessions_app.models import Entry, Session
    from sessions_app.rules.outcome import Verdict


class Post(NamedTuple):
    text: str  # Empty if there is nothing to say.
    picture: bytes | None = None  # A PNG.
    picture_label: str = ""


@dataclass(frozen=True)
class Preset:
    """One of the cards on the form for a new game."""

    name: str  # What the form sends as `mode`. A game's first preset is named after the game.
    mode: str
    title: str
    summary: str
    length: str  # How long it takes, in words.
    options: Mapping[str, Any] = field(default_factory=dict)


class Deadline(NamedTuple):
    session: Session
    round: int
    at: datetime
    usual_length: timedelta


class Tryout(NamedTuple):
    """How a visitor plays the game alone (R25). It must need no host from its lock to its end."""

    label: StrOrPromise  # Of the button that starts one.
    computers: int
    options: Mapping[str, Any]


class Game(ABC):
    """Methods that write are called inside the transaction that has locked the session's row."""

    mode: str
    label: StrOrPromise
    min_players: int
    max_players: int
    # If true, every player has a private link that works until it is replaced. If false, only
    # players whom a host added have one, and it works once.
    has_lasting_links = False
    allows_resigning = False
    hosts_may_play = True
    tryout: Tryout
    # The actions in its log that are the site's own whenever they name no host.
    site_actions: tuple[str, ...] = ()

    # Its own words on the shared pages.
    pause_label: StrOrPromise
    resume_label: StrOrPromise
    host_label: StrOrPromise
    added_label: StrOrPromise
    name_label: StrOrPromise
    name_missing: StrOrPromise
    name_warning: StrOrPromise
    search_hint: StrOrPromise
    rejoin_code_warning: StrOrPromise
    new_fleet_notice: StrOrPromise
    rejoin_code_help: StrOrPromise = gettext_lazy(
        "Twelve letters and digits, under Help on your board."
    )
    # A page leaves out the part that one of these explains, if it is empty.
    sealed_notice: StrOrPromise = ""
    paper_seat_help: StrOrPromise = ""

    # The pages that each game draws for itself, once the viewer has been let in. The first two
    # exist after the lock.
    dashboard_page: Callable[[HttpRequest, Session], HttpResponse]
    undo_page: Callable[[HttpRequest, Session, User], HttpResponse]
    board_page: Callable[[HttpRequest, Session, Entry], HttpResponse]
    display_page: Callable[[HttpRequest, Session], HttpResponse]
    results_page: Callable[[HttpRequest, Session], HttpResponse]

    # The game's own settings. Its cleaned data must fit in JSON, and becomes `Session.options`.
    options_form: type[Form]
    # Those of its fields that are shown greyed out after the lock.
    options_fixed_at_lock: tuple[str, ...] = ()
    # The shared settings that mean nothing in this game, and so are not asked for.
    unused_settings: tuple[str, ...] = ("sealed",)
    # The few settings that are asked for when a session or a practice is made. The fields have no
    # prefix and are optional: a value that is left out keeps the preset's. The template is given
    # the form as `game_form`.
    new_session_form: type[Form] | None = None
    new_session_template: str

    # The game's parts of the dashboard before the lock, of the announcement page after it, and of
    # the rules page.
    lobby_template: str
    watch_template: str
    rules_template: str

    @abstractmethod
    def presets(self) -> list[Preset]: ...

    @abstractmethod
    def lobby_context(self, session: Session, players: int) -> dict[str, Any]: ...

    @abstractmethod
    def watch_context(self, session: Session) -> dict[str, Any]: ...

    @abstractmethod
    def default_options(self) -> dict[str, Any]:
        """The `Session.options` of a session whose host chose nothing."""

    @abstractmethod
    def describe_options(self, session: Session) -> list[tuple[str, str]]:
        """Labelled sentences for the announcement."""

    def most_players(self, options: Mapping[str, Any]) -> int:
        """`max_players`, or fewer if these options call for that."""
        return self.max_players

    def spell(self, text: str) -> str:
        """A code or name as it is said on the air; empty for a game that is not spoken."""
        return ""

    def draw_seeds(self, session: Session, count: int) -> Sequence[int | None]:
        """Seeds for that many new entries."""
        return [None] * count

    @abstractmethod
    def fingerprint(self, session: Session, entries: Sequence[Entry]) -> str: ...

    def prepare(self, session: Session) -> None:  # noqa: B027
        """Do slow work that needs no lock, before a change that judges the outcome."""

    def on_announce(  # noqa: B027
        self, session: Session, by: User | None, changed: Collection[str]
    ) -> None:
        """A new version of the announcement has been kept. Raising `Refused` undoes that."""

    def check_paper_seats(self, session: Session) -> None:
        """Raise `Refused` unless the session may have a paper seat."""
        raise Refused(_("%(game)s cannot be played on paper.") % {"game": self.label})

    def deals_at_lock(self, session: Session) -> bool:
        """Whether players first see their fleets at the lock."""
        return True

    def on_outcome(self, session: Session) -> None:  # noqa: B027
        """An outcome was recorded, or reversed."""

    def on_lock(self, session: Session, by: User | None) -> None:  # noqa: B027
        """Start play. The session is locked and saved."""

    def on_resume(self, session: Session, by: User | None) -> None:  # noqa: B027
        """Play resumes. `session.paused_at` still says when it stopped."""

    def check_status_change(self, session: Session, entry: Entry, kind: str) -> None:  # noqa: B027
        """Raise `Refused` if the game's own rules forbid this `StatusChange.Kind` now."""

    def foresee_departure(self, session: Session, entry: Entry) -> str:
        """A warning of what taking this player out would set off, if the game then goes on."""
        return ""

    def foresee_closing(self, session: Session) -> str:
        """What `on_close` would do to this locked session, for the confirmation."""
        return ""

    def on_close(self, session: Session, by: User | None) -> None:  # noqa: B027
        """The last changes to a locked session's record, however it ends."""

    def may_hold_playoff(self, session: Session) -> bool:
        """Whether a tie for first place in this locked session could still be played off."""
        return False

    def foresee_rematch(self, session: Session) -> str:
        """A warning of what can no longer follow this locked session once a rematch has."""
        return ""

    def foresee_resuming(self, session: Session) -> str:
        """A warning of what resuming play would set off."""
        return ""

    def foresee_options(self, session: Session, options: Mapping[str, Any]) -> str:
        """A warning of what giving this locked session these options would set off."""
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
    def exits(self, sessions: Sequence[Session]) -> Mapping[int, tuple[int, ...]]:
        """When each entry of these locked sessions went out, by id. Later exits compare greater.

        An entry that is still in play is left out.
        """

    def top_gunners(self, sessions: Sequence[Session]) -> Collection[int]:
        """The ids of the entries with the best score in each of these locked sessions (R23)."""
        return ()

    @abstractmethod
    def judge(self, session: Session, out_of_play: Collection[int]) -> Verdict | None:
        """The outcome, if the entries with these ids are disqualified or have resigned."""

    @abstractmethod
    def public_state(self, session: Session) -> dict[str, Any]:
        """The game's part of the feed: small, public and the same until the revision moves."""

    def briefer_state(self, session: Session) -> dict[str, Any]:
        """What replaces parts of `public_state` if the feed would be too large."""
        return {}

    @abstractmethod
    def extend_record(
        self, session: Session, record: dict[str, Any], entries: Sequence[Entry]
    ) -> None:
        """Add the game's part to record.json. `record["roster"]` is in the order of `entries`."""

    # What the outbox asks. `topics` names the sorts of message that only this game has.
    topics: tuple[str, ...] = ()
    has_private_messages = False
    # The calendar that is offered where notifications cannot work.
    calendar_route = "sessions:calendar"

    @abstractmethod
    def post(
        self, session: Session, event: object, style: PlainText, origin: str, batch: Collection[str]
    ) -> Post | None:
        """The game's own telling of an event, or None if the event's sentence will do.

        `origin` is the site's address. `batch` has the actions of the events that go with this one.
        """

    def post_position(self, session: Session, style: PlainText) -> list[str]:
        """Lines that tell a newcomer where a locked game stands."""
        return []

    def due_soon(self, sessions: QuerySet[Session], until: datetime) -> list[Deadline]:
        """Those of these sessions' deadlines that fall between now and then."""
        return []

    def missing_orders(self, session: Session) -> Collection[int]:
        """The ids of the entries that have no orders for the open round."""
        return ()

    def private_messages(self, session: Session) -> list[tuple[Entry, Callable[..., str]]]:
        """Each entry in play, and what writes its message from a style and a link."""
        return []


_games: dict[str, Game] = {}


def register(game: Game) -> None:
    _games[game.mode] = game


def get(mode: str) -> Game:
    return _games[mode]


def presets() -> dict[str, Preset]:
    return {preset.name: preset for game in _games.values() for preset in game.presets()}


def registered() -> list[Game]:
    return list(_games.values())
