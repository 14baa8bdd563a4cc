"""Who may use each route of the series app. tests/privacy visits them all, in every role."""

from datetime import date, time

from series.domain import founding, scoring
from series.domain.schedule import set_schedule
from tests.support.route_lists import ANYONE, HOST, SIGNED_IN, amend, in_the_admin, listed

CODE = "SEASON"
_DAY = date(2099, 1, 2)


def _in_series(scene):
    """The key is that of the player whom `furnish` gives points."""
    merge = scene.series.merges.get()
    values = {"key": merge.into_key, "pk": merge.pk, "slug": scene.cohost.slug}
    values["adjustment"] = scene.series.adjustments.first().pk
    return {"code": CODE, "day": _DAY, **values}


ROUTES = {
    **listed(
        "series",
        ANYONE,
        pages="public play standings season own_row player log poster qr calendar",
        parameters=_in_series,
    ),
    **listed("series", SIGNED_IN, forms="new"),
    **listed(
        "series",
        HOST,
        pages="overview seasons full_log standings_csv attendance_csv season_xlsx",
        forms="next schedule date settings cohosts remove_cohost points names prizes end_season",
        actions="part still_owed",
        parameters=_in_series,
    ),
    **listed("series", HOST, forms="withdraw_points scale", parameters=_in_series),
    **listed("series", HOST, actions="friendly paper_seats"),
    **in_the_admin("series", "adjustment finalrow handover merge season series serieslogentry"),
}
amend(ROUTES, "play", has_page=False)
amend(ROUTES, "public", queries=("", "?q=a"))
amend(ROUTES, "points", fields={"points": "3"})
amend(ROUTES, "scale", fields={"scale": "5 3"})
amend(ROUTES, "date", fields={"change": "skip"})
amend(ROUTES, "schedule", fields={"weekdays": "0", "start_time": "20:00"})


def furnish(scene):
    """Make the scene's session the first night of a series that has all there can be in one."""
    host, words = scene.host, scene.words
    series = founding.create_series_from(scene.session, host, title=words.title, code=CODE)
    founding.change_settings(series, host, {"season_prize": words.sentence})
    schedule = {"first_day": _DAY, "start_time": time(19), "weekdays": [_DAY.weekday()]}
    set_schedule(series, host, schedule)
    scoring.adjust_points(
        series, host, [(words.players[0], 2), (words.former_name, 5)], words.sentence
    )
    scoring.merge_names(series, host, words.former_name, words.players[0])
    series.refresh_from_db()
    scene.session.refresh_from_db()
    scene.series = series
