from series.models.final_tables import BLANK_NAME, FinalNight, FinalRow
from series.models.nights import DateChange, Membership, Night, Season
from series.models.scoring import Adjustment, Handover, Merge
from series.models.series import Series, SeriesLogEntry

__all__ = [
    "BLANK_NAME",
    "Adjustment",
    "DateChange",
    "FinalNight",
    "FinalRow",
    "Handover",
    "Membership",
    "Merge",
    "Night",
    "Season",
    "Series",
    "SeriesLogEntry",
]
