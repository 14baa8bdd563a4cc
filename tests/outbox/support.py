"""Adding a destination as a host would, and running the job by hand."""

from django.test import Client
from django.utils import timezone

from outbox.domain.dispatcher import destinations_with_work, reminders_due
from outbox.domain.sending import work_on
from outbox.models import Destination
from tests.outbox.stand_ins.bot import Bot


def add(owner, stand_in, *topics, **fields):
    """With the default topics, unless some are named."""
    client = Client()
    client.force_login(owner.organizer)
    ticks = {f"topic_{topic}": "on" for topic in topics}
    response = client.post(Destination.list_url(owner), {**stand_in.fields, **ticks, **fields})
    assert response.status_code == 302, response.context["form"].errors
    destination = Destination.objects.latest("pk")
    if isinstance(stand_in, Bot):
        stand_in.secret = destination.signing_secret
    return destination


def change(client, destination, **fields):
    """Send the form that changes it, as it is first shown but for these fields."""
    shown = {f"topic_{topic}": "on" for topic in destination.topics}
    shown["api_username"] = destination.api_username
    return client.post(f"{destination.get_absolute_url()}change/", shown | fields)


def deliver():
    """One turn for each destination that the dispatcher would pick, in this thread."""
    for reminder in reminders_due(timezone.now()):
        reminder.keep()
    return sum(work_on(pk) for pk in destinations_with_work())


def states(destination):
    return list(destination.deliveries.values_list("state", flat=True))


def assert_in_order(texts, *expected):
    """Each of `expected` is in a later text than the one before it."""
    rest = iter(texts)
    for words in expected:
        assert any(words in text for text in rest), f"{words!r} is missing or out of order: {texts}"
