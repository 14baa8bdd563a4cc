"""What the roster and the lobby look up for themselves."""

from django import template

from common.web.addresses import absolute_url
from sessions_app.models import Entry, Session, Substitution
from sessions_app.queries import seats, statuses
from sessions_app.queries.deadline_warnings import deadline_warnings

register = template.Library()
register.filter(deadline_warnings)
register.filter(statuses.status_label)


@register.simple_tag(takes_context=True)
def absolute(context: template.Context, path: str) -> str:
    return absolute_url(context["request"], path)


@register.simple_tag
def substitutes_in(session: Session) -> dict[int, Substitution]:
    return seats.substitutes_in(session)


@register.filter
def name_for(substitutes: dict[int, Substitution], entry: Entry) -> str:
    """The name of the substitute who plays this entry, if one does."""
    return substitutes[entry.pk].name if entry.pk in substitutes else ""
