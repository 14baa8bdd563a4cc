"""Caddy on loopback with deploy/Caddyfile. Only its ports and its certificate are the test's."""

import os
import shutil
import subprocess

import pytest

from tests.battleship_site.server.nginx import Proxy
from tests.support.server import HOST_NAME, ROOT


class Caddy(Proxy):
    source = ROOT / "deploy" / "Caddyfile"

    def _start(self):
        if not (program := shutil.which("caddy")):
            pytest.skip("Install Caddy to run this test: apt install caddy")
        text = self.source.read_text()
        # With a certificate of its own and no admin port, Caddy speaks to nobody but the test.
        options = "admin off\n auto_https off\n default_bind 127.0.0.1\n"
        site = "bind 127.0.0.1\n tls fullchain.pem privkey.pem\n"
        for old, new in {
            "\n{\n": f"\n{{\n{options} default_sni {HOST_NAME}\n",
            "\treverse_proxy ": f"{site}\treverse_proxy ",
            "lb_try_duration 10s": "lb_try_duration 1s",
        }.items():
            assert text.count(old) == 1
            text = text.replace(old, new)
        (self.folder / "Caddyfile").write_text(text)
        (upstream,) = self.upstream_ports
        env = {
            **os.environ,
            **dict.fromkeys(["HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME"], str(self.folder)),
            "BATTLESHIP_HOST": f"{HOST_NAME}:{self.port}",
            "BATTLESHIP_UPSTREAM": f"127.0.0.1:{upstream}",
        }
        with (self.folder / "caddy.log").open("w") as log:
            return subprocess.Popen([program, "run"], cwd=self.folder, env=env, stderr=log)
