"""Why a list, or a line of one, was not taken, in the active language."""

from django.utils.translation import gettext as _

from common.words import number
from sessions_app.rules.name_lists.lines import NAMES_LIMIT, Doubt, Problem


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
