"""Creating a session, and changing its announcement and settings (R1, R17)."""

from collections.abc import Iterable, Mapping
from typing import Any

from django.db import IntegrityError, transaction

from accounts.models import User
from common.english import list_words
from common.errors import Refused
from common.times import format_time
from sessions_app import codes
from sessions_app.engines import engine_for
from sessions_app.models import Action, Announcement, IssuedCode, Notice, Session
from sessions_app.services.change import changing, log, raise_revision

# What players agreed to by registering, and what each is called in the log.
_TERMS = {
    "title": "the title",
    "starts_at": "the start",
    "eligibility": "who may play",
    "prize": "the prize",
    "details": "the details",
    "options": "how the game is played",
}
_ANNOUNCED = {**_TERMS, "time_zone": "the time zone", "registration_deadline": "the deadline"}
_REGISTRATION = ("listed", "capacity", "sealed", "shared_devices")
_CARRIED_OVER = ("title", "time_zone", "eligibility", "prize", "details", "options", *_REGISTRATION)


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
        log(session, Action.CREATED, "The session was created.", by)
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
        if changed & binding.keys() and needs_cause(session) and not (cause and note):
            raise Refused(
                "Registration is over, so a change to the announcement needs a cause and a few "
                "words for the players."
            )
        options_before = session.options
        for name in changed:
            setattr(session, name, values[name])
        session.ever_unsealed |= not session.sealed
        raise_revision(session, everyone="sealed" in changed)
        if changed.intersection(_REGISTRATION):
            log(session, Action.SETTINGS, "The registration settings changed.", by)
        if not changed & _ANNOUNCED.keys():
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
            text = "Registration was opened." if is_open else "Registration was closed."
            log(session, Action.REGISTRATION, text, by)
            raise_revision(session)


def post_notice(session: Session, by: User | None, text: str) -> None:
    """Show words on every page, in place of the last notice. Empty text takes that one down."""
    with changing(session) as session:
        standing = session.notices.last()
        if text != (standing.text if standing else ""):
            add_notice(session, by, text)


def add_notice(session: Session, by: User | None, text: str) -> Notice:
    """`post_notice` for a service that already holds the session."""
    log(session, Action.NOTICE, f"Notice: {text}" if text else "The notice was taken down.", by)
    raise_revision(session)
    return Notice.objects.create(session=session, by=by, text=text)


def take_down_servers_notice(session: Session) -> None:
    """If the standing notice is the server's own, put back the hosts' that it replaced."""
    standing = session.notices.last()
    if standing is None or standing.by_id is not None or not standing.text:
        return
    replaced = session.notices.filter(by__isnull=False).last()
    if replaced and replaced.text:
        log(session, Action.NOTICE, f"The earlier notice is shown again: {replaced.text}")
        raise_revision(session)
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
    what = list_words([words for name, words in _ANNOUNCED.items() if name in changed], most=8)
    text = f"The announcement of game {session.code} has changed: {what}."
    if "starts_at" in changed and session.starts_at:
        text += f" It now starts on {format_time(session.starts_at, session.zone)}."
    if cause:
        text += f" The cause is {Announcement.Cause(cause).label}."
    text = f"{text} {note}".strip()
    log(session, Action.ANNOUNCEMENT, text, by)
    if not session.entries.exists():
        return None
    return Notice.objects.create(session=session, by=by, text=text)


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
