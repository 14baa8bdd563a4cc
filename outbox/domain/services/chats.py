"""Messages for people, in Discord's or Discourse's markup."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import replace
from datetime import datetime
from functools import cached_property

from django.urls import reverse
from django.utils.translation import gettext as _

from calls.domain.commentary import in_words
from calls.domain.history import Called
from common.splitting import split
from common.times import format_time
from outbox.domain import messages
from outbox.domain.messages import Message, Writer
from outbox.domain.news import News, NewTable
from outbox.domain.reminders import Reminder
from outbox.models import Delivery, Destination, Owner
from salvo.domain.posts.forum import Forum
from salvo.domain.posts.markup import STYLES, PlainText
from salvo.domain.posts.wording import describe_round
from salvo.domain.rounds import RoundUndone
from salvo.domain.summaries import RoundPublished, RoundStatus
from salvo.domain.timetable import RoundOpened
from series.domain.dates import what_is_on_in
from series.domain.reading_out import table_to_paste
from series.models import Series
from sessions_app.domain.events import event_of
from sessions_app.domain.interruptions import interruptions_of
from sessions_app.domain.record import closing_fingerprint_of
from sessions_app.domain.successors import PredecessorNamed
from sessions_app.engines import engine_for
from sessions_app.models import Session

# The most characters in one part of a message. Discord takes 2,000 and Discourse 32,000. The rest
# is room for what may be added when it is sent: the line that calls it late, and a forum's picture.
LIMITS = {"discord": 1880, "discourse": 31000}
# Only hosts' words are in these, so an address in one may be a link. A player's name never is.
_BY_HOSTS = ("announcement", "notice", "paused", "resumed", "closed")
# The fields of events' data that hold a time.
_TIMES = ("starts_at", "deadline", "scheduled", "next_start")


class ChatWriter(Writer):
    @cached_property
    def style(self) -> PlainText:
        return replace(STYLES[self.destination.kind], has_links=self.destination.takes_links)

    def news(self, news: News, batch: Sequence[News]) -> list[Delivery]:
        message, event, about = messages.of_news(news), event_of(news.row), news.about
        if isinstance(about, Series):
            return self._parts(message, self._plain(message, [self._link_to_table(about)]))
        with_it = {each.action for each in batch if each.about == about}
        if news.action == "created":
            text = introduce(about, self.destination, self.style, queued_with=with_it)
            summary = _("The announcement of %(game)s.") % {"game": about}
            return self._parts(replace(message, sentence=summary), text)
        if isinstance(event, Called):
            line = self.style.text(f"{message.sentence} {in_words(event)}")
            return [message.delivery(f"{self.style.strong(about.code)} {line}")]
        if isinstance(event, RoundPublished):
            return self._round(message, self._forum(about), event)
        if isinstance(event, RoundUndone):
            text = self._forum(about).undo(event.round, event.reason, self.style)
            return self._parts(message, text)
        if isinstance(event, RoundOpened) and event.round == 1:
            first = RoundStatus(1, event.shots, datetime.fromisoformat(event.deadline), False)
            return self._parts(message, self._forum(about).opening(first, self.style))
        if isinstance(event, RoundOpened) and "round_published" in with_it:
            return []  # The results of the round before have announced it.
        return self._parts(message, self._plain(message, self._sequel(message, about)))

    def reminder(self, reminder: Reminder) -> Delivery:
        message, session = messages.of_reminder(reminder), reminder.session
        if reminder.round:
            link = self.destination.link(session.board_url)
            sequel = [
                _("A missed deadline means random shots, which can hit your own ships."),
                self.style.link(_("Send your orders"), link),
            ]
        else:
            sequel = way_in(session, self.destination, self.style)
        return message.delivery(self._plain(message, sequel).strip())

    def table(self, new: NewTable) -> list[Delivery]:
        times = filter(None, [what_is_on_in(new.series).next_start])
        heading, *rest = self._lines(table_to_paste(new.series, ""), new.series, times)
        lines = [self.style.strong(heading), *rest, self._link_to_table(new.series)]
        return self._parts(messages.of_table(new), self.style.line_break.join(lines).rstrip())

    def test(self) -> list[Delivery]:
        owner = self.destination.owner
        link = self.style.link(
            _("Follow the game"), self.destination.link(owner.get_absolute_url())
        )
        message = messages.of_test(owner)
        return self._parts(message, self._plain(message, [link]))

    def marked_as_late(self, text: str, written_at: datetime) -> str:
        time = self.style.time(written_at, self.destination.owner.zone)
        note = _("This message is late. It is from %(time)s.") % {"time": time}
        return f"{note}\n\n{text}"

    def _round(self, message: Message, forum: Forum, event: RoundPublished) -> list[Delivery]:
        report = forum.report(event)
        parts = self._parts(message, forum.results(report, self.style, picture_url=""))
        parts[-1].picture = forum.picture(report)
        parts[-1].picture_label = _("Chart of round %(round)s") % {"round": event.round}
        return parts

    def _sequel(self, message: Message, session: Session) -> list[str]:
        """The lines that follow an event's sentence."""

        def link(label: str, route: str) -> str:
            return self.style.link(
                label, self.destination.link(reverse(route, args=[session.code]))
            )

        if message.action == "closed" and (fingerprint := closing_fingerprint_of(session)):
            words = _("Closing fingerprint: %(fingerprint)s") % {"fingerprint": fingerprint}
            return [words, link(_("Results"), "sessions:results")]
        if message.action == "outcome":
            return [link(_("Results"), "sessions:results")]
        if message.action == "registration" and message.data["is_open"]:
            return way_in(session, self.destination, self.style)
        if message.action in ("locked", "announcement"):
            return [link(_("Follow the game"), "sessions:announcement")]
        return []

    def _plain(self, message: Message, sequel: Sequence[str]) -> str:
        """The game's name, the event's sentence, and then `sequel`, which is in markup."""
        style, about = self.style, message.about
        heading = f"{style.strong(style.text(about.title))} · {about.code}"
        if isinstance(about, Session) and about.practice:
            heading += f" · {_('Practice')}"
        times = [datetime.fromisoformat(at) for name in _TIMES if (at := message.data.get(name))]
        escape = style.prose if message.action in _BY_HOSTS else style.text
        return style.join(
            [[heading, *self._lines(message.sentence, about, times, escape), *sequel]]
        )

    def _lines(
        self,
        text: str,
        about: Owner,
        times: Iterable[datetime],
        escape: Callable[[str], str] | None = None,
    ) -> list[str]:
        """`text` made safe, with each of `times` in the markup that shows the reader's zone."""
        escape = escape or self.style.text
        markup = "\n".join(map(escape, text.splitlines()))
        for time in times:
            written = escape(format_time(time, about.zone))
            markup = markup.replace(written, self.style.time(time, about.zone))
        return markup.split("\n")

    def _link_to_table(self, series: Series) -> str:
        return self.style.link(
            _("The whole table"), self.destination.link(series.get_absolute_url())
        )

    def _forum(self, session: Session) -> Forum:
        return Forum.of(session, self.destination.origin)

    def _parts(self, message: Message, text: str) -> list[Delivery]:
        texts = split(text, LIMITS[self.destination.kind])
        return [
            message.delivery(each, part=number, parts=len(texts))
            for number, each in enumerate(texts, start=1)
        ]


def introduce(
    session: Session, destination: Destination, style: PlainText, *, queued_with: Collection[str]
) -> str:
    """A game that is under way says where it stands, unless the next messages will tell that.

    `queued_with` holds the actions of the game's events that are being queued now.
    """
    hosted = {"game": session.game.label, "organizer": style.text(str(session.organizer))}
    heading = [
        style.strong(style.text(session.title)),
        _("%(game)s, hosted by %(organizer)s") % hosted,
    ]
    if session.practice:
        heading.append(_("This is a practice session."))
    if session.predecessor:
        heading.append(PredecessorNamed(session.origin, session.predecessor.code).sentence())
    heading += [style.prose(str(each)) for each in interruptions_of(session)]
    is_under_way = session.is_locked and "locked" not in queued_with
    return style.join(
        [
            heading,
            [] if is_under_way else _times(session, style),
            way_in(session, destination, style),
            _position(session, style, queued_with) if is_under_way else _terms(session, style),
        ]
    )


def way_in(session: Session, destination: Destination, style: PlainText) -> list[str]:
    url = destination.link(session.get_absolute_url())
    code = _("Game code: %(code)s") % {"code": style.strong(session.code)}
    if session.takes_registrations:
        lines = [_("Registration is open."), style.link(_("Join"), url), code]
    else:
        lines = [style.link(_("Follow the game"), url), code]
    return list(filter(None, lines))


def _times(session: Session, style: PlainText) -> list[str]:
    stated = [
        (_("Starts: %(time)s"), session.starts_at),
        (_("Registration closes: %(time)s"), session.registration_deadline),
    ]
    return [words % {"time": style.time(at, session.zone)} for words, at in stated if at]


def _terms(session: Session, style: PlainText) -> list[str]:
    stated = [(_("Who may play"), session.eligibility), (_("Prize"), session.prize)]
    terms = [*stated, *engine_for(session.mode).describe_options(session)]
    lines = [*session.details.splitlines(), *(f"{label}: {text}" for label, text in terms if text)]
    return [*map(style.prose, lines), _("Play is free. You need no account and no app.")]


def _position(session: Session, style: PlainText, queued_with: Collection[str]) -> list[str]:
    lines = [_("Registration fingerprint: %(fingerprint)s") % {"fingerprint": session.fingerprint}]
    if session.mode != "salvo" or "round_published" in queued_with:
        return lines
    if current := Forum.of(session, "").open_round:
        lines.append(style.strong(describe_round(current, style, session.zone)))
    return lines
