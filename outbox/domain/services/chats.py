"""What the services that people read have in common: their posts, in each one's own markup."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import replace
from datetime import datetime, timedelta
from functools import cached_property
from typing import ClassVar

from django.urls import reverse
from django.utils.translation import gettext as _

from common.markup import PlainText, length, split
from common.times import format_time
from outbox.domain.news import Message, Topic
from outbox.domain.services.base import Service
from outbox.models import Delivery, Owner
from series.domain.dates import what_is_on_in
from series.domain.reading_out import table_to_paste
from series.models import Series
from sessions_app.domain.interruptions import interruptions_of
from sessions_app.domain.successors import PredecessorNamed
from sessions_app.models import Session
from sessions_app.models.games import Post

# Only hosts' words are in these, so an address in one may be a link. A player's name never is.
_BY_HOSTS = ("announcement", "notice", "paused", "resumed", "closed")
# The fields of events' data that hold a time.
_TIMES = ("starts_at", "deadline", "scheduled", "next_start")
_MOST_CALLS_GATHERED = 100
# After a message of radio calls, later calls gather for this long. That keeps to 30 messages a
# minute, which is half of what a forum allows.
_PAUSE_AFTER_CALLS = timedelta(seconds=2)


class Chat(Service):
    markup: ClassVar[PlainText]
    # The most characters in one part of a message. It leaves room for what may be added when the
    # part is sent: the line that calls it late, and a forum's picture.
    limit: ClassVar[int]

    unticked_topics = (Topic.CALLS, Topic.LOG)
    # So that players do not miss a deadline that waits behind a refused message.
    sets_refused_aside = True

    @cached_property
    def style(self) -> PlainText:
        return replace(self.markup, has_links=self.destination.takes_links)

    def write(self, message: Message) -> list[Delivery]:
        post = self._post(message)
        if message.action == "created":
            summary = _("The announcement of %(game)s.") % {"game": message.about}
            message = replace(message, sentence=summary)
        texts = split(post.text, self.limit) if post.text else []
        parts = [
            message.delivery(text, part=number, parts=len(texts))
            for number, text in enumerate(texts, start=1)
        ]
        if post.picture:
            parts[-1].picture, parts[-1].picture_label = post.picture, post.picture_label
        return parts

    def gather(self, first: Delivery) -> list[Delivery]:
        """A radio call takes along the calls behind it that fit."""
        if first.action != "called":
            return [first]
        calls, room = [first], self.limit - length(first.text) - 1
        for each in self.destination.deliveries.ready().public()[1:_MOST_CALLS_GATHERED]:
            room -= length(each.text) + 1
            if each.action != "called" or room < 0:
                break
            calls.append(each)
        return calls

    def pause_after(self, delivery: Delivery) -> timedelta:
        return _PAUSE_AFTER_CALLS if delivery.action == "called" else timedelta()

    def note_of_delay(self, delivery: Delivery) -> str:
        # A reminder has just been worded afresh, and a private message is no part of the story.
        if delivery.is_reminder or delivery.recipient:
            return ""
        later = self.destination.deliveries.public().filter(pk__gt=delivery.pk)
        if not later.filter(state=Delivery.State.SENT).exclude(action="test").exists():
            return ""
        time = self.style.time(delivery.created_at, self.destination.owner.zone)
        return _("This message is late. It is from %(time)s.") % {"time": time} + "\n\n"

    def _post(self, message: Message) -> Post:
        about, origin = message.about, self.destination.origin
        if isinstance(about, Series) and message.action == "table":
            return Post(self._table(about))
        if isinstance(about, Session) and message.action == "created":
            return Post(self._introduction(about, message.queued_with))
        if isinstance(about, Session) and message.event:
            own = about.game.post(about, message.event, self.style, origin, message.queued_with)
            if own is not None:
                return own
        return Post(self._plain(message))

    def _plain(self, message: Message) -> str:
        """The game's name, the event's sentence, and where to go next."""
        style, about = self.style, message.about
        heading = f"{style.strong(style.text(about.title))} · {about.code}"
        if isinstance(about, Session) and about.practice:
            heading += f" · {_('Practice')}"
        times = [datetime.fromisoformat(at) for name in _TIMES if (at := message.data.get(name))]
        escape = style.prose if message.action in _BY_HOSTS else style.text
        lines = self._lines(message.sentence, about, times, escape)
        return style.join([[heading, *lines, *self._sequel(message)]])

    def _sequel(self, message: Message) -> list[str]:
        about, action = message.about, message.action
        if action in ("test", "locked", "announcement"):
            return [self._link(_("Follow the game"), about.get_absolute_url())]
        if isinstance(about, Series):
            return [self._link(_("The whole table"), about.get_absolute_url())]
        results = self._link(_("Results"), reverse("sessions:results", args=[about.code]))
        if fingerprint := message.data.get("closing_fingerprint"):
            words = _("Closing fingerprint: %(fingerprint)s") % {"fingerprint": fingerprint}
            return [words, results]
        if action == Topic.START_REMINDER or (action == "registration" and message.data["is_open"]):
            return self._way_in(about)
        if action == Topic.DEADLINE_REMINDER:
            warning = _("A missed deadline means random shots, which can hit your own ships.")
            return [warning, self._link(_("Send your orders"), about.board_url)]
        return [results] if action == "outcome" else []

    def _table(self, series: Series) -> str:
        times = filter(None, [what_is_on_in(series).next_start])
        heading, *rest = self._lines(table_to_paste(series, ""), series, times, self.style.text)
        link = self._link(_("The whole table"), series.get_absolute_url())
        return self.style.join([[self.style.strong(heading), *rest, link]])

    def _introduction(self, session: Session, queued_with: Collection[str]) -> str:
        """A game that is under way says where it stands, unless the next messages will say so."""
        style = self.style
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
        way_in = self._way_in(session)
        if not session.is_locked or "locked" in queued_with:
            return style.join([heading, self._times(session), way_in, self._terms(session)])
        lock = _("Registration fingerprint: %(fingerprint)s") % {"fingerprint": session.fingerprint}
        is_told_next = "round_published" in queued_with
        position = [] if is_told_next else session.game.post_position(session, style)
        return style.join([heading, way_in, [lock, *position]])

    def _way_in(self, session: Session) -> list[str]:
        path = session.get_absolute_url()
        code = _("Game code: %(code)s") % {"code": self.style.strong(session.code)}
        if session.takes_registrations:
            lines = [_("Registration is open."), self._link(_("Join"), path), code]
        else:
            lines = [self._link(_("Follow the game"), path), code]
        return list(filter(None, lines))

    def _times(self, session: Session) -> list[str]:
        stated = [
            (_("Starts: %(time)s"), session.starts_at),
            (_("Registration closes: %(time)s"), session.registration_deadline),
        ]
        return [words % {"time": self.style.time(at, session.zone)} for words, at in stated if at]

    def _terms(self, session: Session) -> list[str]:
        stated = [(_("Who may play"), session.eligibility), (_("Prize"), session.prize)]
        stated += session.game.describe_options(session)
        terms = [f"{label}: {text}" for label, text in stated if text]
        lines = map(self.style.prose, [*session.details.splitlines(), *terms])
        return [*lines, _("Play is free. You need no account and no app.")]

    def _lines(
        self, text: str, about: Owner, times: Iterable[datetime], escape: Callable[[str], str]
    ) -> list[str]:
        """`text` made safe, with each of `times` in the markup that shows the reader's zone."""
        markup = "\n".join(map(escape, text.splitlines()))
        for time in times:
            written = escape(format_time(time, about.zone))
            markup = markup.replace(written, self.style.time(time, about.zone))
        return markup.split("\n")

    def _link(self, label: str, path: str) -> str:
        return self.style.link(label, self.destination.link(path))
