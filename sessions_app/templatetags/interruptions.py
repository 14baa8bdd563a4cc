from typing import Any

from django import template

from common.text import as_sentence
from sessions_app.domain.interruptions import why_begun, why_called_off
from sessions_app.models import Session

register = template.Library()
register.filter(as_sentence)


@register.inclusion_tag("sessions/parts/interruption.html")
def begun_notice(session: Session) -> dict[str, Any]:
    """Says that the session before this one was restarted or cancelled, and why."""
    return {"told": why_begun(session), "style": "small"}


@register.inclusion_tag("sessions/parts/interruption.html")
def called_off_notice(session: Session) -> dict[str, Any]:
    """Says that this session was restarted or cancelled, and why."""
    return {"told": why_called_off(session), "style": "warning"}
