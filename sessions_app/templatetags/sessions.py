"""What the shared pages look up for themselves."""

from base64 import b64encode
from datetime import datetime
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from django import template
from django.apps import apps
from django.contrib.staticfiles import finders
from django.urls import reverse
from django.utils.html import format_html
from django.utils.safestring import SafeString
from django.utils.translation import get_language, override

from common.addresses import absolute_url, is_local_only
from common.text import as_sentence
from common.times import format_time, zone_name
from common.words import list_words
from sessions_app.domain import outcomes, sharing
from sessions_app.domain.handovers import waiting_pairings
from sessions_app.domain.interruptions import why_begun, why_called_off
from sessions_app.domain.links import players_with_new_links, seats_may_need_host
from sessions_app.domain.nights import result_shown_for
from sessions_app.domain.record import closing_fingerprint_of
from sessions_app.domain.settings import deadline_warnings
from sessions_app.domain.tryouts import next_real_game
from sessions_app.live import feed
from sessions_app.models import Session, games

register = template.Library()


@register.simple_tag(takes_context=True)
def slot(context: template.Context, name: str, **values: Any) -> str:
    """A place that higher apps may fill, each with its template `APP/slots/NAME.html`."""
    assert context.template
    engine = context.template.engine
    with context.push(values):
        drawn = [engine.get_template(each).render(context) for each in _fillings(engine, name)]
    return SafeString("".join(drawn).strip())


register.simple_tag(games.registered, name="all_games")
register.simple_tag(next_real_game)


@cache
def _fillings(engine: template.Engine, slot: str) -> list[str]:
    names = (f"{app.label}/slots/{slot}.html" for app in apps.get_app_configs())
    return [name for name in names if any(Path(folder, name).is_file() for folder in engine.dirs)]


@register.simple_tag
@cache
def icon() -> str:
    """The site's icon as a data address. It is smaller than a request for it would be."""
    drawing = Path(str(finders.find("img/icon.svg"))).read_bytes()
    return f"data:image/svg+xml;base64,{b64encode(drawing).decode()}"


@register.simple_tag
def when(moment: datetime, session: Session) -> str:
    """A moment in the session's zone, which site.js then puts in the reader's."""
    text = format_time(moment, session.zone)
    return format_html('<time datetime="{}">{}</time>', moment.isoformat(), text)


@register.inclusion_tag("sessions/parts/live.html")
def live(
    session: Session, follow: str = "", reload: str = "", rematches: bool = False
) -> dict[str, Any]:
    """The feed's banners, kept up to date by live.js.

    `follow` is this page's address, if the page should move on to a restart or playoff, and with
    `rematches` to a rematch too. `reload` is its address, if it should load again when the
    announcement or the stage changes.
    """
    current = feed.feed_for(session.code, session.epoch, session.revision)
    return {
        "session": session,
        "language": get_language(),
        "feed": current.html,
        "edition": feed.edition_of(session),
        "follow": follow,
        "reload": reload,
        "rematches": rematches,
    }


@register.filter
def due_time(session: Session) -> str:
    """What stands in place of the countdown without JavaScript."""
    assert session.due_at is not None
    if not session.on_autopilot:
        return format_time(session.due_at, session.zone)
    local = session.due_at.astimezone(session.zone)
    return f"{local:%H:%M:%S} {zone_name(local)}"


@register.inclusion_tag("sessions/parts/alerts.html")
def dashboard_alerts(session: Session) -> dict[str, Any]:
    """What a host must attend to in either game. Put it in each update of the dashboard too."""
    expiries: list[datetime] = []
    new_links: list[str] = []
    if seats_may_need_host(session):
        expiries = list(waiting_pairings(session).values_list("expires_at", flat=True))
        new_links = players_with_new_links(session)
    deadline = session.registration_deadline if session.takes_registrations else None
    return {
        "session": session,
        "new_links": len(new_links),
        "new_link_names": list_words(new_links),
        "pairings": len(expiries),
        "stale_at": min(filter(None, [*expiries, deadline]), default=None),
        "successor": session.next_session(),
    }


@register.inclusion_tag("sessions/parts/preview.html", takes_context=True)
def link_preview(context: template.RequestContext, session: Session) -> dict[str, Any]:
    request = context.request
    is_results = request.resolver_match and request.resolver_match.url_name == "results"
    champion = result_shown_for(session).champion if is_results and session.is_locked else None
    return {
        "session": session,
        "words": sharing.preview_words(session, champion.name if champion else ""),
        "url": absolute_url(request, request.path),
        "picture": absolute_url(request, f"{session.get_absolute_url()}preview.png"),
        "width": sharing.WIDTH,
        "height": sharing.HEIGHT,
    }


@register.filter
def spelled(text: object, session: Session) -> str:
    with override(session.language):
        return session.game.spell(str(text))


register.filter("closing_fingerprint", closing_fingerprint_of)
register.filter(deadline_warnings)
register.filter(outcomes.status_label)


@register.simple_tag(takes_context=True)
def absolute(context: template.Context, path: str) -> str:
    return absolute_url(context["request"], path)


@register.inclusion_tag("parts/subscribe.html", takes_context=True)
def calendar_links(context: template.RequestContext, route: str, code: str) -> dict[str, str]:
    """A calendar app imports an http address once, and subscribes only to a webcal one.

    Android has nothing that opens webcal. There Google's servers fetch the calendar, which they
    can do only from a public address.
    """
    path = reverse(route, args=[code])
    url = absolute_url(context.request, path)
    webcal = f"webcal://{url.partition('://')[2]}"
    google = f"https://calendar.google.com/calendar/render?{urlencode({'cid': webcal})}"
    return {"file": path, "webcal": webcal, "google": "" if is_local_only(url) else google}


register.filter(as_sentence)


@register.inclusion_tag("sessions/parts/interruption.html")
def begun_notice(session: Session) -> dict[str, Any]:
    """Says that the session before this one was restarted or cancelled, and why."""
    return {"told": why_begun(session), "style": "small"}


@register.inclusion_tag("sessions/parts/interruption.html")
def called_off_notice(session: Session) -> dict[str, Any]:
    """Says that this session was restarted or cancelled, and why."""
    return {"told": why_called_off(session), "style": "warning"}
