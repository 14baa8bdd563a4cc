"""Changes to what a session has announced, and the hosts' notices (R1, R17)."""

from dataclasses import dataclass
from datetime import datetime
from zoneinfo import ZoneInfo

from django.utils.translation import gettext as _

from common.times import format_time
from common.words import list_words
from sessions_app.events.base import Event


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
            start = format_time(datetime.fromisoformat(self.starts_at), ZoneInfo(self.time_zone))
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


@dataclass(frozen=True)
class NoticePosted(Event):
    action = "notice"

    text: str  # Empty if the notice was taken down.
    is_repeat: bool = False

    def sentence(self) -> str:
        if not self.text:
            return _("The notice was taken down.")
        if self.is_repeat:
            return _("The earlier notice is shown again: %(text)s") % {"text": self.text}
        return _("Notice: %(text)s") % {"text": self.text}
