"""`changing` locks a session for a change, and `emit` logs the change and wakes open pages."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from copy import deepcopy

from django.db import connection, transaction
from django.utils.translation import gettext as _

from accounts.models import User
from common.errors import Refused
from common.rows import read_rows
from sessions_app.domain.events import Event, add_to_log
from sessions_app.live.revision import raise_revision, revision_raised
from sessions_app.models import Session


@contextmanager
def changing(
    session: Session, *, even_closed: bool = False, few_rows: bool = False
) -> Iterator[Session]:
    """Lock the session's row and yield a fresh copy, which is saved at the end.

    A change that writes `few_rows`, whatever the roster, is spared `forget_plans`.
    """
    with transaction.atomic():
        fresh = _read_with_lock(session.pk)
        if fresh is None:
            raise Refused(_("This session has been deleted."))
        if not even_closed:
            require_unclosed(fresh)
            require_unrevealed(fresh)
        before = _columns_of(fresh)
        fresh.counters_after_change = (fresh.revision + 1, fresh.dashboard_revision + 1)
        yield fresh
        fresh.counters_after_change = None
        if fresh.revision != before["revision"]:
            if not fresh.is_locked:
                fresh.crowd = fresh.entries.count()
            transaction.on_commit(
                lambda: revision_raised.send(Session, code=fresh.code, revision=fresh.revision),
                robust=True,
            )
        after = _columns_of(fresh)
        fresh.save(update_fields=[name for name in after if after[name] != before[name]])
        if not few_rows:
            forget_plans()


def emit(
    session: Session,
    event: Event,
    by: User | None = None,
    *,
    entries: Iterable[int] = (),
    everyone: bool = False,
    private_note: str = "",
) -> None:
    """Add the event to the log, and wake the pages that must hear of it. Call it in `changing`.

    `entries` are the ids of the players whose own boards have changed, and `everyone` says that
    all have. Either wakes the phones, whatever the kind of event. However many events one change
    emits, each counter rises by one.
    """
    assert session.counters_after_change, "An event must be emitted inside `changing`."
    add_to_log(session, event, by, private_note=private_note)
    wake_dashboards(session)
    entries = list(entries)
    if event.wakes_phones or entries or everyone:
        raise_revision(session, entries, everyone=everyone)


def wake_dashboards(session: Session) -> None:
    """By itself, this is for a change so private that it is kept out of the log, as an aim is."""
    assert session.counters_after_change
    session.dashboard_revision = session.counters_after_change[1]


def forget_plans() -> None:
    """Call it last in a transaction that may have added or deleted thousands of rows.

    On PostgreSQL, the commit checks each row's foreign keys with plans that the connection keeps
    until the statistics change. One made while a table was small reads all of it for every row.
    """
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("DISCARD PLANS")


def _read_with_lock(pk: int) -> Session | None:
    """In SQL, since the ORM takes longer to build this query than the database takes to run it."""
    # SQLite has no row locks. There the transaction already holds the lock on the whole database.
    # On PostgreSQL, NO KEY lets the outbox's worker add a row that refers to the session while a
    # change waits for that worker. A plain FOR UPDATE would deadlock there.
    lock = " FOR NO KEY UPDATE" if connection.features.has_select_for_update else ""
    rows = read_rows(Session, f"SELECT * FROM sessions_app_session WHERE id = %s{lock}", [pk])
    return next(iter(rows), None)


def _columns_of(session: Session) -> dict[str, object]:
    columns = {
        field.attname: getattr(session, field.attname) for field in Session._meta.concrete_fields
    }
    # A copy, or a service that changed the options in place would seem to have changed nothing.
    return {**columns, "options": deepcopy(session.options)}


def require_unclosed(session: Session) -> None:
    if session.is_closed:
        raise Refused(_("This session is closed, so nothing in it can change."))


def require_unrevealed(session: Session) -> None:
    if session.fleets_revealed:
        sentence = _(
            "The fleets of game %(code)s were revealed before the site was restored from a backup. "
            "It can only be restarted or cancelled."
        )
        raise Refused(sentence % {"code": session.code})


def require_locked(session: Session) -> None:
    if not session.is_locked:
        raise Refused(_("Lock the roster first."))


def require_unlocked(session: Session) -> None:
    if session.is_locked:
        raise Refused(_("The roster is locked, so it cannot change."))


def require_move(session: Session, seen: str) -> None:
    """Refuse a form that was filled in before the latest move. One that names none is let by."""
    if seen and seen != session.game.move(session):
        raise Refused(
            _("The game has moved on since this page was loaded. Look again, then repeat.")
        )


def require_hidden_fields(*values: str) -> None:
    """Without them, a request that is sent again could not be told from one for the next move."""
    if not all(values):
        raise Refused(
            _(
                "That request lacks the hidden fields of its form, so nothing was changed. Load "
                "the form, and send it again."
            )
        )
