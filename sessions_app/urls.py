from django.urls import URLPattern, URLResolver, include, path

from sessions_app.domain import hosts
from sessions_app.live.page_cache import shared_page
from sessions_app.live.views import live
from sessions_app.models import StatusChange
from sessions_app.views import (
    add_players,
    app,
    boards,
    cohosts,
    creation,
    dashboard,
    devices,
    due,
    joining,
    lifecycle,
    links,
    log,
    pairing,
    public,
    roster,
    settings,
    sharing,
    tryouts,
)
from sessions_app.views.access import host_page, public_page

Kind = StatusChange.Kind

_game = [
    path("", joining.announcement, name="announcement"),
    path("live/", live, name="live"),
    path("due/", due.do_due_work, name="due"),
    path("join/", joining.join, name="join"),
    path("board/", boards.board, name="board"),
    path("opened/", boards.opened, name="opened"),
    path("rename/", boards.rename, name="rename"),
    path("withdraw/", boards.withdraw, name="withdraw"),
    path("resign/", boards.resign, name="resign"),
    path("rejoin/", devices.rejoin, name="rejoin"),
    path("sign-out/", devices.sign_out, name="sign_out"),
    path("sign-out-others/", devices.sign_out_others, name="sign_out_others"),
    path("keep-others/", devices.keep_others, name="keep_others"),
    path("pair/", pairing.pair, name="pair"),
    path("seat/<slug:token>/", links.seat_link, name="seat_link"),
    path("roster/", public_page(shared_page(roster.players)), name="roster"),
    path("log/", public_page(log.log), name="log"),
    path("display/", public.display, name="display"),
    path("results/", public.results, name="results"),
    path("record.json", public.record, name="record"),
    path("poster/", sharing.poster, name="poster"),
    path("preview.png", sharing.preview, name="preview"),
    path("qr.svg", sharing.qr, name="qr"),
    path("calendar.ics", sharing.calendar, name="calendar"),
]

_player = [
    path("rename/", roster.rename, name="rename_player"),
    path("remove/", roster.remove, name="remove_player"),
    path("link/", links.replace_link, name="replace_link"),
    path("disqualify/", roster.change_status, {"kind": Kind.DISQUALIFIED}, name="disqualify"),
    path("resign/", roster.change_status, {"kind": Kind.RESIGNED}, name="resign_player"),
    path("reinstate/", roster.change_status, {"kind": Kind.REINSTATED}, name="reinstate"),
]

_dashboard: list[URLPattern | URLResolver] = [
    path("", dashboard.dashboard, name="dashboard"),
    path("live/", dashboard.dashboard_live, name="dashboard_live"),
    path("undo/", dashboard.undo, name="undo"),
    path("settings/", settings.settings, name="settings"),
    path("share/", sharing.share, name="share"),
    path("cohosts/", host_page(cohosts.cohosts), {"add": hosts.add_cohost}, name="cohosts"),
    path(
        "cohosts/<slug:slug>/remove/",
        host_page(cohosts.remove),
        {"dismiss": hosts.remove_cohost},
        name="remove_cohost",
    ),
    path("log/", host_page(log.log), name="full_log"),
    path("registration/open/", lifecycle.registration, {"is_open": True}, name="open_registration"),
    path(
        "registration/close/", lifecycle.registration, {"is_open": False}, name="end_registration"
    ),
    path("registration/flood/", roster.clear_flood, name="clear_flood"),
    path("lock/", lifecycle.lock, name="lock"),
    path("notice/", lifecycle.notice, name="notice"),
    path("pause/", lifecycle.pause, name="pause"),
    path("resume/", lifecycle.resume, name="resume"),
    path("reschedule/", lifecycle.reschedule, name="reschedule"),
    path("restart/", lifecycle.restart, name="restart"),
    path("cancel/", lifecycle.cancel, name="cancel"),
    path("close/", lifecycle.close, name="close"),
    path("rematch/", lifecycle.rematch, name="rematch"),
    path("pairing/", pairing.approve_pairing, name="approve_pairing"),
    path("add/", add_players.add_players, name="add_players"),
    path("links/", links.links, name="links"),
    path("links.csv", links.links_csv, name="links_csv"),
    path("players/", host_page(roster.players), name="players"),
    path("players/<int:pk>/", include(_player)),
]

app_name = "sessions"
urlpatterns = [
    path("", public.home, name="home"),
    path("rejoin/", devices.rejoin_any_game, name="rejoin_any_game"),
    path("clock/", due.clock, name="clock"),
    path("my-games/", app.my_games, name="my_games"),
    path("manifest.webmanifest", app.manifest, name="manifest"),
    path("service-worker.js", app.service_worker, name="service_worker"),
    path("play/", tryouts.play, name="play"),
    path("rules/", public.rules, name="rules"),
    path("g/<str:code>/", include(_game)),
    path("o/<slug:slug>/", sharing.organizer, name="organizer"),
    path("o/<slug:slug>/qr.svg", sharing.organizer_qr, name="organizer_qr"),
    path("organize/", creation.my_sessions, name="mine"),
    path("organize/new/", creation.new_session, name="new"),
    path("organize/new/practice/", creation.new_practice, name="new_practice"),
    path("organize/<str:code>/", include(_dashboard)),
]
