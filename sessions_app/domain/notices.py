"""The notice that every page of a session shows."""

from dataclasses import dataclass

from django.utils.translation import gettext as _

from accounts.models import User
from sessions_app.domain.change import changing, emit
from sessions_app.domain.events import Event
from sessions_app.models import Notice, Session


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


def post_notice(session: Session, by: User | None, text: str) -> None:
    """Show words on every page, in place of the last notice. Empty text takes that one down."""
    with changing(session) as session:
        notice = session.current_notice()
        if text != (notice.text if notice else ""):
            add_notice(session, by, text)


def add_notice(session: Session, by: User | None, text: str) -> Notice:
    """`post_notice` for a caller that has already locked the session."""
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
