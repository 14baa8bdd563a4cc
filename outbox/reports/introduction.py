"""The first message that a chat or forum gets of a game: its announcement, as it stands now."""

from collections.abc import Collection

from django.utils.translation import gettext as _

from outbox.models import Destination
from salvo.reports.forum import Forum
from salvo.reports.markup import PlainText
from salvo.reports.posts import describe_round
from sessions_app.engines import engine_for
from sessions_app.events.lifecycle import PredecessorNamed
from sessions_app.models import Session
from sessions_app.queries.interruptions import interruptions_of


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
