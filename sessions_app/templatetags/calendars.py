"""Offering a calendar, so that every kind of phone can subscribe to it."""

from urllib.parse import urlencode

from django import template
from django.template.context import RequestContext
from django.urls import reverse

from common.web.addresses import absolute_url, is_local_only

register = template.Library()


@register.inclusion_tag("parts/subscribe.html", takes_context=True)
def calendar_links(context: RequestContext, route: str, code: str) -> dict[str, str]:
    """A calendar app imports an http address once, and subscribes only to a webcal one.

    Android has nothing that opens webcal. There Google's servers fetch the calendar, which they
    can do only from a public address.
    """
    path = reverse(route, args=[code])
    url = absolute_url(context.request, path)
    webcal = f"webcal://{url.partition('://')[2]}"
    google = f"https://calendar.google.com/calendar/render?{urlencode({'cid': webcal})}"
    return {"file": path, "webcal": webcal, "google": "" if is_local_only(url) else google}
