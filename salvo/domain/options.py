"""A session's options in words, for its announcement."""

from collections.abc import Mapping
from typing import Any

from django.utils.dates import WEEKDAYS
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from common.words import list_words
from salvo.domain.position import options_of
from salvo.rules.options import Resolves
from sessions_app.models import Session


def describe_options(session: Session) -> list[tuple[str, str]]:
    stored = session.options
    due = _duration(stored) if stored["deadline"] == "duration" else _fixed_time(session)
    how = {
        Resolves.MODERATOR: _(
            "The moderator publishes each round, and can take orders by message."
        ),
        Resolves.DEADLINE: _("Each round resolves by itself at its deadline."),
        Resolves.ALL_IN: _(
            "Each round resolves by itself once all orders are in, or at its deadline."
        ),
    }[options_of(session).resolves]
    lines = [(_("Deadlines"), due), (_("Rounds"), how)]
    if house_rules := describe_house_rules(session):
        lines.append((_("House rules"), " ".join(house_rules)))
    return lines


def describe_house_rules(session: Session) -> list[str]:
    """A sentence for each that is on."""
    sentences = {
        "orders_ahead": _("Orders ahead: you may leave orders for up to three later rounds."),
        "substitutes": _("Substitutes: the moderator may give a player’s place to somebody new."),
        "announced_sinkings": _(
            "Announced sinkings: results say where each sunk ship lay, but not whose it was."
        ),
    }
    return [sentences[name] for name in options_of(session).house_rules]


def _duration(stored: Mapping[str, Any]) -> str:
    count = stored["length"]
    return {
        "minutes": ngettext(
            "Orders are due %(count)s minute after each round opens.",
            "Orders are due %(count)s minutes after each round opens.",
            count,
        ),
        "hours": ngettext(
            "Orders are due %(count)s hour after each round opens.",
            "Orders are due %(count)s hours after each round opens.",
            count,
        ),
        "days": ngettext(
            "Orders are due %(count)s day after each round opens.",
            "Orders are due %(count)s days after each round opens.",
            count,
        ),
    }[stored["unit"]] % {"count": count}


def _fixed_time(session: Session) -> str:
    days = [str(WEEKDAYS[day]) for day in sorted(set(session.options["weekdays"]))]
    if len(days) == len(WEEKDAYS):
        words = _("Orders are due every day at %(time)s, %(zone)s time.")
    else:
        words = _("Orders are due every %(days)s at %(time)s, %(zone)s time.")
    zone = session.time_zone.replace("_", " ")
    return words % {"days": list_words(days), "time": session.options["time"], "zone": zone}
