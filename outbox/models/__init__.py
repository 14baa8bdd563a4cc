from outbox.models.delivery import Delivery
from outbox.models.destination import REASON_LIMIT, Bookmark, Destination, LastFailure, Owner, Topic

__all__ = ["REASON_LIMIT", "Bookmark", "Delivery", "Destination", "LastFailure", "Owner", "Topic"]
