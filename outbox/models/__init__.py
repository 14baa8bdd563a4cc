from outbox.models.delivery import Delivery, DeliveryQuerySet
from outbox.models.destination import REASON_LIMIT, Bookmark, Destination, LastFailure, Owner, Topic

__all__ = [
    "REASON_LIMIT",
    "Bookmark",
    "Delivery",
    "DeliveryQuerySet",
    "Destination",
    "LastFailure",
    "Owner",
    "Topic",
]
