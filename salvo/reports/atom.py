"""A game's latest rounds as an Atom feed."""

from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import translation
from django.utils.feedgenerator import Atom1Feed
from django.utils.html import escape
from django.utils.translation import gettext as _

from salvo.queries.summaries import report_of
from salvo.reports.calendar import lasting_id
from salvo.reports.forum import Forum
from salvo.reports.markup import STYLES
from salvo.reports.posts import describe_round
from sessions_app.models import Session

_ROUNDS_IN_FEED = 20


def rounds_feed(session: Session, origin: str) -> Atom1Feed:
    """`origin` is the site's address, with no slash at its end."""
    feed = Atom1Feed(
        title=session.title,
        link=origin + session.get_absolute_url(),
        description=None,
        language=session.language,
        feed_url=origin + reverse("salvo:atom", args=[session.code]),
        feed_guid=f"urn:uuid:{lasting_id(session, 'rounds')}",
        author_name=str(session.organizer),
    )
    if session.is_locked:
        with translation.override(session.language):
            _add_rounds(feed, Forum.of(session, origin))
    return feed


def _add_rounds(feed: Atom1Feed, forum: Forum) -> None:
    session = forum.position.session
    for publication in reversed(forum.position.history[-_ROUNDS_IN_FEED:]):
        number = publication.round.number
        if publication.stands:
            report = report_of(forum.position, number)
            title, link, moment = report.heading, forum.page_url(report), publication.created_at
            sequel = report.ending
            if report.next_round:
                sequel = describe_round(report.next_round, STYLES["text"], session.zone)
            context = {"report": report, "picture_url": forum.picture_url(report), "sequel": sequel}
            html: str = render_to_string("salvo/parts/feed_entry.html", context)
        else:
            title = _("Round %(round)s was undone") % {"round": number}
            link = forum.origin + reverse("sessions:log", args=[session.code])
            html, moment = escape(publication.retraction.reason), publication.retraction.created_at
        entry = lasting_id(session, f"round {number}.{publication.attempt} {publication.stands}")
        feed.add_item(
            title, link, html, unique_id=f"urn:uuid:{entry}", pubdate=moment, updateddate=moment
        )
