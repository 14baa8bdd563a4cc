from typing import Any

from django import template

from outbox.domain.trouble import in_trouble, trouble_with
from outbox.models import Destination, Owner

register = template.Library()


@register.inclusion_tag("outbox/parts/alerts.html")
def destination_alerts(owner: Owner) -> dict[str, Any]:
    """Warns the hosts of a session or series of each destination that needs them."""
    troubles = map(trouble_with, in_trouble(Destination.objects.hearing(owner)))
    return {"troubles": [trouble for trouble in troubles if trouble]}
