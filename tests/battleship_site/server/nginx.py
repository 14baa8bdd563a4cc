"""nginx on loopback with deploy/nginx.conf, changed only in its ports, names and paths."""

import http.client
import shutil
import socket
import ssl
import subprocess
from pathlib import Path

import pytest

from benchmarks.rig.client import Client
from benchmarks.rig.server import free_port
from tests.support.server import HOST_NAME, ROOT, wait_until


def _has_ipv6():
    try:
        socket.create_server(("::1", 0), family=socket.AF_INET6).close()
    except OSError:
        return False
    return True


HAS_IPV6 = _has_ipv6()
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


class Proxy:
    """Give the servers `public_url` as their BATTLESHIP_PUBLIC_URL, then `with proxy.to(*them):`"""

    def __init__(self, folder):
        if not shutil.which("openssl"):
            pytest.skip("Install OpenSSL to run this test: apt install openssl")
        self.folder = Path(folder)
        self.port, self.http_port = free_port(), free_port()
        self.public_url = f"https://{HOST_NAME}:{self.port}"
        self.headers = {"Host": f"{HOST_NAME}:{self.port}", "Origin": self.public_url}

    def to(self, *servers):
        self.upstream_ports = [server.port for server in servers]
        return self

    def __enter__(self):
        self._make_certificate()
        self._tls = ssl.create_default_context(cafile=self.folder / "fullchain.pem")
        self._process = self._start()
        wait_until(self._is_up, "the proxy to start")
        return self

    def __exit__(self, *exception):
        self._process.kill()
        self._process.wait()

    @property
    def log(self):
        return "".join(file.read_text() for file in sorted(self.folder.glob("*.log")))

    def client(self, *, headers=None, **options):
        client = _ProxysClient(self.port, headers={**self.headers, **(headers or {})}, **options)
        client.proxy = self
        return client

    def connection(self, timeout=60):
        return http.client.HTTPSConnection(
            "127.0.0.1", self.port, timeout=timeout, context=self._tls
        )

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


class Nginx(Proxy):
    def _start(self):
        if not (program := shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")):
            pytest.skip("Install nginx to run this test: apt install nginx")
        (self.folder / "site.conf").write_text(self._site())
        kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        paths = " ".join(f"{kind}_temp_path {kind};" for kind in kinds)
        main = self.folder / "nginx.conf"
        main.write_text(_MAIN.format(temporary_paths=paths, site=self.folder / "site.conf"))
        return subprocess.Popen([program, "-p", self.folder, "-e", "error.log", "-c", main])

    def _site(self):
        text = (ROOT / "deploy" / "nginx.conf").read_text()
        (upstream,) = [line for line in text.splitlines() if "server 127.0.0.1:8000" in line]
        for old, new in {
            upstream: "\n".join(upstream.replace("8000", str(p)) for p in self.upstream_ports),
            "listen 80;": f"listen 127.0.0.1:{self.http_port};",
            "listen 443 ": f"listen 127.0.0.1:{self.port} ",
            "listen [::]:80;": f"listen [::1]:{self.http_port};" if HAS_IPV6 else "",
            "listen [::]:443 ssl;": f"listen [::1]:{self.port} ssl;" if HAS_IPV6 else "",
            "/etc/letsencrypt/live/battleship.example.org": str(self.folder),
            "/var/log/nginx": str(self.folder),
            "battleship.example.org": HOST_NAME,
        }.items():
            assert old in text
            text = text.replace(old, new)
        return text


class _ProxysClient(Client):
    def _connect(self):
        return self.proxy.connection(self.timeout)
