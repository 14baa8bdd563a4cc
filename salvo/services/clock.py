"""The clock of games that resolve by themselves (S10)."""

import logging

from django.db import DatabaseError
from django.db.models import Q
from django.utils import timezone

from salvo.queries.timetable import set_by_a_wrong_clock
from salvo.rules.options import Resolves
from salvo.services.deadlines import run_clock
from sessions_app.models import Session

logger = logging.getLogger(__name__)


def tick() -> list[str]:
    """Act on every deadline that is due or that a wrong clock set, and return a sentence for each.

    Any number of processes may call it at once. With nothing due it makes one read.
    """
    due = Session.objects.filter(
        Q(rounds__deadline__lte=timezone.now()) | set_by_a_wrong_clock(),
        rounds__is_open=True,
        paused_at=None,
        closed_at=None,
        options__resolves__in=[Resolves.DEADLINE.value, Resolves.ALL_IN.value],
    )
    sentences = []
    for session in list(due.order_by("pk")):
        try:
            if done := run_clock(session):
                sentences.append(f"Game {session.code}: {done}.")
        except DatabaseError:
            raise
        except Exception:
            # One broken game must not stop the clock of all the others.
            logger.exception("The clock failed for game %s.", session.code)
    return sentences
