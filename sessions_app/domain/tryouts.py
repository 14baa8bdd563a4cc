"""Play now: a visitor's private game against the computer, which has no host (R25)."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from functools import partial
from http import HTTPStatus

from django.db import transaction
from django.db.models import OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce
from django.utils import timezone
from django.utils.translation import gettext as _

from common.errors import Refused
from sessions_app.domain import due, lifecycle, lookups, roster
from sessions_app.domain.change import changing
from sessions_app.domain.creation import computer_names, create_session
from sessions_app.domain.due import Appointment, Urgency
from sessions_app.domain.outcomes import out_of_play
from sessions_app.domain.seats import new_seats
from sessions_app.models import Community, Entry, Hold, LogEntry, Session, Stage, games
from sessions_app.models.listing import SessionQuerySet, Status

LIMIT = 200
_IDLE_AFTER = timedelta(minutes=15)
_KEPT_FOR = timedelta(days=1)
_UNCLOSED_WITH_AN_OUTCOME = """
    sessions_app_session session WHERE organizer_id IS NULL AND closed_at IS NULL
    AND EXISTS (SELECT 1 FROM sessions_app_outcome WHERE session_id = session.id)
"""


def resumable(device: str, mode: str) -> Session | None:
    """The device's try-out of this game, if its player is still in it."""
    session = Session.objects.tryouts().filter(visitor=device, mode=mode, closed_at=None).first()
    if session is None or session.outcome():
        return None
    out = {*session.game.eliminated(session), *out_of_play(session)}
    entries = lookups.entries_on_device(session, device)
    return session if any(entry.pk not in out for entry in entries) else None


def start(device: str, mode: str, language: str) -> Session:
    """It is locked and running, and replaces the one that the device had."""
    tryout = games.get(mode).tryout
    with transaction.atomic():
        _lock_the_room()
        discard(Session.objects.tryouts().filter(visitor=device))
        _make_room()
        session = create_session(
            None,
            mode=mode,
            title=_("Try-out"),
            visitor=device,
            practice=True,
            listed=False,
            language=language,
            options=tryout.options,
        )
        names = [_("Captain"), *computer_names(tryout.computers)]
        own, *others = seats = new_seats(session, len(names))
        Hold.objects.create(seat=own, device=device)
        entries = [
            Entry(name=name, seat=seat, computer=seat in others)
            for name, seat in zip(names, seats, strict=True)
        ]
        roster.enter(session, entries)
        roster.lock(session, None)
    return session


def discard(tryouts: QuerySet[Session]) -> None:
    """They are gone from every page at once, and `erase_marked_sessions` does the rest."""
    with transaction.atomic():
        chosen = Session.objects.tryouts().filter(pk__in=list(tryouts.values_list("pk", flat=True)))
        # The triggers let only a session that is closed already be marked.
        chosen.filter(closed_at=None).update(
            closed_at=timezone.now(), ending=Session.Ending.CANCELLED, due_step="", due_at=None
        )
        chosen.update(marked_for_deletion=True)


def discard_old() -> None:
    """Those whose last move was a day ago."""
    tryouts = Session.objects.tryouts()
    if tryouts.exists() and (old := _with_last_move(tryouts).filter(_left_for(_KEPT_FOR))).exists():
        discard(old)


def next_real_game() -> Session | None:
    """Of the listed games that can be joined, the one that starts first."""
    offered = Session.objects.on_offer().filter(locked_at=None)
    in_order = offered.order_by(Coalesce("starts_at", "created_at"))
    return next((session for session in in_order if session.status == Status.OPEN), None)


def _lock_the_room() -> None:
    """The community's row puts all starts in order, so that the limit holds."""
    rows = Community.objects.select_for_update()
    if not rows.get_or_create(pk=Community.load().pk or 1)[0].tryouts:
        raise Refused(_("Try-outs are switched off on this site."))


def _make_room() -> None:
    if Session.objects.tryouts().count() < LIMIT:
        return
    over = Q(stage_now__in=[Stage.FINISHED, Stage.CLOSED])
    spare = _with_last_move(Session.objects.tryouts()).filter(over | _left_for(_IDLE_AFTER))
    if not (oldest := spare.order_by("last_move")[:1]):
        sentence = _("All %(count)s try-outs are in play just now. Try again in a few minutes.")
        raise Refused(sentence % {"count": LIMIT}, status=HTTPStatus.TOO_MANY_REQUESTS)
    discard(oldest)


def _with_last_move(tryouts: SessionQuerySet) -> SessionQuerySet:
    log = LogEntry.objects.filter(session=OuterRef("pk")).order_by("-pk")
    return tryouts.with_status().annotate(last_move=Subquery(log.values("created_at")[:1]))


def _left_for(time: timedelta) -> Q:
    """A move that lies so far ahead was dated by a wrong clock, and must not hold its room."""
    now = timezone.now()
    return Q(last_move__lte=now - time) | Q(last_move__gte=now + time)


@due.diary(Urgency.ORDINARY, only_if=_UNCLOSED_WITH_AN_OUTCOME)
def _endings(sessions: QuerySet[Session], until: datetime) -> Iterator[Appointment]:
    """Closing a finished one reveals its fleets."""
    finished = sessions.filter(organizer=None, closed_at=None, outcomes__isnull=False)
    for session in finished.order_by():
        keep = partial(_close, session)
        yield Appointment(timezone.now(), f"Game {session.code}", keep, gives_way=True)


def _close(seen: Session) -> str:
    with changing(seen, even_closed=True) as session:
        if session.outcome() and not session.is_closed:
            lifecycle.finish_in_change(session, None)
    return ""
