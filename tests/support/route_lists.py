"""The words in which each app's tests/APP/routes.py says who may use its routes."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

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
HOST = Gate(("host",), "/accounts/login/", "You are not a host of")
ADMIN = Gate(("admin",), "/accounts/login/", "Only the admin can do that.")
ADMIN_SITE = Gate(("admin",), "/admin/login/")

PAGE, FORM, ACTION = ("GET",), ("GET", "POST"), ("POST",)


@dataclass(frozen=True)
class Route:
    gate: Gate
    methods: tuple[str, ...]
    # From a scene, the parameters of the address. Unless it says otherwise, `code` is the
    # session's, `pk` is Bo's entry, `slug` is the host's, `number` is 1 and `player` is 2.
    parameters: Callable = lambda scene: {}
    # Each is visited in turn.
    queries: tuple[str, ...] = ("",)
    # What a POST needs in order to go through, beside the usual name, reason, text and so on.
    fields: dict = field(default_factory=dict)
    # Whether htmx is given another answer than a browser is.
    has_fragment: bool = False
    # False if a GET during play leads straight on to another page, or finds nothing to show.
    has_page: bool = True
    # Whether a browser or proxy may keep the answer.
    may_be_kept: bool = False


def listed(namespace, gate, *, pages="", forms="", actions="", **details):
    """Routes by name. Pages take GET, actions take POST, and forms take both."""
    kinds = {PAGE: pages, FORM: forms, ACTION: actions}
    return {
        f"{namespace}:{name}": Route(gate, methods, **details)
        for methods, names in kinds.items()
        for name in names.split()
    }


def amend(routes, names, **details):
    """Give more details of some routes that are already listed."""
    wanted = names.split()
    found = [name for name in routes if name.partition(":")[2] in wanted]
    assert len(found) == len(wanted), f"Not all of these are listed: {names}"
    routes.update({name: replace(routes[name], **details) for name in found})


def in_the_admin(app, models):
    route, routes = Route(ADMIN_SITE, FORM), {}
    for model in models.split():
        # Django keeps an old address for each model, which has no name.
        routes[f"admin/{app}/{model}/<path:object_id>/"] = route
        for view in ("changelist", "add", "change", "delete", "history"):
            routes[f"admin:{app}_{model}_{view}"] = route
    return routes
