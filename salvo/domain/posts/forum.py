"""Everything that a game tells its forum or chat, ready to paste or to deliver."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from django.urls import reverse
from django.utils import translation
from django.utils.translation import gettext as _

from common.markup import PlainText
from common.text import join_sentences
from salvo.domain.options import describe_house_rules
from salvo.domain.position import Position
from salvo.domain.posts.picture import draw_round
from salvo.domain.posts.wording import PostWriter
from salvo.domain.summaries import (
    RoundPublished,
    RoundReport,
    RoundStatus,
    describe_ending,
    report_as_published,
    report_of,
    round_status,
)
from salvo.rules.options import Resolves
from sessions_app.domain.interruptions import why_begun
from sessions_app.models import Session


@dataclass(frozen=True)
class Post:
    label: str  # In the reader's language, whereas the post is in the session's.
    write: Callable[[PlainText], str]


@dataclass(frozen=True)
class Forum:
    """Posts about a locked game, in the session's language. `origin` is the site's address."""

    position: Position
    origin: str

    @classmethod
    def of(cls, session: Session, origin: str) -> "Forum":
        return cls(Position.of(session), origin)

    @property
    def open_round(self) -> RoundStatus | None:
        """The round that takes orders now. None if the game is over, paused or past a deadline."""
        current = round_status(self.position)
        return current if current and current.deadline and not current.passed else None

    @property
    def missing_orders(self) -> int:
        return len(self.position.waiting_for)

    def latest_post(self) -> Post | None:
        """What the forum should hear next: an undo, the last results or the opening."""
        current = round_status(self.position)
        if current and current.undone_because:
            label = _("Round %(round)s undone") % {"round": current.number}
            return Post(label, partial(self.undo, current.number, current.undone_because))
        if published := len(self.position.publications):
            label = report_of(self.position, published).heading
            return Post(label, partial(self.results, self.report_of_round(published)))
        return Post(_("Opening post"), partial(self.opening, current)) if current else None

    def report(self, event: RoundPublished) -> RoundReport:
        """For `results` and `picture`: the round as it was published, even if undone since."""
        with self._language():
            return report_as_published(self.position, event)

    def report_of_round(self, number: int) -> RoundReport:
        """For `results` and `picture`: a round that stands, as it is told now."""
        with self._language():
            return report_of(self.position, number)

    def results(self, report: RoundReport, style: PlainText, picture_url: str | None = None) -> str:
        """Unless `picture_url` is given, the site's own is used. An empty one leaves it out."""
        if picture_url is None:
            picture_url = self.picture_url(report)
        with self._language():
            return self._writer(style).results(report, self.page_url(report), picture_url)

    def picture(self, report: RoundReport) -> bytes:
        """A PNG."""
        with self._language():
            code = self.position.session.code
            return draw_round(report.bulletin, code, corrected=report.attempt > 1)

    def page_url(self, report: RoundReport) -> str:
        return self._url("salvo:round", report.bulletin.number)

    def picture_url(self, report: RoundReport) -> str:
        # Forums keep their own copy of a picture, so a corrected one needs an address that is new.
        query = f"?attempt={report.attempt}" if report.attempt > 1 else ""
        return self._url("salvo:picture", report.bulletin.number) + query

    def opening(self, first: RoundStatus, style: PlainText) -> str:
        """It names those who play round 1, so nobody who left before it."""
        game = self.position.game
        names = self.position.named(game.rounds[0].volleys if game.rounds else game.active)
        with self._language():
            notes = describe_house_rules(self.position.session)
            url = self._url("sessions:announcement")
            if begun := why_begun(self.position.session):
                new = join_sentences(str(begun), _("Everybody’s ships are new."))
                notes.insert(0, style.prose(new))
            return self._writer(style).opening(names, game.ocean.size, notes, first, url)

    def undo(self, number: int, reason: str, style: PlainText) -> str:
        with self._language():
            return self._writer(style).undo(number, reason, self._url("sessions:announcement"))

    def closing(self, fingerprint: str, style: PlainText) -> str:
        """`fingerprint` is the closing fingerprint."""
        with self._language():
            ending, url = describe_ending(self.position), self._url("salvo:replay")
            return self._writer(style).closing(ending, fingerprint, url)

    def reminder(self, current: RoundStatus, style: PlainText, *, with_names: bool = False) -> str:
        """Who has sent no orders is not public, so only a host's own paste may name them."""
        names = [self.position.playing_name(player) for player in self.position.waiting_for]
        waiting = names if with_names else len(names)
        with self._language():
            return self._writer(style).reminder(current, waiting, self._url("sessions:board"))

    def private_message(
        self, entry_id: int, style: PlainText, seat_url: str, name: str = ""
    ) -> str:
        """A player's ships. `seat_url` is their link, if any. `name` replaces the greeting's."""
        player, ocean = self.position.numbers[entry_id], self.position.game.ocean
        current = round_status(self.position) if player in self.position.game.active else None
        name, ships = name or self.position.playing_name(player), ocean.ships_of(player)
        # In a game that resolves by itself, nobody may be reading replies.
        replies = self.position.options.resolves is Resolves.MODERATOR or not seat_url
        with self._language():
            write = self._writer(style).private_message
            return write(name, ships, ocean.size, current, seat_url, takes_replies=replies)

    def _writer(self, style: PlainText) -> PostWriter:
        return PostWriter(self.position.session.title, self.position.session.zone, style)

    def _language(self) -> translation.override:
        return translation.override(self.position.session.language)

    def _url(self, route: str, *args: int) -> str:
        return self.origin.rstrip("/") + reverse(route, args=[self.position.session.code, *args])
