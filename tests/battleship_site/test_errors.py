import pytest
from django.core.exceptions import BadRequest, PermissionDenied
from django.db import OperationalError
from django.http import Http404
from django.shortcuts import get_object_or_404
from django.test import Client
from django.urls import path

from accounts.models import User
from battleship_site import urls
from battleship_site.server.wsgi import REFUSAL
from common.errors import Refused

FAULTS = {
    "bad": BadRequest("internals"),
    "forbidden": Refused("Only <b>hosts</b> may.", status=403),
    "unexplained": PermissionDenied("internals"),
    "missing": Refused("No session has that code.", status=404),
    "lost": Http404("internals"),
    "bug": KeyError("internals"),
    "outage": OperationalError("internals"),
}


class Urls:
    def fail(request, name):  # noqa: N805
        raise FAULTS[name]

    urlpatterns = [
        path("fail/<name>/", fail),
        path("nobody/", lambda request: get_object_or_404(User, pk=0)),
        *urls.urlpatterns,
    ]
    handler400, handler500 = urls.handler400, urls.handler500


@pytest.fixture
def client(settings):
    settings.ROOT_URLCONF = Urls
    return Client(raise_request_exception=False, enforce_csrf_checks=True)


def assert_ours(response, status, sentence):
    assert response.status_code == status
    assert sentence in response.text
    assert "Radio Battleship" in response.text
    assert 'rel="stylesheet"' in response.text
    assert "internals" not in response.text
    assert "Content-Security-Policy" in response


@pytest.mark.django_db
@pytest.mark.parametrize(
    ("address", "status", "sentence"),
    [
        ("/fail/forbidden/", 403, "Only &lt;b&gt;hosts&lt;/b&gt; may."),
        ("/fail/unexplained/", 403, "is not open to you"),
        ("/fail/missing/", 404, "No session has that code."),
        ("/fail/lost/", 404, "There is no page at this address"),
        ("/nobody/", 404, "There is no page at this address"),
        ("/nowhere/", 404, "There is no page at this address"),
    ],
)
def test_refusals_are_pages_of_the_site(client, address, status, sentence):
    assert_ours(client.get(address), status, sentence)


@pytest.mark.parametrize(
    ("name", "status", "sentence"),
    [
        ("bad", 400, "arrived damaged"),
        ("bug", 500, "Something went wrong"),
        ("outage", 503, "cannot reach its records"),
    ],
)
def test_faults_are_explained_without_the_database(client, name, status, sentence):
    assert_ours(client.get(f"/fail/{name}/"), status, sentence)


@pytest.mark.django_db
def test_a_failed_csrf_check_says_what_to_do(client):
    assert_ours(client.post("/accounts/login/"), 403, "Allow cookies")
    client.get("/accounts/login/")
    assert_ours(client.post("/accounts/login/"), 403, "reload the page")


def test_an_unknown_host_is_told_which_setting_to_change(client, caplog):
    response = client.get("/", headers={"Host": "<i>.example"})
    assert_ours(response, 400, "&lt;i&gt;.example: if you run it, restart it")
    assert "--url or BATTLESHIP_PUBLIC_URL" in response.text
    assert ["--url or BATTLESHIP_PUBLIC_URL" in message for message in caplog.messages] == [True]


@pytest.mark.parametrize(
    ("status", "sentence"), [(408, "took too long"), (413, "2 MB"), (503, "Too many uploads")]
)
def test_a_body_that_the_front_refused_is_explained(client, status, sentence):
    assert_ours(client.post("/accounts/login/", **{REFUSAL: status}), status, sentence)


def test_a_page_that_comes_before_the_language_is_chosen_still_follows_the_browser(client):
    response = client.get("/", headers={"Host": "elsewhere.test", "Accept-Language": "de"})
    assert '<html lang="de">' in response.text


def test_a_body_over_the_limit_is_refused_unread(client):
    response = client.post("/accounts/login/", b"x" * (2 * 2**20 + 1), "text/plain")
    assert_ours(response, 413, "2 MB")
