from sessions_app.models.community import Community, CommunityRules
from sessions_app.models.history import (
    Announcement,
    HistoryRow,
    LogEntry,
    Notice,
    Outcome,
    StatusChange,
    Substitution,
)
from sessions_app.models.hosted import Hosted
from sessions_app.models.listing import Stage
from sessions_app.models.roster import Entry, Hold, Pairing, Removal, RetiredSeed, Seat, SeatLink
from sessions_app.models.session import IssuedCode, Session

__all__ = [
    "Announcement",
    "Community",
    "CommunityRules",
    "Entry",
    "HistoryRow",
    "Hold",
    "Hosted",
    "IssuedCode",
    "LogEntry",
    "Notice",
    "Outcome",
    "Pairing",
    "Removal",
    "RetiredSeed",
    "Seat",
    "SeatLink",
    "Session",
    "Stage",
    "StatusChange",
    "Substitution",
]
