"""The answers to `sessions_app.extensions`."""

from series.domain import lookups
from series.domain.players import known_player
from sessions_app import codes
from sessions_app.extensions import KnownPlayer, SeriesLink
from sessions_app.models import Entry, Session

# CROSS JOIN makes SQLite read the tables in this order, so it stops at once outside a series.
_PLAYED_IN_SERIES = """
    SELECT played.{entry} AS id, played.session_id, played.seat_id, played.name, played.folded_name
    FROM series_membership here
      CROSS JOIN series_night tonight
      CROSS JOIN sessions_app_hold hold
      CROSS JOIN {table} played
      CROSS JOIN series_membership there
      CROSS JOIN series_night night
    WHERE here.session_id = %(session)s AND tonight.id = here.night_id
      AND hold.device = %(device)s AND hold.ended_at IS NULL
      AND played.seat_id = hold.seat_id AND played.session_id <> here.session_id
      AND there.session_id = played.session_id
      AND night.id = there.night_id AND night.series_id = tonight.series_id
"""
# A substitute has no entry of their own, so the one that they played gets their name and seat.
_ENTRIES_IN_SERIES = (
    _PLAYED_IN_SERIES.format(entry="id", table="sessions_app_entry")
    + "UNION ALL"
    + _PLAYED_IN_SERIES.format(entry="entry_id", table="sessions_app_substitution")
    + "ORDER BY 1 DESC"
)


class Directory:
    def series_of(self, session: Session) -> SeriesLink | None:
        membership = lookups.membership_of(session)
        return membership[0] if membership else None

    def has_season_prize(self, session: Session) -> bool:
        series = lookups.series_of(session)
        return bool(series and series.season_prize)

    def series_with_code(self, typed: str) -> SeriesLink | None:
        code = codes.game_code_in(typed)
        series = lookups.find_series(code)
        if series is None:
            return None
        is_twins_code = code != series.code and Session.objects.filter(code=code).exists()
        return None if is_twins_code else lookups.link_to(series.code)

    def entries_in_series(self, session: Session, device: str) -> list[Entry]:
        latest: dict[int, Entry] = {}
        values = {"session": session.pk, "device": device}
        for entry in Entry.objects.raw(_ENTRIES_IN_SERIES, values):
            latest.setdefault(entry.seat_id, entry)
        return list(latest.values())

    def known_player(self, session: Session, name: str) -> KnownPlayer | None:
        series = lookups.membership_of(session) and lookups.series_of(session)
        return known_player(series, name) if series else None
