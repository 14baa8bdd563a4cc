"""Says, in the active language, why a typed name, list or coordinate was not taken.

It is outside `reports/` because services, which may not import a report, refuse in these words.
"""

from django.utils.translation import gettext
from django.utils.translation import gettext as _

from common.errors import Refused
from common.text import clean_line
from common.words import number
from fleets.coordinates import CoordinateError
from sessions_app.rules.name_lists.lines import NAMES_LIMIT, Doubt, Problem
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


def list_refusal(problem: Problem) -> str:
    match problem:
        case Problem.NO_NAMES:
            return _("No names were found in that list: give one name on each line.")
        case Problem.TOO_MANY_NAMES:
            sentence = _("That list is longer than the limit of %(limit)s names.")
            return sentence % {"limit": number(NAMES_LIMIT)}
        case Problem.NOT_A_LIST:
            return _(
                "That file is damaged, has a password, or is of a kind that cannot be read, such "
                "as a PDF or a picture. Save it as CSV or xlsx, or paste the names."
            )
        case Problem.LARGE_WORKBOOK:
            return _(
                "That workbook has more than 400,000 cells or 100 sheets, or a cell far from the "
                "others. Save it as CSV, copy the names into a new workbook, or paste them."
            )
        case Problem.CONTEST_LOG:
            return _("That is a contest log in Cabrillo format. Export the log as ADIF instead.")
        case Problem.VCARD:
            return _("Those are contacts in vCard format. Export them as CSV, or paste the names.")


def doubt_reason(doubt: Doubt) -> str:
    return {
        Doubt.HEADING: _("This looks like a heading."),
        Doubt.TITLE: _("This looks like a title, or part of one."),
        Doubt.REMARK: _("This looks like a total or a remark."),
        Doubt.EMPTY: _("This holds only numbering or markup."),
        Doubt.RESERVE: _("Listed as a reserve or a maybe."),
        Doubt.WITHDRAWN: _("Struck out, or listed as not playing."),
        Doubt.NO_NAME: _("This row has no name where the others have theirs."),
        Doubt.SEVERAL: _("This may be more than one player."),
        Doubt.SLIPPED: _("This row has more cells than there are headings."),
        Doubt.GARBLED: _("This may have been garbled when the list was saved."),
        Doubt.NUMBER_IN_NAME: _("The number at the end of this name may not belong to it."),
        Doubt.THOUSANDS: _("This was read as thousands, but may have been meant otherwise."),
    }[doubt]
