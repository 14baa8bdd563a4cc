"""Every route of the site, and who may use it. A new route fails the walk until it is here."""

from dataclasses import dataclass

from django.urls import URLResolver, get_resolver

# The player is Ada. The admin and the other organizer have no part in the session.
ROLES = ("stranger", "player", "organizer", "host", "admin")


@dataclass(frozen=True)
class Gate:
    """Who is let in, and where the others are sent. Of the signed-in, `sentence` refuses some."""

    admits: tuple[str, ...]
    sends_to: str = ""
    sentence: str = ""


ANYONE = Gate(ROLES)
PLAYER = Gate(("player",), "/g/{code}/")
SIGNED_IN = Gate(("host", "organizer", "admin"), "/accounts/login/")
HOST = Gate(("host",), "/accounts/login/", "This is another organizer")
ADMIN = Gate(("admin",), "/accounts/login/", "Only the admin can do that.")
ADMIN_SITE = Gate(("admin",), "/admin/login/")

PAGE, FORM, ACTION = ("GET",), ("GET", "POST"), ("POST",)


@dataclass(frozen=True)
class Route:
    gate: Gate
    methods: tuple[str, ...]


def _routes(namespace, gate, *, pages="", forms="", actions=""):
    listed = {PAGE: pages, FORM: forms, ACTION: actions}
    return {
        f"{namespace}:{name}": Route(gate, methods)
        for methods, names in listed.items()
        for name in names.split()
    }


_ADMIN_MODELS = {
    "accounts": "invitation user",
    "sessions_app": "announcement community communityrules entry logentry notice outcome session "
    "statuschange",
    "calls": "afloatcheck call claim disclosure elimination reversal unverifiedfleet",
    "salvo": "declareddraw elimination orders publication retraction round",
}


def _admin_routes():
    route = Route(ADMIN_SITE, FORM)
    # Django leaves two kinds of route unnamed: a catch-all, and an old address for each model.
    routes = {"admin/(?P<url>.*)$": route}
    for app, models in _ADMIN_MODELS.items():
        for model in models.split():
            routes[f"admin/{app}/{model}/<path:object_id>/"] = route
            for view in ("changelist", "add", "change", "delete", "history"):
                routes[f"admin:{app}_{model}_{view}"] = route
    return routes


ROUTES = {
    "healthz": Route(ANYONE, PAGE),
    **_routes("accounts", ANYONE, forms="login setup invitation new_password", actions="logout"),
    **_routes("accounts", SIGNED_IN, forms="profile password"),
    **_routes("accounts", ADMIN, forms="invitations", actions="revoke_invitation password_link"),
    **_routes(
        "sessions",
        ANYONE,
        pages="home rules organizer organizer_qr announcement live roster log display results "
        "record poster qr calendar",
        forms="join rejoin pair seat_link",
    ),
    **_routes("sessions", PLAYER, pages="board", forms="rename withdraw resign", actions="opened"),
    **_routes("sessions", SIGNED_IN, pages="mine", forms="new", actions="new_practice"),
    **_routes(
        "sessions",
        HOST,
        pages="dashboard dashboard_live share full_log links links_csv players",
        forms="undo settings cohosts remove_cohost open_registration end_registration clear_flood "
        "lock notice pause resume reschedule restart cancel close rematch approve_pairing "
        "add_players rename_player remove_player replace_link disqualify resign_player reinstate",
    ),
    **_routes("calls", ANYONE, pages="replay fleet csv xlsx"),
    **_routes("calls", PLAYER, pages="card proof", forms="publish", actions="claim"),
    **_routes(
        "calls", HOST, pages="recommendation history recap review", forms="call playoff verify"
    ),
    **_routes("salvo", ANYONE, pages="chart round picture atom calendar replay"),
    **_routes("salvo", PLAYER, forms="orders"),
    **_routes(
        "salvo",
        HOST,
        pages="ocean messages workbook shots_csv",
        forms="enter withdraw_orders resolve extend plan_shots declare_draw",
    ),
    **_routes("admin", ANYONE, forms="login"),
    **_routes(
        "admin",
        ADMIN_SITE,
        pages="index app_list jsi18n autocomplete view_on_site password_change_done",
        forms="password_change auth_user_password_change",
        actions="logout",
    ),
    **_admin_routes(),
}


def url_table(patterns=None, prefix="", namespace=""):
    """Each route that Django has, by its name if it has one, with its pattern and its view."""
    table = {}
    for each in get_resolver().url_patterns if patterns is None else patterns:
        pattern = f"{prefix}{each.pattern}"
        if isinstance(each, URLResolver):
            inner = f"{each.namespace}:" if each.namespace else namespace
            found = url_table(each.url_patterns, pattern, inner)
        else:
            found = {f"{namespace}{each.name}" if each.name else pattern: (pattern, each.callback)}
        assert not table.keys() & found.keys(), "Two routes have one name."
        table |= found
    return table
