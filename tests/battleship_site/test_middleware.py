import gzip

import pytest
from django.http import HttpResponse

from battleship_site import middleware
from battleship_site.config import environment


@pytest.mark.parametrize(
    ("trusted", "peer", "forwarded", "client_address"),
    [
        ([], "127.0.0.1", "203.0.113.7", "127.0.0.1"),
        (["127.0.0.1"], "198.51.100.2", "203.0.113.7", "198.51.100.2"),
        (["127.0.0.1"], "127.0.0.1", "203.0.113.7", "203.0.113.7"),
        (["127.0.0.1"], "::ffff:127.0.0.1", "2001:DB8::7", "2001:db8::7"),
        (["127.0.0.1"], "127.0.0.1", "198.51.100.9, 203.0.113.7", "203.0.113.7"),
        (["10.0.0.0/8"], "10.0.0.2", "198.51.100.9, 203.0.113.7, 10.0.0.3", "203.0.113.7"),
        (["127.0.0.1"], "127.0.0.1", "203.0.113.7, nonsense", "127.0.0.1"),
    ],
)
def test_only_trusted_proxies_can_say_who_the_client_is(
    rf, settings, trusted, peer, forwarded, client_address
):
    settings.TRUSTED_PROXIES = environment.proxy_networks(trusted)
    request = rf.get("/", REMOTE_ADDR=peer, HTTP_X_FORWARDED_FOR=forwarded)
    assert middleware.client_address(lambda seen: seen.META["REMOTE_ADDR"])(request) == (
        client_address
    )


@pytest.mark.parametrize(("path", "private"), [("/g/ABCD/live/", False), ("/g/ABCD/board/", True)])
def test_the_feed_neither_sees_nor_sets_cookies(rf, path, private):
    def view(request):
        response = HttpResponse(str(request.COOKIES), headers={"Vary": "Cookie, Accept-Encoding"})
        response.set_cookie("new", "1")
        return response

    response = middleware.cookieless_feed(view)(rf.get(path, HTTP_COOKIE="old=1"))
    assert (b"old" in response.content) == bool(response.cookies) == private
    assert response["Vary"] == ("Cookie, Accept-Encoding" if private else "Accept-Encoding")


def test_a_view_may_allow_caching(rf):
    cached = middleware.uncached_by_default(
        lambda request: HttpResponse(headers={"Cache-Control": "max-age=60"})
    )
    assert cached(rf.get("/"))["Cache-Control"] == "max-age=60"


@pytest.mark.django_db
@pytest.mark.parametrize("path", ["/", "/accounts/login/", "/nowhere/"])
def test_pages_are_compressed_uncached_and_under_a_strict_policy(client, path):
    response = client.get(path, headers={"Accept-Encoding": "gzip"})
    assert b"<html" in gzip.decompress(response.content)
    assert "no-store" in response["Cache-Control"]
    policy = dict(part.split(" ", 1) for part in response["Content-Security-Policy"].split("; "))
    assert policy["default-src"] == policy["frame-ancestors"] == "'none'"
    assert policy["script-src"] == policy["style-src"] == policy["form-action"] == "'self'"
