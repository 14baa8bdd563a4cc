from series.models.nights import DateChange, Membership, Night, Season
from series.models.scoring import Adjustment, Handover, Merge
from series.models.series import GAME_SETTINGS, Series, SeriesLogEntry

__all__ = [
    "GAME_SETTINGS",
    "Adjustment",
    "DateChange",
    "Handover",
    "Membership",
    "Merge",
    "Night",
    "Season",
    "Series",
    "SeriesLogEntry",
]
