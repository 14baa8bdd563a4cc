from typing import Any

from django import template

from outbox.domain.notifications import occasions
from outbox.domain.trouble import in_trouble, trouble_with
from outbox.models import Destination, Owner, Subscription
from sessions_app.domain.devices import device_of
from sessions_app.models import Session

register = template.Library()


@register.inclusion_tag("outbox/parts/alerts.html")
def destination_alerts(owner: Owner) -> dict[str, Any]:
    """Warns the hosts of a session or series of each destination that needs them."""
    troubles = map(trouble_with, in_trouble(Destination.objects.hearing(owner)))
    return {"troubles": [trouble for trouble in troubles if trouble]}


@register.simple_tag(takes_context=True)
def subscribed_language(context: template.RequestContext) -> str:
    """The language of this device's notifications. Empty if they are off."""
    mine = Subscription.objects.filter(device=device_of(context.request))
    return next(iter(mine.values_list("language", flat=True)), "")


@register.filter
def may_notify(session: Session) -> bool:
    return occasions.may_come(session)
