"""What a restore does to a backup's games and sign-ins, whatever it replaces (R14)."""

from collections.abc import Collection
from datetime import datetime

from django.contrib.sessions.models import Session as SignIn
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from accounts.models import Invitation, User
from outbox.models import PUSH, Delivery
from series.models import Series
from sessions_app.domain.autopilot import Halt, hand_back
from sessions_app.domain.change import changing, emit
from sessions_app.domain.interruptions import Restored
from sessions_app.domain.lifecycle import pause_in_change
from sessions_app.models import Notice, Pairing, Session
from sessions_app.models.hosted import new_epoch


def void_ways_in() -> None:
    """Any sign-in, password link, invitation or pairing may have been used or revoked since."""
    now = timezone.now()
    SignIn.objects.all().delete()
    User.objects.update(access_ended_at=now)
    Invitation.objects.filter(accepted_at=None, revoked_at=None).update(revoked_at=now)
    Pairing.objects.all().delete()


def stop_games(went_back_to: datetime, revealed: Collection[int]) -> None:
    """`revealed` has the ids of the sessions whose fleets have been shown since the backup."""
    # Revisions that pages and caches have seen may now come to mean other states.
    for model in (Session, Series):
        model.objects.update(epoch=new_epoch())
    # Notifications that were waiting then have very likely been sent since.
    Delivery.objects.filter(action=PUSH).drop()
    for session in Session.objects.filter(closed_at=None):
        with changing(session, even_closed=True) as fresh, translation.override(session.language):
            fresh.fleets_revealed |= fresh.pk in revealed
            _stop(fresh, went_back_to)


def _stop(session: Session, went_back_to: datetime) -> None:
    session.registration_open = False
    hand_back(session, None, Halt.RESTORE)
    if session.is_locked and not session.is_paused:
        pause_in_change(session, None, _("The site was restored from a backup."))
        # On resuming, Salvo's players get back the time that they had left then.
        session.paused_at = min(went_back_to, timezone.now())
    event = Restored(went_back_to.isoformat(), session.time_zone, session.fleets_revealed)
    emit(session, event)
    # Pages show one notice, so the hosts' own goes on in this one.
    hosts = session.notices_in_force().filter(by__isnull=False).last()
    text = f"{event.sentence()} {hosts.text if hosts else ''}"
    Notice.objects.create(session=session, text=text.strip())
