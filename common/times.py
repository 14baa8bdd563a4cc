from datetime import datetime, tzinfo

from django.utils.dateformat import format as format_date


def format_time(moment: datetime, zone: tzinfo) -> str:
    """'Fri 25 Dec 2026, 19:00 EST': for text that no browser will put in the reader's zone."""
    return format_date(moment.astimezone(zone), "D j M Y, H:i T")
