"""What is wrong with a destination, and what to do about it, in the reader's language."""

from datetime import timedelta
from typing import NamedTuple

from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from outbox.domain.services import SERVICES
from outbox.models import Delivery, Destination, LastFailure
from outbox.rules.results import Cause

# With the waits between attempts, this many have taken half a minute. Fewer are not worth an alarm.
FAILURES_TO_WARN = 6
# A refused message of a game that closed longer ago than this is no longer the admin's business.
RECENT = timedelta(days=7)


class Trouble(NamedTuple):
    destination: Destination
    headline: str
    cause: str
    advice: str


def failing_destinations() -> list[Trouble]:
    """For the admin: those of every series, and of every session that is not long closed."""
    matter = Destination.objects.of_hosts().filter(
        Q(session__closed_at=None) | Q(session__closed_at__gt=timezone.now() - RECENT)
    )
    return troubles_of(matter)


def trouble_with(destination: Destination) -> Trouble | None:
    refused = destination.deliveries.failed().defer("text", "picture").last()
    if destination.stopped_at:
        headline = _("%(destination)s has stopped.")
        cause, advice = explain(destination, destination.kind), _advice(destination)
    elif destination.failures >= FAILURES_TO_WARN or (destination.cause and not refused):
        headline = _("Messages to %(destination)s are held up.")
        cause = explain(destination, destination.kind)
        advice = _("They are kept, and tried again for a day.")
    elif refused:
        headline = _("%(destination)s refused a message.")
        cause, advice = explain(refused, destination.kind), _("Send it again, or skip it.")
    elif destination.deliveries.set_aside().exists():
        headline = _("A post to %(destination)s awaits approval.")
        cause = _("Readers cannot see it until one of the forum’s moderators approves it.")
        advice = _("Ask them to approve it, and to raise the trust level of the key’s user.")
    else:
        return None
    return Trouble(destination, headline % {"destination": destination}, cause, advice)


def explain(failure: LastFailure, kind: str) -> str:
    """The cause in plain words, and then the little of the answer that may be shown."""
    cause = Cause(failure.cause)
    sentences = [str(SERVICES[kind].explanations.get(cause) or _usual_explanation(cause))]
    if failure.reason:
        sentences.append(_("It answered with status %(status)s: “%(reason)s”") % vars(failure))
    elif failure.status:
        sentences.append(_("It answered with status %(status)s.") % vars(failure))
    return " ".join(sentences)


def troubles_of(destinations: QuerySet[Destination]) -> list[Trouble]:
    """Of those that have stopped, keep failing, or have set messages aside for a host."""
    aside = Delivery.objects.set_aside().values("destination")
    failing = Q(failures__gte=FAILURES_TO_WARN) | Q(cause=Cause.UNRECORDED)
    troubled = Q(stopped_at__isnull=False) | failing | Q(pk__in=aside)
    found = destinations.filter(troubled).select_related("session", "series")
    return [trouble for each in found if (trouble := trouble_with(each))]


def state_of(destination: Destination) -> str:
    """What the dashboard says of it. It says nothing of one that is "working"."""
    if destination.stopped_at:
        return "stopped"
    if destination.failures >= FAILURES_TO_WARN or destination.cause == Cause.UNRECORDED:
        return "held_up"
    aside = set(destination.deliveries.set_aside().values_list("state", flat=True))
    if Delivery.State.FAILED in aside:
        return "refused"
    return "unapproved" if aside else "working"


def _usual_explanation(cause: Cause) -> str:
    return {
        Cause.NAME_NOT_FOUND: _("No server with that name could be found."),
        Cause.NO_CONNECTION: _("The server could not be reached, or broke the connection."),
        Cause.CERTIFICATE: _("The server’s certificate is not valid."),
        Cause.TOO_SLOW: _("The server took too long to answer."),
        Cause.SERVICE_ERROR: _("The service has a fault of its own."),
        Cause.RATE_LIMITED: _("The service asked for a pause between messages."),
        Cause.OWN_ERROR: _("This site had an error. The admin will find it in the server’s log."),
        Cause.UNRECORDED: _("This site’s database failed to store the answer to a message."),
        Cause.REFUSED: _("The service turned the message down."),
        Cause.NOT_ALLOWED: _("The address is not a public https address, so it is not allowed."),
        Cause.GONE: _("There is nothing at that address any more, or it is wrong."),
        Cause.WRONG_KEY: _("The receiver does not accept the signature, or does not let us in."),
        Cause.REDIRECTED: _("The address leads on to another, and redirects are not followed."),
        Cause.NOT_THE_SERVICE: _("Whatever is at that address does not take these messages."),
    }[cause]


def _advice(destination: Destination) -> str:
    cause = Cause(destination.cause)
    if destination.refusals and cause is Cause.REFUSED:
        return _("That was the third in a row. Put the cause right, then try again.")
    if cause is Cause.UNRECORDED:
        return _("If the first waiting message has arrived, skip it. Then try again.")
    if not cause.stops_destination:
        return _("It was tried for a day. Try again once the service is back.")
    if cause is Cause.NOT_ALLOWED:
        return _(
            "Give another address. For a forum on this site’s own network, the admin can set "
            "BATTLESHIP_PRIVATE_DESTINATIONS=1."
        )
    usual = _("Give the right address, and what was missed will follow.")
    return str(SERVICES[destination.kind].advice.get(cause, usual))
