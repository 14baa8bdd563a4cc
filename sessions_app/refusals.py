"""Says, in the active language, why a typed name or coordinate was not taken."""

from django.utils.translation import gettext
from django.utils.translation import gettext as _

from common.errors import Refused
from common.text import clean_line
from common.words import number
from fleets.coordinates import CoordinateError
from sessions_app.rules.names import NAME_LIMIT, NameFault, fault_in


def coordinate_refusal(error: CoordinateError) -> str:
    return error.worded(gettext, number)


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
