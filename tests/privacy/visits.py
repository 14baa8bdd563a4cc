"""Going to the site's addresses in a scene, and keeping what came back."""

import io
import logging
import re
import zipfile
from collections import defaultdict
from dataclasses import dataclass, replace
from functools import cached_property, partial
from http.cookies import SimpleCookie
from urllib.parse import urlencode

from django.apps import apps
from django.conf import settings
from django.db import connection
from django.http import HttpResponse
from django.test import Client

from battleship_site.config import logs
from salvo.domain.position import Position
from salvo.domain.rounds import preview_token
from series.domain.table import current_table
from sessions_app.domain import devices
from sessions_app.models import Entry
from tests.privacy.readings import Database, statements_run
from tests.privacy.routes import ROUTES, url_table
from tests.privacy.scenes import ADA, BO, DI
from tests.support.games import cookie_of, fresh
from tests.support.route_lists import ADMIN_SITE, PLAYER, ROLES
from tests.support.scratch import rolled_back

_CSRF = "c" * 32
_APPS = {"calls": "radio", "salvo": "salvo"}
# Enough for most actions to go through, if whoever sends them is let in.
FIELDS = {
    "name": "Bo",
    "reason": "Because.",
    "text": "Hello.",
    "coordinate": "J10",
    "shots": "O9",
    "message": "Bo: O9",
    "mode": "radio",
    "title": "Another",
    "language": "en",
    "time_zone": "UTC",
}


@dataclass(frozen=True)
class Request:
    route: str
    path: str
    role: str
    method: str = "GET"
    about: int | None = None  # The player whose fleet or row the address names.
    htmx: bool = False
    with_token: bool = True

    def __str__(self):
        extras = " by htmx" * self.htmx + " without a token" * (not self.with_token)
        return f"{self.method} {self.path} as {self.role}{extras}"


@dataclass
class Visit:
    request: Request
    response: HttpResponse
    writes: list[str]
    log: str
    messages: list[str]

    @property
    def status(self):
        return self.response.status_code

    @property
    def is_html(self):
        return self.response.get("Content-Type", "").startswith("text/html")

    @cached_property
    def body(self):
        content = self.response.content
        if content.startswith(b"PK"):
            with zipfile.ZipFile(io.BytesIO(content)) as archive:
                content = b"".join(map(archive.read, archive.namelist()))
        return content.decode(errors="surrogateescape")


class _Lines(logging.Handler):
    def __init__(self):
        super().__init__()
        self.lines, self.formatter = [], logs.Formatter()

    def emit(self, record):
        self.lines.append(self.format(record))


class Visitor:
    """Comes to each request afresh, and takes back whatever that request wrote."""

    roles = ROLES

    def __init__(self, scene, language="en"):
        self.scene, self._language, self._cookies = scene, language, {}
        self._client = Client(enforce_csrf_checks=True, raise_request_exception=False)
        self._moves = {}
        players = scene.words.players
        for role in (*ROLES, "Bo"):
            device = {"player": players[ADA], "Bo": players[BO]}.get(role, role)
            jar = {devices.COOKIE: cookie_of(device), settings.CSRF_COOKIE_NAME: _CSRF}
            if user := scene.users.get(role):
                self._client.cookies = SimpleCookie()
                self._client.force_login(user)
                jar |= {name: each.value for name, each in self._client.cookies.items()}
            self._cookies[role] = jar

    def visit(self, request, fields=None, *, also=None):
        """A POST sends `fields`, or else the route's usual ones and `also`."""
        [visit] = self._visits(request, self._fields(request, fields, also), None)
        return visit

    def visit_and_look(self, request, also, path):
        """The visit and, if it wrote anything, the host's visit to `path` before that is undone."""
        fields = self._fields(request, None, also)
        with self.scene.caches_of_its_own():
            return self._visits(request, fields, Request(request.route, path, "host"))

    def _visits(self, request, fields, look):
        with rolled_back():
            visits = [self._send(request, fields)]
            if look and visits[0].writes:
                visits.append(self._send(look, None))
        return visits

    def _fields(self, request, fields, also):
        if request.route == "sessions:live" and self._language != "en":
            return {"lang": self._language}
        if request.method == "POST" and not fields:
            return self._usual_fields(request.route) | (also or {})
        return fields

    def _usual_fields(self, route):
        session, moment = self.scene.session, self.scene.moment
        if moment is None or moment not in self._moves:
            self._moves[moment] = session.game.move(fresh(session))
        fields = FIELDS | ROUTES[route].fields | {"move": self._moves[moment]}
        if route == "salvo:resolve" and session.mode == "salvo" and session.is_locked:
            fields["previewed"] = preview_token(Position.of(session))
        if route in ("sessions:settings", "series:settings"):
            fields |= {f"options-{name}": value for name, value in session.options.items()}
        if route == "series:end_season":
            table = current_table(self.scene.series)
            fields |= {"number": table.season.number, "digest": table.digest}
        return fields

    def _send(self, request, fields):
        self._client.cookies = SimpleCookie(self._cookies[request.role])
        headers = {"HX-Request": "true"} if request.htmx else {}
        headers["Accept-Language"] = self._language
        if request.method == "POST":
            send = partial(self._client.post, content_type="application/x-www-form-urlencoded")
            fields = urlencode(fields, doseq=True)
            headers |= {"X-CSRFToken": _CSRF} if request.with_token else {}
        else:
            send = self._client.get
        writes, log = [], _Lines()

        def watch(execute, sql, values, *rest):
            if sql.startswith(("INSERT", "UPDATE", "DELETE")):
                writes.append(" ".join([sql, *map(str, values or ())]))
            return execute(sql, values, *rest)

        logging.root.addHandler(log)
        try:
            with connection.execute_wrapper(watch):
                response = send(request.path, fields, headers=headers)
        finally:
            logging.root.removeHandler(log)
        queued = getattr(getattr(response.wsgi_request, "_messages", None), "_queued_messages", [])
        messages = [message.message for message in queued]
        response.wsgi_request = None  # Thousands of responses are kept at once.
        return Visit(request, response, writes, "\n".join(log.lines), messages)

    def addresses(self):
        """A GET of each address, by the first role that is let in."""
        for name, (pattern, _) in url_table().items():
            if name not in ROUTES:  # test_every_route_is_known says so.
                continue
            role = ROUTES[name].gate.admits[0]
            for about, values in self._subjects(name, pattern):
                path = re.sub(r"\(\?P<(\w+)>.*?\)|<(?:\w+:)?(\w+)>", r"{\1\2}", pattern)
                path = "/" + re.sub("[$^]", "", path).format(**values)
                for query in ROUTES[name].queries:
                    yield Request(name, path + query, role, about=about)

    def views(self):
        """In every role, each address that can show this session; and what its actions answer."""
        for first in filter(self._can_show_the_session, self.addresses()):
            route = ROUTES[first.route]
            if "GET" in route.methods:
                yield from (replace(first, role=role) for role in ROLES)
            if route.gate is ADMIN_SITE:
                continue
            if "POST" in route.methods:
                yield replace(first, method="POST")
            if route.gate is PLAYER:
                path = f"{first.path}?player={self.scene.entries[BO].pk}"
                yield replace(first, path=path, method=route.methods[0], about=BO)
            if route.has_fragment:
                yield from (replace(first, method=method, htmx=True) for method in route.methods)

    def attempts(self):
        """All that `views` leaves out, because the stage makes no difference to it."""
        for first in self.addresses():
            route = ROUTES[first.route]
            if is_of_other_game(first.route, self.scene):
                if route.gate is not ADMIN_SITE:
                    yield replace(first, method=route.methods[0])
                continue
            for method in ("GET", "POST"):
                if method not in route.methods:
                    yield replace(first, method=method)
                elif method == "POST" or not self._can_show_the_session(first):
                    yield from (replace(first, method=method, role=role) for role in ROLES)

    def _can_show_the_session(self, request):
        if is_of_other_game(request.route, self.scene) or "accounts" in request.route:
            return False
        return not request.path.startswith("/admin/") or "_change" in request.route

    def _subjects(self, name, pattern):
        scene, entries = self.scene, self.scene.entries
        values = {
            "code": scene.session.code,
            "slug": scene.host.slug,
            "pk": entries[BO].pk,
            "number": 1,
            "player": 2,
            **ROUTES[name].parameters(scene),
        }
        if "<int:seed>" in pattern:
            return [(player, values | {"seed": entries[player].seed}) for player in (BO, DI)]
        if model := re.match(r"admin/(\w+)/(\w+)/<path:object_id>", pattern):
            rows = self._rows(apps.get_model(*model.groups()), every=name.endswith("_change"))
            return [(about, values | {"object_id": pk}) for about, pk in rows]
        return [(None, values)]

    def _rows(self, model, *, every):
        """The latest row about each player, if `every` and rows are about players; else one."""
        players = {entry.pk: player for player, entry in enumerate(self.scene.entries)}
        latest = {}
        for row in model.objects.order_by("pk"):
            entry = row.pk if isinstance(row, Entry) else getattr(row, "entry_id", None)
            latest[players.get(entry) if every else None] = row.pk
        return latest.items() or [(None, 1)]


class ReturningVisitor(Visitor):
    """Makes a request again, at another stage or in a twin, only if the answer can be another.

    It cannot if the site used nothing but the database, and each statement gives what it gave.
    """

    def __init__(self, scene, language="en"):
        super().__init__(scene, language)
        self._earlier, self._databases = {}, defaultdict(Database)

    def _visits(self, request, fields, look):
        scene, key = self.scene, (request, repr(fields), look)
        assert scene.moment, "Only within Scene.at is the database known to stand still."
        database = self._databases[scene.moment]
        if key in self._earlier:
            statements, results, visits = self._earlier[key]
            if database.results_of(statements) == results:
                return visits
        looks = scene.looks_elsewhere
        with statements_run() as statements:
            visits = super()._visits(request, fields, look)
        if scene.looks_elsewhere == looks:
            statements = statements[1:-2]  # Without the making and undoing of our own savepoint.
            self._earlier[key] = statements, database.results_of(statements), visits
        return visits


def is_of_other_game(route, scene):
    if route == "calls:lengths":  # It is asked before there is a session.
        return False
    app = re.sub("^admin[:/]", "", route)[:5]
    return _APPS.get(app, scene.mode) != scene.mode
