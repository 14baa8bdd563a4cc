"""The recipe for a computer at home, with Caddy standing in for Tailscale Funnel.

Funnel ends https on the computer itself and passes each request to loopback, through the same Go
library as Caddy. It keeps Host, and sets the four headers below whatever the visitor sent.
"""

import re

import pytest

from benchmarks.rig.games import Game
from tests.battleship_site.server.caddy import Caddy
from tests.support.server import ADMIN_PASSWORD, ADMIN_USER

FUNNEL = """
{
}
https://{$BATTLESHIP_HOST} {
\treverse_proxy {$BATTLESHIP_UPSTREAM} {
        lb_try_duration 10s
        header_up X-Forwarded-For 203.0.113.7
        header_up X-Forwarded-Host {hostport}
        header_up X-Forwarded-Proto https
        header_up Tailscale-Funnel-Request ?1
    }
}
"""


@pytest.mark.slow
def test_one_flag_serves_a_game_through_the_tunnel(make_server, tmp_path):
    tunnel = Caddy(tmp_path)
    tunnel.source = tmp_path / "funnel"
    tunnel.source.write_text(FUNNEL.replace("https://{$BATTLESHIP_HOST}", f":{tunnel.port}"))
    url, certificate = f"https://127.0.0.1:{tunnel.port}", tmp_path / "fullchain.pem"
    tunnel.headers = {"Origin": url}
    trusted = tmp_path / "trusted.pem"
    env = {"BATTLESHIP_PUBLIC_URL": None, "SSL_CERT_FILE": str(trusted)}
    server = make_server(env=env, arguments=["--url", url, "--workers", "1"]).start()

    def verdicts():
        page = host.get("/admin/status/").text
        return dict(re.findall(r"<dt>(https|Live updates|Players).* <span>(.*)</span>", page))

    (tmp_path / "other").mkdir()
    Caddy(tmp_path / "other")._make_certificate()
    trusted.write_bytes((tmp_path / "other" / certificate.name).read_bytes())
    with tunnel.to(server):
        host = tunnel.client().sign_in(ADMIN_USER, ADMIN_PASSWORD)
        assert verdicts() == {"https": "Needs attention"}
        trusted.write_bytes(certificate.read_bytes())
        assert verdicts() == {"https": "Fine", "Live updates": "Fine", "Players": "Fine"}

        game = Game.start(tunnel, host, "radio", ["Ada", "Bo"])
        assert f"{url}/g/{game.code}/" in host.get(f"/organize/{game.code}/share/").text
        waiting = tunnel.connection()
        waiting.request("GET", f"/g/{game.code}/live/?after={game.state()['revision']}")
        game.act("call", coordinate="E4")
        assert "E4" in waiting.getresponse().read().decode()
