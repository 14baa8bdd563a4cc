"""Who may use each route of sessions_app. tests/privacy visits them all, in every role."""

from tests.support.route_lists import ANYONE, HOST, PLAYER, SIGNED_IN, amend, in_the_admin, listed

ROUTES = {
    **listed(
        "sessions",
        ANYONE,
        pages="home rules clock organizer organizer_qr announcement live roster log display "
        "results record poster preview qr calendar my_games manifest service_worker",
        forms="play join rejoin rejoin_any_game pair seat_link",
        actions="due",
    ),
    **listed(
        "sessions",
        PLAYER,
        pages="board",
        forms="rename withdraw resign sign_out sign_out_others",
        actions="opened keep_others",
    ),
    **listed("sessions", SIGNED_IN, pages="mine", forms="new new_practice"),
    **listed(
        "sessions",
        HOST,
        pages="dashboard dashboard_live share full_log links links_csv players",
        forms="undo settings cohosts remove_cohost open_registration end_registration clear_flood "
        "lock notice pause resume reschedule restart cancel close rematch approve_pairing "
        "add_players rename_player remove_player replace_link disqualify resign_player reinstate",
    ),
    **in_the_admin(
        "sessions_app",
        "announcement community communityrules entry logentry notice outcome session statuschange "
        "substitution",
    ),
}
amend(ROUTES, "board display results undo", has_fragment=True)
amend(ROUTES, "join organizer pair", has_page=False)
amend(ROUTES, "remove_cohost", parameters=lambda scene: {"slug": scene.cohost.slug})
amend(
    ROUTES,
    "seat_link",
    parameters=lambda scene: {"token": scene.entries[-1].seat.links.get().token},
)
amend(ROUTES, "preview", may_be_kept=True)
