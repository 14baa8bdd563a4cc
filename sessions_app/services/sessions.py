"""Creating a session, and changing its announcement and settings (R1, R17)."""

from collections.abc import Iterable, Mapping
from typing import Any

from django.db import IntegrityError, transaction
from django.utils import translation

from accounts.models import User
from common.errors import Refused
from sessions_app import codes
from sessions_app.engines import engine_for
from sessions_app.events.announcing import (
    AnnouncementChanged,
    NoticePosted,
    RegistrationChanged,
    SettingsChanged,
)
from sessions_app.events.lifecycle import Created
from sessions_app.models import Announcement, IssuedCode, Notice, Session
from sessions_app.services.change import changing, emit

# What players agreed to by registering.
_TERMS = ("title", "starts_at", "eligibility", "prize", "details", "options")
_ANNOUNCED = (*_TERMS, "time_zone", "registration_deadline")
_REGISTRATION = ("listed", "capacity", "sealed", "shared_devices")
_CARRIED_OVER = (
    "title",
    "time_zone",
    "language",
    "eligibility",
    "prize",
    "details",
    "options",
    *_REGISTRATION,
)


def create_session(
    by: User, *, mode: str, title: str, code: str = "", cohosts: Iterable[User] = (), **fields: Any
) -> Session:
    """`fields` are those of `Session`. Unless they say otherwise, a prize seals the fleets (R3)."""
    fields.setdefault("organizer", by)
    fields["options"] = {**engine_for(mode).default_options(), **fields.get("options", {})}
    if fields.get("sealed") is None:
        fields["sealed"] = bool(fields.get("prize"))
    with transaction.atomic():
        session = Session(mode=mode, title=title, code=_issue_code(code), **fields)
        session.ever_unsealed = not session.sealed
        session.announcement_version = 1
        session.save()
        session.cohosts.set(host for host in cohosts if host != session.organizer)
        _keep_announcement(session, by)
        session.counters_after_change = (session.revision, session.dashboard_revision)
        emit(session, Created(), by)
        session.counters_after_change = None
    return session


def carried_over(session: Session) -> dict[str, Any]:
    """The settings that a copy or a successor starts with."""
    settings = {name: getattr(session, name) for name in _CARRIED_OVER}
    return {**settings, "cohosts": list(session.cohosts.all())}


def needs_cause(session: Session) -> bool:
    """Whether it is too late to change the announced terms freely (R17)."""
    return session.is_locked or (not session.takes_registrations and session.entries.exists())


def change_settings(
    session: Session, by: User, values: Mapping[str, Any], *, cause: str = "", note: str = ""
) -> Notice | None:
    """Returns the notice that players were given, if the change called for one."""
    with changing(session) as session:
        changed = {name for name, value in values.items() if getattr(session, name) != value}
        if not changed:
            return None
        if session.is_locked and changed & {"sealed", "capacity", "registration_deadline"}:
            raise Refused("The roster is locked, so the registration settings cannot change.")
        if "capacity" in changed:
            _require_cap_holds_roster(session, values["capacity"])
        # Until the lock the deadline may move freely, since that is how registration reopens.
        binding = _ANNOUNCED if session.is_locked else _TERMS
        if changed.intersection(binding) and needs_cause(session) and not (cause and note):
            raise Refused(
                "Registration is over, so a change to the announcement needs a cause and a few "
                "words for the players."
            )
        options_before = session.options
        for name in changed:
            setattr(session, name, values[name])
        session.ever_unsealed |= not session.sealed
        if changed.difference(_ANNOUNCED):
            emit(session, SettingsChanged(), by, everyone="sealed" in changed)
        if not changed.intersection(_ANNOUNCED):
            return None
        notice = _announce_change(session, by, changed, cause, note)
        if "options" in changed and session.is_locked:
            engine_for(session.mode).on_options_change(session, options_before)
        return notice


def set_registration(session: Session, by: User, *, is_open: bool) -> None:
    with changing(session) as session:
        if session.is_locked:
            raise Refused("The roster is locked, so registration is over.")
        if is_open and session.deadline_has_passed:
            raise Refused("The registration deadline has passed. Move it in the settings first.")
        if session.registration_open != is_open:
            session.registration_open = is_open
            emit(session, RegistrationChanged(is_open), by)


def post_notice(session: Session, by: User | None, text: str) -> None:
    """Show words on every page, in place of the last notice. Empty text takes that one down."""
    with changing(session) as session:
        standing = session.notices.last()
        if text != (standing.text if standing else ""):
            add_notice(session, by, text)


def add_notice(session: Session, by: User | None, text: str) -> Notice:
    """`post_notice` for a service that already holds the session."""
    emit(session, NoticePosted(text), by)
    return Notice.objects.create(session=session, by=by, text=text)


def take_down_servers_notice(session: Session) -> None:
    """If the standing notice is the server's own, put back the hosts' that it replaced."""
    standing = session.notices.last()
    if standing is None or standing.by_id is not None or not standing.text:
        return
    replaced = session.notices.filter(by__isnull=False).last()
    if replaced and replaced.text:
        emit(session, NoticePosted(replaced.text, is_repeat=True))
        Notice.objects.create(session=session, by=replaced.by, text=replaced.text)
    else:
        add_notice(session, None, "")


def _require_cap_holds_roster(session: Session, capacity: int | None) -> None:
    players = session.entries.count()
    if capacity is not None and capacity < players:
        raise Refused(f"The roster already has {players:,} players, so the cap cannot be lower.")


def _announce_change(
    session: Session, by: User, changed: set[str], cause: str, note: str
) -> Notice | None:
    session.announcement_version += 1
    _keep_announcement(session, by, cause, note)
    start = session.starts_at if "starts_at" in changed else None
    event = AnnouncementChanged(
        code=session.code,
        changed=[name for name in _ANNOUNCED if name in changed],
        starts_at=start.isoformat() if start else None,
        time_zone=session.time_zone,
        cause=cause,
        note=note,
    )
    emit(session, event, by)
    if not session.entries.exists():
        return None
    with translation.override(session.language):
        return Notice.objects.create(session=session, by=by, text=event.sentence())


def _keep_announcement(session: Session, by: User, cause: str = "", note: str = "") -> None:
    content = {name: getattr(session, name) for name in _ANNOUNCED}
    for name in ("starts_at", "registration_deadline"):
        content[name] = content[name] and content[name].isoformat()
    Announcement.objects.create(
        session=session,
        version=session.announcement_version,
        content=content,
        cause=cause,
        note=note,
        by=by,
    )


def _issue_code(chosen: str) -> str:
    while True:
        code = codes.clean_chosen_code(chosen) if chosen else codes.new_game_code()
        try:
            with transaction.atomic():
                return IssuedCode.objects.create(code=code).code
        except IntegrityError:
            if chosen:
                raise Refused(f"The code {code} has been used before. Choose another.") from None
