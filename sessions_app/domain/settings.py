"""Changing a session's announcement and settings (R1, R17)."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.utils import translation
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from accounts.models import User
from common.errors import Refused
from common.times import format_stored_time, format_time
from common.words import list_words, number
from sessions_app.domain.change import changing, emit
from sessions_app.domain.events import Event
from sessions_app.models import Announcement, Notice, Session

# What players agreed to by registering.
_TERMS = ("title", "starts_at", "eligibility", "prize", "details", "options")
_ANNOUNCED = (*_TERMS, "time_zone", "registration_deadline")
REGISTRATION_SETTINGS = ("listed", "capacity", "sealed", "shared_devices")


@dataclass(frozen=True)
class SettingsChanged(Event):
    action = "settings"

    def sentence(self) -> str:
        return _("The registration settings changed.")


@dataclass(frozen=True)
class LanguageChanged(Event):
    action = "language"

    language: str

    def sentence(self) -> str:
        return _("The language of the words on the air and of posts changed.")


@dataclass(frozen=True)
class RegistrationChanged(Event):
    action = "registration"

    is_open: bool

    def sentence(self) -> str:
        return _("Registration was opened.") if self.is_open else _("Registration was closed.")


@dataclass(frozen=True)
class AnnouncementChanged(Event):
    action = "announcement"

    code: str
    changed: list[str]  # Names of the fields of `Session`.
    starts_at: str | None  # The new start, if it changed.
    time_zone: str
    cause: str  # An `Announcement.Cause`, or empty.
    note: str

    def sentence(self) -> str:
        terms = {
            "title": _("the title"),
            "starts_at": _("the start"),
            "eligibility": _("who may play"),
            "prize": _("the prize"),
            "details": _("the details"),
            "options": _("how the game is played"),
            "time_zone": _("the time zone"),
            "registration_deadline": _("the deadline"),
        }
        what = list_words([terms[name] for name in self.changed], most=len(terms))
        sentences = [
            _("The announcement of game %(code)s has changed: %(what)s.")
            % {"code": self.code, "what": what}
        ]
        if self.starts_at:
            start = format_stored_time(self.starts_at, self.time_zone)
            sentences.append(_("It now starts on %(start)s.") % {"start": start})
        if self.cause:
            causes = {
                "technical": _("The cause is a technical failure."),
                "fraud": _("The cause is fraud."),
                "safety": _("The cause is safety."),
                "legal": _("The cause is a legal requirement."),
                "beyond_control": _("The cause is events beyond control."),
            }
            sentences.append(causes[self.cause])
        return " ".join([*sentences, self.note]).strip()


def options_of(session: Session) -> dict[str, Any]:
    """The game's own settings. Any that is newer than the session has its default."""
    return {**session.game.default_options(), **session.options}


def needs_cause(session: Session) -> bool:
    """Whether it is too late to change the announced terms freely (R17)."""
    return session.is_locked or (not session.takes_registrations and session.entries.exists())


def change_settings(
    session: Session, by: User | None, values: Mapping[str, Any], *, cause: str = "", note: str = ""
) -> Notice | None:
    """Returns the notice that players were given, if the change called for one."""
    with changing(session) as session:
        values = _with_stored_options(session, values)
        changed = {name for name, value in values.items() if getattr(session, name) != value}
        if not changed:
            return None
        if session.is_locked and changed & {"sealed", "capacity", "registration_deadline"}:
            raise Refused(_("The roster is locked, so the registration settings cannot change."))
        if "capacity" in changed:
            _require_cap_holds_roster(session, values["capacity"])
        # Until the lock the deadline may move freely, since that is how registration reopens.
        binding = _ANNOUNCED if session.is_locked else _TERMS
        if changed.intersection(binding) and needs_cause(session) and not (cause and note):
            raise Refused(
                _(
                    "Registration is over, so a change to the announcement needs a cause and a few "
                    "words for the players."
                )
            )
        options_before = session.options
        for name in changed:
            setattr(session, name, values[name])
        session.ever_unsealed |= not session.sealed
        if "language" in changed:
            emit(session, LanguageChanged(session.language), by)
        if changed.intersection(REGISTRATION_SETTINGS):
            emit(session, SettingsChanged(), by, everyone="sealed" in changed)
        if not changed.intersection(_ANNOUNCED):
            return None
        notice = _announce_change(session, by, changed, cause, note)
        if "options" in changed and session.is_locked:
            session.game.on_options_change(session, options_before)
        session.game.on_announce(session, by, changed)
        return notice


def set_registration(session: Session, by: User, *, is_open: bool) -> None:
    with changing(session) as session:
        if session.is_locked:
            raise Refused(_("The roster is locked, so registration is over."))
        if is_open and session.is_playoff:
            raise Refused(_("This is a playoff, so nobody new can join it."))
        if is_open and session.deadline_has_passed:
            raise Refused(_("The registration deadline has passed. Move it in the settings first."))
        if session.registration_open != is_open:
            session.registration_open = is_open
            emit(session, RegistrationChanged(is_open), by)


def deadline_warnings(session: Session, before: Session | None = None) -> list[str]:
    """`before` is the session as it was, if the host has just changed it."""
    deadline, start = session.registration_deadline, session.starts_at
    if deadline is None or session.is_locked or session.is_closed:
        return []
    warnings = []
    if session.deadline_has_passed:
        warnings.append(
            _("The registration deadline, %(deadline)s, has passed, so nobody can join.")
        )
    if start and deadline > start:
        warnings.append(_("The registration deadline, %(deadline)s, is after the start."))
    elif before and _is_left_behind(before, start, deadline):
        warnings.append(
            _("The start has moved, but the registration deadline is still %(deadline)s.")
        )
    return [warning % {"deadline": format_time(deadline, session.zone)} for warning in warnings]


def _require_cap_holds_roster(session: Session, capacity: int | None) -> None:
    players = session.entries.count()
    if capacity is not None and capacity < players:
        sentence = ngettext(
            "The roster already has %(count)s player, so the cap cannot be lower.",
            "The roster already has %(count)s players, so the cap cannot be lower.",
            players,
        )
        raise Refused(sentence % {"count": number(players)})


def _with_stored_options(session: Session, values: Mapping[str, Any]) -> Mapping[str, Any]:
    """An option that `values` leaves out stays as it is."""
    if "options" not in values:
        return values
    before = options_of(session)
    after = {**before, **values["options"]}
    return {**values, "options": session.options if after == before else after}


def _announce_change(
    session: Session, by: User | None, changed: set[str], cause: str, note: str
) -> Notice | None:
    session.announcement_version += 1
    keep_announcement(session, by, cause, note)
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
        return Notice.objects.create(
            session=session, by=by, text=event.sentence(), tells_of_change=True
        )


def keep_announcement(session: Session, by: User | None, cause: str = "", note: str = "") -> None:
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


def _is_left_behind(before: Session, start: datetime | None, deadline: datetime) -> bool:
    has_moved = None not in (before.starts_at, start) and before.starts_at != start
    return has_moved and before.registration_deadline == deadline
