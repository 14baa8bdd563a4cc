"""The site behind the real Caddy and the real nginx, configured as deploy/ has them."""

import http.client
import ssl
from pathlib import Path

import pytest

from tests.battleship_site.server.caddy import Caddy
from tests.battleship_site.server.live_game import LiveGame, history_in, probed, wait_for_held
from tests.battleship_site.server.nginx import HAS_IPV6, Nginx
from tests.support.server import ADMIN_PASSWORD, ADMIN_USER

pytestmark = pytest.mark.slow


@pytest.fixture(params=[Caddy, Nginx], ids=["caddy", "nginx"])
def proxy(request, tmp_path):
    return request.param(tmp_path)


@pytest.fixture
def site(make_server, proxy):
    server = probed(make_server, {"BATTLESHIP_PUBLIC_URL": proxy.public_url}).start()
    with proxy.to(server):
        yield server


def connections_to(server):
    """The ports from which connections to the server are open, from Linux's own table."""
    rows = (line.split() for line in Path("/proc/net/tcp").read_text().splitlines()[1:])
    return {row[1] for row in rows if row[2].endswith(f":{server.port:04X}") and row[3] == "01"}


@pytest.mark.skipif(not HAS_IPV6, reason="This machine has no IPv6 loopback address.")
@pytest.mark.parametrize("proxy", [Nginx], indirect=True)
def test_nginx_answers_on_ipv6_too(proxy, site):
    tls = ssl.create_default_context(cafile=proxy.folder / "fullchain.pem")
    tls.check_hostname = False
    for connection, status in [
        (http.client.HTTPConnection("::1", proxy.http_port), 301),
        (http.client.HTTPSConnection("::1", proxy.port, context=tls), 200),
    ]:
        connection.request("GET", "/rules/", headers=proxy.headers)
        assert connection.getresponse().status == status
        connection.close()


def test_visitors_get_https_and_cannot_forge_their_address(proxy, site):
    plain = site.client().get("/rules/?a=1")
    assert (plain.status, plain.headers["Location"]) == (301, f"{proxy.public_url}/rules/?a=1")
    page = proxy.client().get("/accounts/login/")
    assert "; Secure" in page.headers["Set-Cookie"]
    assert "max-age" in page.headers["Strict-Transport-Security"]
    assert proxy.client().sign_in(ADMIN_USER, ADMIN_PASSWORD).get("/admin/").status == 200

    guesses = (
        proxy.client(headers={"X-Forwarded-For": f"203.0.113.{n}"}).post(
            "/accounts/login/", {"username": ADMIN_USER, "password": "wrong"}
        )
        for n in range(30)
    )
    assert any(answer.status == 429 for answer in guesses), "a forged address was believed"
    elsewhere = {"X-Forwarded-Proto": "https", "X-Forwarded-For": "203.0.113.99"}
    site.client(headers={**elsewhere, "Origin": proxy.public_url}).sign_in(
        ADMIN_USER, ADMIN_PASSWORD
    )


def test_a_crowds_next_polls_reuse_the_connections_to_the_site(proxy, site):
    game = LiveGame(proxy.client().sign_in(ADMIN_USER, ADMIN_PASSWORD), proxy.client)
    phones, seen = [proxy.connection() for _ in range(200)], []
    for calls in (["A1"], ["A1", "B2"]):
        path = f"{game.feed_path}?after={game.revision()}"
        for phone in phones:
            phone.request("GET", path, headers=proxy.headers)
        wait_for_held(site, len(phones))
        seen.append(connections_to(site))
        game.call(calls[-1])
        assert {tuple(history_in(p.getresponse().read().decode())) for p in phones} == {(*calls,)}
    assert len(seen[0]) >= len(phones)
    assert len(seen[1] - seen[0]) <= 2


def test_while_the_site_is_away_a_page_retries_and_no_token_is_logged(proxy, site):
    proxy.client().post("/accounts/invitation/s3cret/")
    site.stop()
    page = proxy.client().get("/g/ABCD/seat/s3cret/")
    assert (page.status, page.headers.get_content_type()) == (502, "text/html")
    assert '<meta http-equiv="refresh"' in page.text
    assert "Stand by" in page.text
    assert "X-Poll-Wait" not in page.headers
    assert "/accounts/invitation/[hidden]" in site.log
    assert "s3cret" not in proxy.log + site.log
