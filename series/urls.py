from datetime import date

from django.urls import URLPattern, URLResolver, include, path, register_converter

from series.domain import hosts
from series.views import games, hosting, points, public, scoring
from series.views.access import series_host_page, shared_series_page
from sessions_app.views import cohosts, log


class _DayConverter:
    regex = "2[0-2][0-9]{2}-[0-9]{2}-[0-9]{2}"

    def to_python(self, value: str) -> date:
        return date.fromisoformat(value)

    def to_url(self, value: date | str) -> str:
        return str(value)


register_converter(_DayConverter, "day")

_public = [
    path("", public.public, name="public"),
    path("play/", public.play, name="play"),
    path("standings.json", public.standings, name="standings"),
    path("seasons/<int:number>/", public.season, name="season"),
    path("seasons/<int:number>/me/", public.own_row, name="own_row"),
    path("players/<str:key>/", public.player, name="player"),
    path("log/", shared_series_page(log.log), name="log"),
    path("poster/", public.poster, name="poster"),
    path("qr.svg", public.qr, name="qr"),
    path("calendar.ics", public.calendar, name="calendar"),
]

_exports = [
    path(file, scoring.export, {"file": file}, name=file.replace(".", "_"))
    for file in ("standings.csv", "attendance.csv", "season.xlsx")
]

_hosts: list[URLPattern | URLResolver] = [
    path("", hosting.overview, name="overview"),
    path("next/", games.next_game, name="next"),
    path("schedule/", games.schedule, name="schedule"),
    path("schedule/<day:day>/", games.change_date, name="date"),
    path("settings/", hosting.settings, name="settings"),
    path("cohosts/", series_host_page(cohosts.cohosts), {"add": hosts.add_cohost}, name="cohosts"),
    path(
        "cohosts/<slug:slug>/remove/",
        series_host_page(cohosts.remove),
        {"dismiss": hosts.remove_cohost},
        name="remove_cohost",
    ),
    path("points/", points.points, name="points"),
    path("points/<int:adjustment>/withdraw/", points.withdraw, name="withdraw_points"),
    path("scale/", scoring.scale, name="scale"),
    path("names/", scoring.names, name="names"),
    path("names/<int:pk>/part/", scoring.part, name="part"),
    path("prizes/", scoring.prizes, name="prizes"),
    path("prizes/<int:pk>/owed/", scoring.still_owed, name="still_owed"),
    path("seasons/", scoring.seasons, name="seasons"),
    path("seasons/end/", scoring.end_season, name="end_season"),
    path("seasons/<int:number>/", include(_exports)),
    path("log/", series_host_page(log.log), name="full_log"),
]

app_name = "series"
urlpatterns = [
    path("s/<str:code>/", include(_public)),
    path("series/new/", hosting.new_series, name="new"),
    path("series/<str:code>/", include(_hosts)),
    # In these three the code is a game's.
    path("organize/<str:code>/friendly/", games.friendly, name="friendly"),
    path("organize/<str:code>/paper-seats/", games.paper_seats, name="paper_seats"),
]
