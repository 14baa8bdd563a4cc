"""Posting an event to a bot, signed as the Standard Webhooks specification says."""

from django.utils import timezone
from standardwebhooks.webhooks import Webhook

from outbox.models import Delivery, Destination
from outbox.remote import answers, connection
from outbox.rules.results import Result, Sent


def send(destination: Destination, delivery: Delivery) -> Result:
    # Each attempt is signed afresh, since receivers turn down a signature that is minutes old.
    now = timezone.now()
    signature = Webhook(destination.signing_secret).sign(delivery.event_id, now, delivery.text)
    headers = {
        "Content-Type": "application/json",
        "webhook-id": delivery.event_id,
        "webhook-timestamp": str(int(now.timestamp())),
        "webhook-signature": signature,
    }
    answer = connection.post(destination.url, headers, content=delivery.text.encode())
    # Nothing of a bot's answer is kept but its status: the address could be any program's.
    return Sent() if answer.is_success else answers.failure(answer, destination)
