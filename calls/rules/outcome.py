"""Who has won (R11, R13)."""

from collections.abc import Sequence

from sessions_app.rules.outcome import Verdict


def judge(roster_size: int, active: Sequence[int]) -> Verdict | None:
    """The outcome when these entries are the ones still active."""
    if roster_size == 1:
        return None if active else Verdict("solo_complete")
    if not active:
        return Verdict("no_winner")
    return Verdict("winner", active[0]) if len(active) == 1 else None
