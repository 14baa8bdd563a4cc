"""nginx on loopback with deploy/nginx.conf, changed only in its ports, names and paths."""

import http.client
import shutil
import socket
import ssl
import subprocess
from pathlib import Path

import pytest

from tests.support.client import Client
from tests.support.ports import free_port
from tests.support.server import HOST_NAME, ROOT, wait_until

_MAIN = """
daemon off;
master_process off;
pid nginx.pid;
error_log error.log;
events {{ worker_connections 1024; }}
http {{
    access_log off;
    {temporary_paths}
    include {site};
}}
"""


class Nginx:
    """Give the servers `public_url` as their BATTLESHIP_PUBLIC_URL, then `with nginx.to(*them):`"""

    def __init__(self, folder):
        self._program = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")
        if not (self._program and shutil.which("openssl")):
            pytest.skip("Install nginx and OpenSSL to run this test: apt install nginx openssl")
        self.folder = Path(folder)
        self.port, self.http_port = free_port(), free_port()
        self.public_url = f"https://{HOST_NAME}:{self.port}"

    def to(self, *servers):
        self._upstream_ports = [server.port for server in servers]
        return self

    def __enter__(self):
        self._make_certificate()
        (self.folder / "site.conf").write_text(self._site())
        kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        paths = " ".join(f"{kind}_temp_path {kind};" for kind in kinds)
        main = self.folder / "nginx.conf"
        main.write_text(_MAIN.format(temporary_paths=paths, site=self.folder / "site.conf"))
        command = [self._program, "-p", self.folder, "-e", "error.log", "-c", main]
        self._process = subprocess.Popen(command)
        wait_until(self._is_up, "nginx to start")
        return self

    def __exit__(self, *exception):
        self._process.terminate()
        self._process.wait()

    @property
    def log(self):
        return "".join(file.read_text() for file in sorted(self.folder.glob("*.log")))

    def client(self, *, headers=None, **options):
        usual = {"Host": f"{HOST_NAME}:{self.port}", "Origin": self.public_url}
        client = _HttpsClient(self.port, headers={**usual, **(headers or {})}, **options)
        client.tls = ssl.create_default_context(cafile=self.folder / "fullchain.pem")
        return client

    def _site(self):
        text = (ROOT / "deploy" / "nginx.conf").read_text()
        (upstream,) = [line for line in text.splitlines() if "server 127.0.0.1:8000" in line]
        for old, new in {
            upstream: "\n".join(upstream.replace("8000", str(p)) for p in self._upstream_ports),
            "listen 80;": f"listen 127.0.0.1:{self.http_port};",
            "listen 443 ": f"listen 127.0.0.1:{self.port} ",
            "/etc/letsencrypt/live/battleship.example.org": str(self.folder),
            "/var/log/nginx": str(self.folder),
            "battleship.example.org": HOST_NAME,
        }.items():
            assert old in text
            text = text.replace(old, new)
        return text

    def _make_certificate(self):
        command = (
            "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 "
            f"-keyout privkey.pem -out fullchain.pem -subj /CN={HOST_NAME} "
            f"-addext subjectAltName=DNS:{HOST_NAME},IP:127.0.0.1"
        )
        subprocess.run(command.split(), cwd=self.folder, check=True, capture_output=True)

    def _is_up(self):
        assert self._process.poll() is None, self.log
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0


class _HttpsClient(Client):
    def _connect(self):
        return http.client.HTTPSConnection(
            "127.0.0.1", self.port, timeout=self.timeout, context=self.tls
        )
