"""Erasing a closed session, with its players' names. Its code is never issued again.

A large session takes seconds to erase, and on SQLite one transaction would delay every game for
that long. So the session is first marked, which hides it for good, and then erased in short
batches. If the server stops half way, the next `erase_marked_sessions` finishes the work.
"""

import time
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from django.db import models, transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from common.errors import Refused
from sessions_app.domain.change import changing, emit, forget_plans
from sessions_app.domain.events import Event
from sessions_app.domain.seats import delete_unused_seats
from sessions_app.models import Entry, Session, Substitution

_BATCH = 250


@dataclass(frozen=True)
class SuccessorDeleted(Event):
    action = "successor_deleted"
    is_public = False

    code: str

    def sentence(self) -> str:
        return _("Game %(code)s, which followed this one, was deleted.") % {"code": self.code}


def mark_for_deletion(session: Session) -> None:
    with transaction.atomic():
        if predecessor := Session.objects.filter(successor=session).first():
            with changing(predecessor, even_closed=True) as predecessor:
                emit(predecessor, SuccessorDeleted(session.code))
        session = Session.objects.select_for_update().get(pk=session.pk)
        if not session.is_closed:
            raise Refused(f"{session} is not closed, so it cannot be deleted.")
        session.marked_for_deletion, session.predecessor = True, None
        session.save()
        Session.objects.filter(predecessor=session).update(predecessor=None)


def erase_marked_sessions() -> None:
    for session in Session.objects.filter(marked_for_deletion=True):
        for rows in _rows_of(session):
            started = time.monotonic()
            while _erase_batch(rows):
                # SQLite keeps no queue for its write lock. Others get it only if they find it free.
                time.sleep(2 * (time.monotonic() - started))
                started = time.monotonic()
        # The triggers look for the mark on the session's row, so that row is the last to go.
        Session.objects.filter(pk=session.pk).delete()


def _rows_of(session: Session) -> Iterator[QuerySet[Any]]:
    """Each table's rows. Those that others point at come late, so no batch cascades far."""
    relations = [
        relation
        for relation in Session._meta.get_fields(include_hidden=True)
        if isinstance(relation, models.ManyToOneRel) and relation.on_delete is models.CASCADE
    ]
    relations.reverse()
    for relation in sorted(relations, key=lambda each: each.related_model is Entry):
        model: Any = relation.related_model
        yield model._base_manager.filter(**{relation.field.name: session}).order_by("-pk")


@transaction.atomic
def _erase_batch(rows: QuerySet[Any]) -> bool:
    """Returns whether there may be more."""
    ids = list(rows.values_list("pk", flat=True)[:_BATCH])
    batch = rows.filter(pk__in=ids)
    has_seats = rows.model in (Entry, Substitution)
    seats = list(batch.values_list("seat", flat=True)) if has_seats else []
    batch.delete()
    delete_unused_seats(seats)
    forget_plans()
    return len(ids) == _BATCH
