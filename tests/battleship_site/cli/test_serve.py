import io
import re
import sys

import ifaddr
import pytest
import segno

from battleship_site.cli import main, serve
from tests.support.pages import assert_static_files_are_built
from tests.support.server import ADMIN_PASSWORD, ROOT

NO_ADMIN = {"BATTLESHIP_ADMIN_USER": None, "BATTLESHIP_ADMIN_PASSWORD": None}


def test_a_first_start_prints_a_link_that_makes_the_admin_once(make_server):
    server = make_server(env={**NO_ADMIN, "BATTLESHIP_PUBLIC_URL": None}, as_shipped=True).start()
    assert f"running at {server.url}/" in server.log
    assert f"It uses the SQLite database {server.data_dir}/battleship.sqlite3" in server.log
    (path,) = re.findall(rf"{server.url}(/accounts/setup/\w+/)", server.log)
    owner = server.client()
    fields = {"username": "owner", "password1": ADMIN_PASSWORD, "password2": ADMIN_PASSWORD}
    owner.post(path, fields)
    assert owner.get("/admin/", follow=False).status == 200
    assert server.client().get(path).status >= 400

    assert server.stop() == 0
    server.start()
    assert owner.get("/admin/", follow=False).status == 200, "the secret was not kept"
    assert server.log.count(path) == 1
    assert "POST /accounts/setup/[hidden]" in server.log
    assert ADMIN_PASSWORD not in server.log
    assert (server.data_dir / "battleship.sqlite3").stat().st_mode & 0o077 == 0


@pytest.mark.slow
def test_the_admin_from_the_environment_is_made_only_once(make_server, database_url):
    server = make_server(database_url=database_url, arguments=["--workers", "2"]).start()
    assert "/setup/" not in server.log
    assert (server.data_dir / "battleship.sqlite3").exists() == (database_url is None)
    server.env["BATTLESHIP_ADMIN_PASSWORD"] = "another-password-entirely"
    server.restart()
    assert server.admin().get("/admin/", follow=False).status == 200


def test_sqlite_is_durable_and_queues_its_writers(shared_server):
    answer = shared_server.python(
        "from django.db import connection as c\n"
        "for name in 'journal_mode', 'synchronous':\n"
        "    print(*c.cursor().execute('PRAGMA ' + name).fetchone())\n"
        "print(c.transaction_mode)"
    )
    assert answer.split() == ["wal", "2", "IMMEDIATE"]


def test_static_files_are_hashed_compressed_and_cached_for_good(shared_server):
    assert_static_files_are_built(shared_server.admin(), ["/", "/admin/"])


def test_it_listens_on_loopback_unless_told_otherwise(monkeypatch):
    def listen(host, port):
        raise SystemExit(f"{host}:{port}")

    monkeypatch.setattr(serve, "listen", listen)
    for words, address in [([], "127.0.0.1:8000"), (["--lan", "--port", "81"], "0.0.0.0:81")]:
        with pytest.raises(SystemExit, match=f"^{address}$"):
            main(["serve", *words])


def adapter(name, address):
    return ifaddr.Adapter(name, name, [ifaddr.IP(address, 24, name)])


def test_the_wifi_address_comes_first():
    adapters = [
        adapter("lo", "127.0.0.1"),
        adapter("docker0", "172.17.0.1"),
        adapter("eth1", "169.254.3.3"),
        adapter("eth0", "10.0.0.5"),
        adapter("wlan0", ("fe80::1", 0, 3)),
        adapter("wlan0", "192.168.1.20"),
    ]
    expected = ["192.168.1.20", "10.0.0.5", "169.254.3.3", "172.17.0.1"]
    assert serve.lan_addresses(adapters) == expected


def test_lan_gives_phones_an_address_and_a_qr_code(make_server):
    # The real command, told of a made-up network and kept on loopback.
    program = (
        "import sys; from battleship_site.cli import main\n"
        "from battleship_site.cli import serve; listen = serve.listen\n"
        "serve.lan_addresses = lambda: ['192.168.1.20', '10.0.0.5']\n"
        "serve.listen = lambda host, port: listen('127.0.0.1', port)\n"
        "sys.exit(main())"
    )
    env = {"BATTLESHIP_PUBLIC_URL": None, "PYTHONPATH": str(ROOT), "PYTHONIOENCODING": "utf-8"}
    server = make_server(program=[sys.executable, "-c", program], arguments=["--lan"], env=env)
    server.start()
    address = f"http://192.168.1.20:{server.port}"
    drawing = io.StringIO()
    segno.make_qr(f"{address}/").terminal(out=drawing, compact=True, border=2)
    white_on_black = "".join(
        f"\033[97;40m{row}\033[0m\n" for row in drawing.getvalue().splitlines()
    )
    assert f"Phones on this network open {address}/\n{white_on_black}" in server.log
    for host, status in [("192.168.1.20", 200), ("10.0.0.5", 200), ("localhost", 200), ("x", 400)]:
        assert server.client(headers={"Host": f"{host}:{server.port}"}).get("/").status == status
    admin = server.admin()
    admin.post("/accounts/invitations/")
    assert f"{address}/accounts/invitation/" in admin.get("/accounts/invitations/").text


def test_django_finds_nothing_wrong_with_an_https_site(make_server):
    site = make_server(env={"BATTLESHIP_PUBLIC_URL": "https://club.example"})
    done = site.run("manage", "check", "--deploy", "--fail-level", "WARNING")
    assert done.returncode == 0, done.stderr


@pytest.mark.slow
@pytest.mark.parametrize(
    "command",
    [
        "-m battleship_site manage runserver --noreload 127.0.0.1:{port}",
        "-m gunicorn --no-control-socket --bind 127.0.0.1:{port} battleship_site.wsgi",
    ],
    ids=["runserver", "wsgi"],
)
def test_other_servers_serve_pages_and_static_files(make_server, command):
    site = make_server(env={"BATTLESHIP_STATIC_DIR": None})
    assert site.run("manage", "migrate").returncode == 0
    words = command.format(port=site.port).split()
    site.launch([sys.executable, *words])
    client = site.client()
    files = re.findall(r'"(/static/[^"]+)"', client.get("/").text)
    assert files
    assert {client.get(file).status for file in files} == {200}
    assert site.run("backup", "copy").returncode == 0
    assert "The site is running" in site.run("restore", "--force", "copy").stderr
