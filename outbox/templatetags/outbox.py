from typing import Any

from django import template

from outbox.domain.notifications import occasions
from outbox.domain.trouble import troubles_of
from outbox.models import Destination, Owner, Subscription
from sessions_app.domain.devices import device_of

register = template.Library()


@register.inclusion_tag("outbox/parts/alerts.html")
def destination_alerts(owner: Owner) -> dict[str, Any]:
    """Warns the hosts of a session or series of each destination that needs them."""
    return {"troubles": troubles_of(Destination.objects.hearing(owner))}


@register.simple_tag(takes_context=True)
def subscribed_language(context: template.RequestContext) -> str:
    """The language of this device's notifications. Empty if they are off."""
    mine = Subscription.objects.filter(device=device_of(context.request))
    return next(iter(mine.values_list("language", flat=True)), "")


register.filter("may_notify", occasions.may_come)
