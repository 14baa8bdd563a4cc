"""Giving a locked entry to somebody new (S11)."""

from dataclasses import dataclass

from django.utils.translation import gettext as _

from accounts.models import User
from common.errors import Refused
from sessions_app.domain.change import emit, require_locked
from sessions_app.domain.events import Event
from sessions_app.domain.names import clean_name
from sessions_app.domain.seats import new_seats
from sessions_app.models import Entry, Session, Substitution
from sessions_app.rules.names import fold_name


@dataclass(frozen=True)
class Substituted(Event):
    action = "substituted"

    name: str  # As on the roster.
    substitute: str

    def sentence(self) -> str:
        return _("%(substitute)s now plays in place of %(name)s.") % vars(self)


def substitute(session: Session, entry: Entry, name: str, by: User | None) -> Substitution:
    """For a game's code that has locked the session and checked its own rules.

    The substitute gets a seat and a private link. The player whom they replace loses this game's
    board, and keeps their seat for later games.
    """
    require_locked(session)
    name = clean_name(name)
    folded = fold_name(name)
    for players in (session.entries, session.substitutions):
        if taken := players.filter(folded_name=folded).first():
            sentence = _("%(name)s is or was in this game. A substitute must be somebody new.")
            raise Refused(sentence % {"name": taken.name})
    [seat] = new_seats(session, 1, with_links=True)
    entry.pairings.all().delete()
    emit(session, Substituted(entry.name, name), by, entries=[entry.pk])
    return Substitution.objects.create(
        session=session,
        entry=entry,
        seat=seat,
        name=name,
        folded_name=folded,
        position=session.game.position(session),
        by=by,
    )
