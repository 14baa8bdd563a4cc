"""The walk's checks can fail: each is shown a view with the very fault that it looks for."""

import logging

import pytest
from django.http import HttpResponse
from django.urls import path, resolve

from battleship_site import urls
from calls.domain.fleets import fleet_of
from common.spreadsheets import xlsx_response
from fleets.placement import fleet_key
from salvo.domain.position import Position
from sessions_app.models import Notice, Session
from tests.privacy import checks
from tests.privacy.routes import ROUTES, url_table
from tests.privacy.scenes import BO, DI, STAGES, Scene
from tests.privacy.visits import Request, ReturningVisitor, Visitor

pytestmark = [pytest.mark.django_db, pytest.mark.usefixtures("still_clock")]


def cells(session, player):
    return sorted(map(str, fleet_of(session, session.entries.all()[player]).cells))


def key_of(session):
    return bytes(session.game_key)


def seat_of_bo(session):
    return session.entries.all()[BO].seat


def bo_in_salvo(session):
    return Position.of(session).game.ocean.ships_of(BO + 1)


PLANTED = {
    "radio": [
        (lambda s: key_of(s).hex(), "gave away the game key"),
        (lambda s: xlsx_response("a", {"a": [[key_of(s).hex()]]}), "gave away the game key"),
        (lambda s: fleet_key(key_of(s), s.entries.all()[DI].seed).hex(), "the fleet key of Di"),
        (lambda s: seat_of_bo(s).grouped_rejoin_code, "gave away the rejoin code of Bo"),
        (lambda s: HttpResponse(headers={"Via": seat_of_bo(s).rejoin_code}), "rejoin code of Bo"),
        (lambda s: logging.getLogger().error(key_of(s).hex()), "logged the game key"),
        (lambda s: cells(s, BO)[-1], "depends on what is hidden"),
        (lambda s: cells(s, DI), "depends on what is hidden"),
        (lambda s: len(set(cells(s, BO)) & {c.coordinate for c in s.calls.all()}), "is hidden"),
        (lambda s: Notice.objects.create(session=s), "wrote: INSERT"),
        (lambda s: HttpResponse(headers={"Cache-Control": "max-age=9"}), "may be cached"),
        (lambda s: HttpResponse(headers={"Content-Security-Policy": "a"}), "has the policy"),
        (lambda s: "<script>go()</script>", "has an inline script"),
        (lambda s: "<a onclick='go()'>", "which the policy blocks"),
        (lambda s: "<form method='post'></form>", "without a CSRF token"),
    ],
    "salvo": [
        (lambda s: bo_in_salvo(s)[-1].cells[0], "depends on what is hidden"),
        (lambda s: sum(map(Position.of(s).game.is_sunk, bo_in_salvo(s))), "is hidden"),
        (lambda s: len(s.orders.last().cells), "depends on what is hidden"),
        (
            lambda s: Position.of(s).game.rounds[0].volleys[BO + 1].cells,
            "depends on what is hidden",
        ),
        (lambda s: seat_of_bo(s).links.get().token, "gave away the link of Bo"),
    ],
}


@pytest.fixture
def plant(monkeypatch):
    """Put a view in the place of the one that answers at an address."""

    def put(address, view):
        pattern = resolve(address).tried[-1][-1]
        monkeypatch.setattr(pattern, "callback", view)

    return put


@pytest.mark.parametrize("mode", PLANTED)
def test_each_planted_leak_is_found(plant, mode):
    def leaky(request, code):
        leak, _ = PLANTED[mode][int(request.GET["leak"])]
        answer = leak(Session.objects.get(code=code))
        return answer if isinstance(answer, HttpResponse) else HttpResponse(str(answer))

    visitor = ReturningVisitor(scene := Scene(mode))
    plant(address := f"/g/{scene.session.code}/roster/", leaky)
    requests = [
        Request("sessions:roster", f"{address}?leak={number}", "stranger")
        for number in range(len(PLANTED[mode]))
    ]
    faults = checks.walk(visitor, "playing", lambda: requests)
    for request, (_, wanted) in zip(requests, PLANTED[mode], strict=True):
        assert any(f.startswith(str(request)) and wanted in f for f in faults), request


def test_a_leak_at_one_stage_is_found_after_the_page_was_harmless_at_others(plant):
    def leaky(request, code):
        session = Session.objects.get(code=code)
        return HttpResponse(key_of(session).hex() if session.stage() == "paused" else "")

    visitor = ReturningVisitor(scene := Scene("salvo"))
    plant(address := f"/g/{scene.session.code}/roster/", leaky)
    request = Request("sessions:roster", address, "stranger")
    found = [checks.walk(visitor, stage, lambda: [request]) for stage in STAGES[:3]]
    assert found == [[], [], [f"{request} gave away the game key"]]


def test_an_open_door_is_found(plant):
    visitor = Visitor(scene := Scene("radio"))
    plant(address := scene.session.dashboard_url, lambda request, code: HttpResponse())
    requests = [Request("sessions:dashboard", address, role) for role in ("host", "admin")]
    assert checks.walk(visitor, "registration", lambda: requests) == [
        f"GET {address} as admin was let in (200)"
    ]


def test_a_new_route_is_noticed_even_without_a_name():
    table = url_table([*urls.urlpatterns, path("backstage/", HttpResponse)])
    assert table.keys() - ROUTES.keys() == {"backstage/"}


@pytest.mark.parametrize(
    ("mode", "sealed", "stage", "shown"),
    [
        ("radio", False, "registration", True),
        ("radio", True, "registration", False),
        ("radio", True, "playing", True),
        ("salvo", False, "playing", True),
    ],
)
def test_twins_differ_on_a_players_own_board_unless_it_is_sealed(mode, sealed, stage, shown):
    visitor = Visitor(scene := Scene(mode, sealed=sealed))
    boards = []
    for twin in (False, True):
        with scene.at(stage, twin=twin):
            boards.append(visitor.visit(Request("sessions:board", scene.session.board_url, "Bo")))
    assert boards[0].status == 200
    assert any(checks.difference(*boards)) == shown
