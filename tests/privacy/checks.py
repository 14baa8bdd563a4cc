"""What must hold of every visit. Each check yields a sentence for each fault that it finds."""

import re
from base64 import b64encode, urlsafe_b64encode
from dataclasses import dataclass
from functools import lru_cache
from html.parser import HTMLParser
from itertools import takewhile
from operator import eq
from urllib.parse import urlsplit

from django.conf import settings

from fleets.placement import fleet_key
from sessions_app.models import Hold
from tests.privacy.routes import ROUTES
from tests.privacy.scenes import ADA, DI, ED, OTHER_TOTALS, STAGES
from tests.privacy.visits import is_of_other_game
from tests.support.route_lists import ADMIN_SITE, ANYONE, PLAYER

# Salvo's moderator may see everything (S1), but the dashboard is meant for a shared screen.
_MODERATORS_OWN = {
    f"salvo:{name}" for name in ("ocean", "messages", "workbook", "shots_csv", "resolve", "enter")
}
_REVIEWS = {"calls:review", "admin:calls_elimination_change", "admin:calls_unverifiedfleet_change"}


def walk(visitor, stage, requests, *, with_twin=True):
    """Make the requests that `requests()` gives at that stage, and list every fault."""
    scene, faults = visitor.scene, []
    with scene.at(stage):
        secrets = Secrets(scene)
        visits = [visitor.visit(request) for request in requests()]
    for visit in visits:
        found = [*access(visit, scene), *safe_get(visit), *headers(visit), *secrets.leaked(visit)]
        faults += [f"{visit.request} {fault}" for fault in found]
    # Roles that were given the same answer need no second look.
    distinct = {(visit.request.path, comparable(visit)): visit for visit in visits}.values()
    for visit in distinct:
        if visit.is_html:
            faults += [f"{visit.request} {fault}" for fault in _faults_of_markup(visit.body)]
    compared = [v for v in distinct if is_meant_for(v.request) and not may_differ(v.request, scene)]
    # Closing Salvo makes everything public.
    if with_twin and (scene.mode, stage) != ("salvo", "closed"):
        faults += _against_twin(visitor, compared, stage, twin=True)
    if with_twin and scene.kind == "radio" and stage in ("playing", "finished"):
        public = [v for v in compared if ROUTES[v.request.route].gate in (ANYONE, PLAYER)]
        faults += _against_twin(visitor, public, stage, twin=OTHER_TOTALS)
    return faults


def _against_twin(visitor, visits, stage, twin):
    with visitor.scene.at(stage, twin=twin):
        return [
            f"{visit.request} {fault}"
            for visit in visits
            for fault in difference(visit, visitor.visit(visit.request))
        ]


def is_meant_for(request):
    gate = ROUTES[request.route].gate
    return request.role in gate.admits and not (gate is PLAYER and request.about is not None)


def access(visit, scene):
    request, route = visit.request, ROUTES[visit.request.route]
    if visit.status >= 500:
        yield f"crashed: {visit.log[-300:]}"
    elif is_of_other_game(request.route, scene):
        if visit.status != 404:
            yield f"answered {visit.status} for the other game"
    elif request.method not in route.methods:
        # The feed sees no cookie, so it fails the CSRF check first. The admin's views take any.
        if visit.writes or (visit.status not in (403, 405) and route.gate is not ADMIN_SITE):
            yield f"answered {visit.status}, but takes only {route.methods}"
    elif not is_meant_for(request):
        if not _is_turned_away(visit, scene):
            yield f"was let in ({visit.status})"
        elif visit.writes:
            yield f"was turned away, but wrote: {visit.writes[0]}"
    elif request.method == "GET":
        wanted = _status_of_page(request, scene)
        if wanted not in (None, visit.status) or _is_turned_away(visit, scene):
            yield f"answered {visit.status}"
    elif visit.status == 405 or (visit.status == 403 and route.gate is not ADMIN_SITE):
        yield f"answered {visit.status}"


def _status_of_page(request, scene):
    """For a viewer who is let in. None where it depends on more than privacy."""
    is_closed, is_sunk = scene.stage == "closed", request.about == DI and scene.stage in STAGES[1:]
    match request.route:
        case "calls:review":
            return 200 if is_sunk else 403
        case "calls:fleet":
            return 200 if is_sunk and is_closed else 403
        case "calls:rival":
            return 200 if scene.kind == "fire" and scene.stage in STAGES[1:] else 403
        case "calls:call" if scene.kind == "fire":
            return 422
        case "calls:call" if scene.kind == "short" and "coordinate" in request.path:
            return 422
        case "salvo:ahead" | "salvo:substitute" if (
            scene.kind == "salvo" and scene.stage == "playing"
        ):
            return 409  # This game does not have those house rules.
        case "salvo:replay":
            return 200 if is_closed else 404
    is_plain = scene.stage == "playing" and not request.route.startswith("admin")
    return 200 if is_plain and ROUTES[request.route].has_page else None


def _is_turned_away(visit, scene):
    request, gate, response = visit.request, ROUTES[visit.request.route].gate, visit.response
    if gate is ANYONE:
        return False
    if gate.sentence and request.role in scene.users:
        return visit.status == 403 and gate.sentence in visit.body
    target = urlsplit(response.get("Location") or response.get("HX-Redirect", "")).path
    if request.route == "admin:logout":
        return target == "/admin/"
    return target == gate.sends_to.format(code=scene.session.code)


def safe_get(visit):
    # A wrong guess at a private link is counted, however it is made.
    writes = [sql for sql in visit.writes if "accounts_failedguess" not in sql]
    if visit.request.method == "GET" and writes:
        yield f"wrote: {writes[0]}"


def headers(visit):
    response = visit.response
    policy = response.get("Content-Security-Policy", "")
    directives = {each.strip() for each in policy.split(";")}
    # A policy that names no source of scripts or styles, as the feed's does, allows none.
    code = {each for each in directives if each.startswith(("script-src", "style-src"))}
    if "default-src 'none'" not in directives or code - {"script-src 'self'", "style-src 'self'"}:
        yield f"has the policy {policy!r}"
    private = not ROUTES[visit.request.route].may_be_kept or response.cookies
    if private and "no-store" not in response.get("Cache-Control", ""):
        yield "may be cached"
    if response.get("Referrer-Policy") != "same-origin":
        yield "would pass a private address on to another site"


@lru_cache(maxsize=500)
def _faults_of_markup(html):
    return _Markup(html).faults


class _Markup(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.faults, self._needs_token = [], False
        self.feed(html)

    def handle_starttag(self, tag, pairs):
        element = {name: value or "" for name, value in pairs}
        is_code = tag == "script" and element.get("type") != "application/json"
        if tag == "style" or (is_code and "src" not in element):
            self.faults.append(f"has an inline {tag}")
        for name, value in element.items():
            if re.match("style$|on[a-z]{3}|hx-on", name) or value.startswith(
                ("javascript:", "js:")
            ):
                self.faults.append(f"has <{tag} {name}>, which the policy blocks")
        if re.match(r"(\w+:)?//", element.get("src", "")):
            self.faults.append(f"loads {element['src']}")
        if tag == "form":
            self._needs_token = element.get("method", "").lower() == "post"
        elif element.get("name") == "csrfmiddlewaretoken":
            self._needs_token = False

    def handle_endtag(self, tag):
        if tag == "form" and self._needs_token:
            self.faults.append("has a form without a CSRF token")


@dataclass(frozen=True)
class _Secret:
    name: str
    spellings: tuple[str, ...]
    roles: tuple[str, ...] = ()
    route: str = ""  # The one route on which anybody who is let in may have it.


class Secrets:
    """The scene's real secrets, in the spellings in which a slip would print them."""

    def __init__(self, scene):
        self._all = list(_secrets_of(scene))

    def leaked(self, visit):
        request, response = visit.request, visit.response
        sent = f"{visit.body}\n{response.serialize_headers().decode()}"
        cookies = " ".join(each.value for each in response.cookies.values())
        for secret in self._all:
            is_entitled = request.role in secret.roles or request.route == secret.route
            for spelling in secret.spellings:
                if spelling in visit.log:
                    yield f"logged {secret.name}"
                is_sent = spelling in sent or spelling in cookies
                if is_sent and not is_entitled and spelling not in request.path:
                    yield f"gave away {secret.name}"


def _secrets_of(scene):
    key, is_closed = bytes(scene.session.game_key), scene.stage == "closed"
    is_public = is_closed and scene.mode == "salvo"
    yield _Secret("the game key", _spell(key), route="sessions:record" * is_public)
    yield _Secret("the site's key", (settings.SECRET_KEY,))
    yield _Secret("an invitation", (scene.invitation.token,), ("admin",))
    yield _Secret("a private reason", (scene.words.private_reason,), ("host", "admin"))
    yield _Secret("a password", tuple(user.password for user in scene.users.values()))
    yield _Secret("a device", tuple(Hold.objects.values_list("device", flat=True)))
    yield _Secret("a pairing number", (scene.pairing.number,))
    for name, (text, roles) in scene.secrets.items():
        yield _Secret(name, (text,), roles)
    for each in scene.session.substitutions.all():
        yield _Secret(
            "a substitute's rejoin code", (each.seat.rejoin_code, each.seat.grouped_rejoin_code)
        )
        yield _Secret("a substitute's link", (each.seat.links.get().token,), ("host",))
    for player, entry in enumerate(scene.entries):
        seat, own = entry.seat, ("player",) * (player == ADA)
        codes = (seat.rejoin_code, seat.grouped_rejoin_code)
        yield _Secret(f"the rejoin code of {entry.name}", codes, own)
        links = tuple(seat.links.values_list("token", flat=True))
        yield _Secret(f"the link of {entry.name}", links, ("host",))
        if entry.seed and not (is_closed and player in (ADA, DI, ED)):
            spellings = _spell(fleet_key(key, entry.seed))
            route = "calls:proof" * (player == ADA)
            yield _Secret(f"the fleet key of {entry.name}", spellings, route=route)


def _spell(key):
    encoded = (encode(key).decode().rstrip("=") for encode in (b64encode, urlsafe_b64encode))
    return (key.hex(), key.hex().upper(), repr(key)[2:20], *encoded)


def may_differ(request, scene):
    """Whether the rules let this viewer see something that differs between twins."""
    is_review = request.route in _REVIEWS and request.about in (DI, ED)
    if (request.route, request.method) == ("calls:cards", "POST"):
        return True  # The logged printing of a paper seat (R21). test_walk looks at what it shows.
    # In a short game a review shows only the calls that hit, and those are the same (R18).
    return (is_review and scene.kind not in ("short", "fire")) or request.route in _MODERATORS_OWN


def difference(visit, twin):
    first, second = comparable(visit), comparable(twin)
    if first != second:
        at = sum(1 for _ in takewhile(bool, map(eq, first, second)))
        here = slice(max(0, at - 60), at + 60)
        yield f"depends on what is hidden: {first[here]!r} against {second[here]!r}"


def comparable(visit):
    """All of the response but what is drawn at random: a form's tokens, or a successor's code."""
    drawn = ("Location", "HX-Redirect") if visit.writes else ()
    kept = [pair for pair in visit.response.items() if pair[0] not in drawn]
    body = re.sub(r'((?:csrfmiddlewaretoken|once)" value="|X-CSRFToken": ?")\w+', "", visit.body)
    return f"{visit.status} {body} {kept}"
