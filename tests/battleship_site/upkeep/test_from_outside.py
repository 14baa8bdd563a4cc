"""The status page's view of the site through a proxy on loopback, which has one fault at a time."""

import ipaddress
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx
import pytest
from django.test import Client

from battleship_site.upkeep import from_outside
from benchmarks.rig.server import free_port
from sessions_app.domain import due

PHONE = "203.0.113.7"


class Proxy(BaseHTTPRequestHandler):
    def do_GET(self):
        fault, kept = self.server.fault, self.server.kept
        headers = {"X-Forwarded-Proto": "http", "X-Forwarded-For": PHONE}
        if fault == "forwards no address":
            del headers["X-Forwarded-For"]
        if fault != "caches" or self.path not in kept:
            kept[self.path] = Client(headers=headers).get(self.path)
        response = kept[self.path]
        status, headers, body = response.status_code, dict(response.headers), response.content
        if fault == "strips headers":
            del headers["X-Poll-Wait"]
        elif fault == "is another site":
            headers, body = {}, b'{"answer": "forged"}'
        elif fault == "redirects":
            status, headers, body = 302, {"Location": "/parked/"}, b""
        elif fault == "loops":
            status, headers, body = 301, {"Location": self.server.url + self.path}, b""
        elif fault == "is impatient" and len(kept) > 1:
            status, headers, body = 504, {}, b""
        self.send_response(status)
        for header in headers.items():
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(body)


@pytest.fixture
def proxy(db, settings):
    with ThreadingHTTPServer(("127.0.0.1", 0), Proxy) as server:
        server.fault, server.kept = "", {}
        server.url = settings.PUBLIC_URL = f"http://127.0.0.1:{server.server_port}"
        settings.TRUSTED_PROXIES = [ipaddress.ip_network("127.0.0.1")]
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def wrong():
    found = from_outside.findings()
    return {each.subject: f"{each.facts} {each.advice}" for each in found if each.advice}


def test_a_good_proxy_leaves_only_the_address_and_https_to_mend(proxy, admin_client):
    assert list(wrong()) == ["Public address", "https"]
    assert "works only on this computer" in admin_client.get("/admin/status/").text


@pytest.mark.parametrize(
    ("fault", "subject", "words"),
    [
        ("is another site", "Public address", "does not lead here: something else answered"),
        ("redirects", "Public address", "302, leading on to /parked/"),
        ("loops", "https", "X-Forwarded-Proto"),
        ("caches", "Live updates", "Turn caching off"),
        ("strips headers", "Live updates", "X-Poll-Wait"),
        ("forwards no address", "Players' addresses", "set the header X-Forwarded-For"),
    ],
)
def test_each_fault_is_named_with_its_cure(proxy, fault, subject, words):
    proxy.fault = fault
    assert words in wrong()[subject]
    assert all(path.startswith("/echo/") for path in proxy.kept)


def test_a_proxy_that_is_not_trusted_is_named(proxy, settings):
    settings.TRUSTED_PROXIES = []
    assert "Add 127.0.0.1 to BATTLESHIP_TRUSTED_PROXIES" in wrong()["Players' addresses"]


def test_an_address_at_which_nothing_answers(settings):
    settings.PUBLIC_URL = f"http://127.0.0.1:{free_port()}"
    assert "nothing answered" in wrong()["Public address"]


@pytest.mark.parametrize("url", ["", "http://laptop.local:8000"])
def test_without_a_public_address_nothing_is_asked(admin_client, settings, monkeypatch, url):
    settings.PUBLIC_URL = url
    monkeypatch.delattr(httpx, "get")
    assert "one of the three ways" in admin_client.get("/admin/status/").text


@pytest.mark.parametrize(("fault", "words"), [("", "still arrived"), ("is impatient", "gave up")])
def test_a_long_wait_is_tried_on_request(proxy, admin_client, monkeypatch, fault, words):
    proxy.fault = fault
    monkeypatch.setattr(from_outside, "HOLD_SECONDS", 0.01)
    monkeypatch.setattr(due.keeping_time, "is_set", lambda: True)
    assert words in admin_client.post("/admin/status/", {"action": "hold"}, follow=True).text


def test_the_echo_answers_nobody_else(client, db):
    assert client.get("/echo/", {"question": "guess"}).status_code == 404
