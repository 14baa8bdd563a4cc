"""Keeping revoked, in a restored backup, what the data that it replaces had revoked (R14).

The backup is the default database here, and the replaced data is a second one. The two may have
given one id to different rows, so rows match only if they were also made at the same moment.

The replaced data may itself come from an earlier backup. So a row that it lacks counts as removed
only if its log shows that it once had that row.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from typing import TypeVar

from django.contrib.admin.models import DELETION
from django.contrib.admin.models import LogEntry as AdminAction
from django.db.models import Model, QuerySet

from accounts.models import User
from outbox.models import Delivery, Destination, Subscription
from series.domain.blanking import blank_name
from series.domain.change import changing_series, emit_in_series
from series.domain.hosts import SeriesHostsChanged, SeriesOrganizerChanged
from series.models import Season, Series
from sessions_app.domain import hosts, roster
from sessions_app.domain.change import changing
from sessions_app.domain.hosts import CohostsChanged, OrganizerChanged
from sessions_app.domain.substitutes import substitute
from sessions_app.models import (
    Entry,
    Hold,
    IssuedCode,
    LogEntry,
    RetiredSeed,
    Seat,
    SeatLink,
    Session,
    Substitution,
)

REPLACED = "replaced"  # The alias of the second database.
_BOTH = ("default", REPLACED)

_Row = TypeVar("_Row", bound=Model)
_Owner = TypeVar("_Owner", Session, Series)
_CHANGES_OF_HOSTS = [
    event.action
    for event in (CohostsChanged, OrganizerChanged, SeriesHostsChanged, SeriesOrganizerChanged)
]


def is_same_site() -> bool:
    return any(theirs for _ours, theirs in _compare(User.objects.all(), "slug"))


def revealed_sessions() -> set[int]:
    """The ids of the backup's unclosed sessions whose fleets the replaced data has shown."""
    kept = Session.objects.using(REPLACED).values("code")
    # Only a closed session can be deleted, and its code stays behind.
    deleted = IssuedCode.objects.using(REPLACED).exclude(code__in=kept)
    return {
        ours.pk
        for ours, theirs in _compare(Session.objects.filter(closed_at=None), "created_at")
        if (
            theirs.fleets_revealed or (theirs.is_closed and theirs.is_locked)
            if theirs
            else deleted.filter(code=ours.code).exists()
        )
    }


def carry_over() -> None:
    # Dismissing a host replaces links. The seats come last, so the links that players have now win.
    seats = list(_changed_seats())
    _carry_accounts()
    _carry_destinations()
    _carry_subscriptions()
    _carry_blanked_names()
    for series, their_series in _compare(Series.objects.all(), "created_at"):
        if their_series and _hosts_changed(series, their_series):
            _carry_series_hosts(series, their_series)
    for session, theirs in _compare(Session.objects.all(), "created_at"):
        if theirs and _hosts_changed(session, theirs):
            _carry_session_hosts(session, theirs)
        if theirs and not session.is_closed:
            with changing(session, even_closed=True) as fresh:
                if fresh.is_locked:
                    seats += _carry_substitutes(fresh, theirs)
                else:
                    _carry_departures(fresh, theirs)
    for seat_id, keys in seats:
        keys.give_to(seat_id)


# Matching the two databases


def _compare(ours: QuerySet[_Row], *marks: str) -> Iterator[tuple[_Row, _Row | None]]:
    """Each row, with the replaced data's that has the same id and the same values in `marks`."""
    rows = list(ours)
    theirs = ours.model._base_manager.using(REPLACED).in_bulk([row.pk for row in rows])
    for row in rows:
        other = theirs.get(row.pk)
        is_same = other and all(getattr(row, mark) == getattr(other, mark) for mark in marks)
        yield row, other if is_same else None


def _log_of(owner: Session | Series, *actions: str) -> set[tuple[int, datetime]]:
    log = owner.log.filter(action__in=actions) if actions else owner.log.all()
    return set(log.values_list("pk", "created_at"))


def _shared_until(ours: Session | Series, theirs: Session | Series) -> datetime:
    """The replaced data once had all that was added to this session or series up to that time."""
    return max((time for _pk, time in _log_of(ours) & _log_of(theirs)), default=ours.created_at)


# Hosts


def _carry_accounts() -> None:
    deletions = AdminAction.objects.using(REPLACED).filter(
        action_flag=DELETION, content_type__model=User._meta.model_name
    )
    for ours, theirs in _compare(User.objects.all(), "slug"):
        if theirs:
            ours.is_active &= theirs.is_active
            ours.is_superuser &= theirs.is_superuser
            # If the backup has the later sign-in, it is the newer of the two.
            if (theirs.last_login or ours.date_joined) >= (ours.last_login or ours.date_joined):
                ours.password = theirs.password
        elif deletions.filter(object_id=str(ours.pk), action_time__gt=ours.date_joined).exists():
            ours.is_active = False
        ours.save()


def _hosts_changed(ours: _Owner, theirs: _Owner) -> bool:
    return bool(_log_of(theirs, *_CHANGES_OF_HOSTS) - _log_of(ours, *_CHANGES_OF_HOSTS))


def _dismissed(ours: _Owner, theirs: _Owner) -> list[User]:
    still_hosts = [theirs.main_host.slug, *theirs.cohosts.values_list("slug", flat=True)]
    return list(ours.cohosts.exclude(slug__in=still_hosts))


def _new_organizer(ours: _Owner, theirs: _Owner) -> User | None:
    """An account newer than the backup is brought along, or the old organizer would stay."""
    host = theirs.main_host
    if not User.objects.filter(slug=host.slug).exists():
        if User.objects.filter(folded_username=host.folded_username).exists():
            host.username = f"{host.username[:140]}-{host.slug}"
        _add_copy(host)
    return User.objects.exclude(pk=ours.main_host.pk).filter(slug=host.slug).first()


def _carry_series_hosts(series: Series, theirs: Series) -> None:
    with changing_series(series) as series:
        if organizer := _new_organizer(series, theirs):
            series.organizer = organizer
            series.cohosts.remove(organizer)
            emit_in_series(series, SeriesOrganizerChanged(str(organizer)), None)
        for host in _dismissed(series, theirs):
            series.cohosts.remove(host)
            emit_in_series(series, SeriesHostsChanged(str(host), added=False), None)


def _carry_session_hosts(session: Session, theirs: Session) -> None:
    with changing(session, even_closed=True) as session:
        if organizer := _new_organizer(session, theirs):
            hosts.replace_organizer(session, None, organizer)
        for host in _dismissed(session, theirs):
            hosts.dismiss(session, None, host)


def _carry_destinations() -> None:
    """One that was removed stays removed, and an address or key that was replaced stays so."""
    for ours, theirs in _compare(Destination.objects.of_hosts(), "created_at"):
        if theirs:
            _carry_deliveries(ours, theirs)
        owner = ours.owner
        owners = type(owner).objects.using(REPLACED)
        their_owner = owners.filter(pk=owner.pk, created_at=owner.created_at).first()
        if their_owner is None or not _log_of(their_owner) - _log_of(owner):
            continue
        if theirs:
            for secret in ("url", "api_key", "api_username", "signing_secret"):
                setattr(ours, secret, getattr(theirs, secret))
            ours.save()
        elif ours.created_at <= _shared_until(owner, their_owner):
            ours.delete()


def _carry_subscriptions() -> None:
    """Notifications that were turned off stay off.

    No log tells of them, so the games' logs must show that the replaced data follows the backup.
    """
    latest = LogEntry.objects.order_by("-pk")[:1]
    if any(theirs for _ours, theirs in _compare(latest, "created_at")):
        still_on = set(Subscription.objects.using(REPLACED).values_list("device", flat=True))
        for subscription in Subscription.objects.all():
            if subscription.device not in still_on:
                subscription.delete()


def _carry_blanked_names() -> None:
    for ours, theirs in _compare(Season.objects.exclude(ended_at=None), "ended_at"):
        blanked = theirs.final_rows.filter(name="").values_list("pk", flat=True) if theirs else []
        for row in ours.final_rows.filter(pk__in=list(blanked)):
            blank_name(row, None)


def _carry_deliveries(ours: Destination, theirs: Destination) -> None:
    """What has been sent or skipped since the backup is not sent again."""
    states = Delivery.State
    done = theirs.deliveries.filter(state__in=[states.SENT, states.HELD, states.DROPPED])
    known = set(ours.deliveries.values_list("event_id", "part"))
    unsent = ours.deliveries.waiting() | ours.deliveries.set_aside()
    pending = set(unsent.values_list("event_id", "part"))
    games = Session.objects.filter(pk__in=ours.bookmarks.values("session"))
    shared = {None, *(game.pk for game, there in _compare(games, "created_at") if there)}
    for row in done:
        if (row.event_id, row.part) in pending:
            same = ours.deliveries.filter(event_id=row.event_id, part=row.part)
            outcome = ("state", "finished_at", "text", "picture", "remote_id")
            same.update(**{name: getattr(row, name) for name in outcome})
        elif (row.event_id, row.part) not in known and not row.recipient:
            # Its event may be in the backup's log, still to be queued. This row keeps it out.
            _add_copy(row, session_id=row.session_id if row.session_id in shared else None)


# Seats


@dataclass
class _Keys:
    """All that opens one seat, or once did."""

    rejoin_code: str
    links: list[SeatLink] = field(default_factory=list)
    holds: list[Hold] = field(default_factory=list)

    def state(self) -> tuple[object, ...]:
        links = {(link.token, link.ended_at) for link in self.links}
        return self.rejoin_code, links, {(hold.device, hold.ended_at) for hold in self.holds}

    def last_change(self) -> float:
        times = [link.ended_at for link in self.links]
        times += [hold.ended_at or hold.taken_at for hold in self.holds]
        return max((time.timestamp() for time in times if time), default=0)

    def give_to(self, seat_id: int) -> None:
        if not Seat.objects.filter(pk=seat_id).update(rejoin_code=self.rejoin_code):
            return  # Its player has left.
        Hold.objects.filter(seat=seat_id).delete()
        SeatLink.objects.filter(seat=seat_id).delete()
        new_ids: dict[int | None, int] = {
            link.pk: _add_copy(link, seat_id=seat_id) for link in self.links
        }
        for hold in self.holds:
            _add_copy(hold, seat_id=seat_id, link_id=new_ids.get(hold.link_id))


def _add_copy(row: Model, **changes: int | None) -> int:
    columns = (field.attname for field in row._meta.concrete_fields if not field.primary_key)
    values = {column: getattr(row, column) for column in columns} | changes
    return int(type(row)._base_manager.create(**values).pk)


def _keys_of(seats: QuerySet[Seat]) -> dict[int, _Keys]:
    keys = {pk: _Keys(code) for pk, code in seats.values_list("pk", "rejoin_code")}
    for link in SeatLink.objects.using(seats.db).filter(seat__in=seats).order_by("pk"):
        keys[link.seat_id].links.append(link)
    for hold in Hold.objects.using(seats.db).filter(seat__in=seats).order_by("pk"):
        keys[hold.seat_id].holds.append(hold)
    return keys


def _changed_seats() -> Iterator[tuple[int, _Keys]]:
    """The backup's seats that have changed hands, links or codes since, with their keys now."""
    shared: set[int] = set()
    for model, made in ((Entry, "joined_at"), (Substitution, "created_at")):
        here, there = (set(model.objects.using(db).values_list("seat", made)) for db in _BOTH)
        shared |= {seat_id for seat_id, _time in here & there}
    ours, theirs = (_keys_of(Seat.objects.using(db)) for db in _BOTH)
    for seat_id in sorted(shared):
        then, now = ours[seat_id], theirs[seat_id]
        if now.state() != then.state() and now.last_change() >= then.last_change():
            yield seat_id, now


def _carry_substitutes(session: Session, theirs: Session) -> list[tuple[int, _Keys]]:
    """A player who gave way to a substitute does not get the board back."""
    known = list(session.substitutions.values_list("folded_name", flat=True))
    seats = []
    for row in theirs.substitutions.exclude(folded_name__in=known):
        if entry := session.entries.filter(joined_at=row.entry.joined_at, pk=row.entry_id).first():
            keys = _keys_of(Seat.objects.using(REPLACED).filter(pk=row.seat_id))[row.seat_id]
            seats.append((substitute(session, entry, row.name, None).seat_id, keys))
    return seats


def _carry_departures(session: Session, theirs: Session) -> None:
    """Those who have left stay off the roster, and a fleet that was seen goes to nobody new."""
    had = session.entries.filter(joined_at__lte=_shared_until(session, theirs))
    gone = [ours.pk for ours, still_there in _compare(had, "joined_at") if not still_there]
    session.ever_unsealed |= theirs.ever_unsealed or theirs.is_locked
    roster.remove_again(session, session.entries.filter(pk__in=gone))
    if session.ever_unsealed:
        seen = _seeds_given_out(theirs) - _seeds_given_out(session)
        RetiredSeed.objects.bulk_create(RetiredSeed(session=session, seed=seed) for seed in seen)


def _seeds_given_out(session: Session) -> set[int]:
    tables = (session.entries, session.retired_seeds)
    return {seed for rows in tables for seed in rows.values_list("seed", flat=True) if seed}
