"""Times as text, for places where no browser will put them in the reader's zone."""

from datetime import datetime, tzinfo

from django.utils.dateformat import format as format_date
from django.utils.translation import gettext as _


def format_time(moment: datetime, zone: tzinfo) -> str:
    """'Fri 25 Dec 2026, 19:00 EST', in the active language."""
    # Translators: a date and time, in the letters of Django's `date` filter.
    return format_date(moment.astimezone(zone), _("D j M Y, H:i T"))
