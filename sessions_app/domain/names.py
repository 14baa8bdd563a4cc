"""Why a typed name was not taken, in the active language."""

from dataclasses import dataclass
from datetime import datetime

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from common.errors import Refused
from common.text import clean_line
from common.words import number
from sessions_app.models import Entry, Session
from sessions_app.rules.names import NAME_LIMIT, NameFault, best_match, fault_in, fold_name
from sessions_app.signals import ask, name_given


class NameTaken(Refused):
    def __init__(self, typed: str, taken: str) -> None:
        super().__init__(name_taken_refusal(typed, taken))
        self.name = taken


@dataclass(frozen=True)
class KnownPlayer:
    name: str  # As the table spells it.
    last_played: datetime | None  # None for a name that has only been given points.


class NameIsKnown(Exception):
    """The series has a player of this name. Ask whether this is the same person (R22)."""

    def __init__(self, player: KnownPlayer) -> None:
        super().__init__(player.name)
        self.player = player


def known_player(session: Session, name: str) -> KnownPlayer | None:
    """The player of other games whose points somebody with this name would share."""
    player: KnownPlayer | None = ask(name_given, session=session, name=name)
    return player


def clean_name(text: str) -> str:
    """The name as it is stored and shown. Raises `Refused` with the reason."""
    name = clean_line(text)
    if fault := fault_in(name):
        raise Refused(name_refusal(fault, name))
    return name


def name_refusal(fault: NameFault, name: str) -> str:
    match fault:
        case NameFault.EMPTY:
            return _("Give a radio name or nickname.")
        case NameFault.TOO_LONG:
            sentence = _("A name has %(limit)s characters at most, and this one has %(length)s.")
            return sentence % {"limit": NAME_LIMIT, "length": number(len(name))}
        case NameFault.NO_LETTER:
            return _("A name needs at least one letter or digit.")
        case NameFault.EMAIL_ADDRESS:
            return _("That looks like an e-mail address. Names are public, so use a nickname.")
        case NameFault.PHONE_NUMBER:
            return _("That looks like a phone number. Names are public, so use a nickname.")


def name_taken_refusal(typed: str, taken: str) -> str:
    """Names the player who is already there, and says how to differ from them."""
    if clean_line(typed).casefold() == taken.casefold():
        sentence = _("%(taken)s is already on the roster. To differ, add a letter or a digit.")
    else:
        sentence = _(
            "%(taken)s is already on the roster. Capitals, accents, spaces and punctuation do not "
            "count, and zero is the same as the letter O. To differ, add a letter or a digit."
        )
    return sentence % {"taken": taken}


def require_free_name(entries: QuerySet[Entry], name: str) -> None:
    taken = list(entries.filter(folded_name=fold_name(name)).values_list("name", flat=True))
    if taken:
        raise NameTaken(name, best_match(name, taken) or taken[0])
