"""Creating a session, and changing its announcement and settings (R1, R17)."""

from collections.abc import Iterable, Mapping
from typing import Any

from django.db import IntegrityError, transaction
from django.db.models import Value
from django.db.models.functions import Replace
from django.utils import translation
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from accounts.models import User
from common.errors import Refused
from common.words import number
from sessions_app import codes
from sessions_app.engines import engine_for
from sessions_app.events.announcing import (
    AnnouncementChanged,
    LanguageChanged,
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
    by: User | None,
    *,
    mode: str,
    title: str,
    code: str = "",
    cohosts: Iterable[User] = (),
    **fields: Any,
) -> Session:
    """`fields` are those of `Session`. Unless they say otherwise, a prize seals the fleets (R3).

    `by` is None when a series opens a game by itself, and then `fields` name the organizer.
    """
    fields.setdefault("organizer", by)
    fields["options"] = {**engine_for(mode).default_options(), **fields.get("options", {})}
    if fields.get("sealed") is None:
        fields["sealed"] = bool(fields.get("prize"))
    with transaction.atomic():
        session = Session(mode=mode, title=title, code=issue_code(code), **fields)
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


def options_of(session: Session) -> dict[str, Any]:
    """The game's own settings. Any that is newer than the session has its default."""
    return {**engine_for(session.mode).default_options(), **session.options}


def needs_cause(session: Session) -> bool:
    """Whether it is too late to change the announced terms freely (R17)."""
    return session.is_locked or (not session.takes_registrations and session.entries.exists())


def change_settings(
    session: Session, by: User, values: Mapping[str, Any], *, cause: str = "", note: str = ""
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
        if changed.intersection(_REGISTRATION):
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
            raise Refused(_("The roster is locked, so registration is over."))
        if is_open and session.is_playoff:
            raise Refused(_("This is a playoff, so nobody new can join it."))
        if is_open and session.deadline_has_passed:
            raise Refused(_("The registration deadline has passed. Move it in the settings first."))
        if session.registration_open != is_open:
            session.registration_open = is_open
            emit(session, RegistrationChanged(is_open), by)


def post_notice(session: Session, by: User | None, text: str) -> None:
    """Show words on every page, in place of the last notice. Empty text takes that one down."""
    with changing(session) as session:
        notice = session.current_notice()
        if text != (notice.text if notice else ""):
            add_notice(session, by, text)


def add_notice(session: Session, by: User | None, text: str) -> Notice:
    """`post_notice` for a service that has already locked the session."""
    emit(session, NoticePosted(text), by)
    return Notice.objects.create(session=session, by=by, text=text)


def take_down_servers_notice(session: Session) -> None:
    """If the current notice is the server's own, put back the hosts' that it replaced."""
    notice = session.current_notice()
    if notice is None or notice.by_id is not None or not notice.text:
        return
    replaced = session.notices_in_force().filter(by__isnull=False).last()
    if replaced and replaced.text:
        emit(session, NoticePosted(replaced.text, is_repeat=True))
        Notice.objects.create(session=session, by=replaced.by, text=replaced.text)
    else:
        add_notice(session, None, "")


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
        return Notice.objects.create(
            session=session, by=by, text=event.sentence(), tells_of_change=True
        )


def _keep_announcement(session: Session, by: User | None, cause: str = "", note: str = "") -> None:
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


def issue_code(chosen: str = "") -> str:
    """Take a code for a session or a series: the chosen one, or else one made up."""
    while True:
        code = codes.clean_chosen_code(chosen) if chosen else codes.new_game_code()
        # A made-up code has no zero and no letter O, so it is nobody's twin.
        twins = IssuedCode.objects.alias(folded=Replace("code", Value("O"), Value("0")))
        twin = twins.filter(folded=codes.fold_code(code)).exclude(code=code).first()
        if twin:
            sentence = _(
                "The code %(code)s has been used before as %(twin)s: zero and the letter O count "
                "as one character. Choose another."
            )
            raise Refused(sentence % {"code": code, "twin": twin})
        try:
            with transaction.atomic():
                return IssuedCode.objects.create(code=code).code
        except IntegrityError:
            if chosen:
                sentence = _("The code %(code)s has been used before. Choose another.")
                raise Refused(sentence % {"code": code}) from None
