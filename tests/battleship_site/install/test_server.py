"""`battleship install server`, in a scratch root, with the real site, Caddy and systemd-analyze."""

import shutil
import subprocess

import pytest

from battleship_site.config.environment import SetupProblem
from battleship_site.install import files, server
from benchmarks.rig.games import Game
from tests.battleship_site.install.scratch_machine import SAMPLE_CADDYFILE, ScratchMachine
from tests.battleship_site.server.caddy import Caddy
from tests.support.server import ADMIN_PASSWORD, ADMIN_USER

URL = "https://club.test"
UNIT = "/etc/systemd/system/battleship.service"


@pytest.fixture
def machine(tmp_path, monkeypatch):
    if not all(map(shutil.which, ["apt-get", "caddy", "systemd-analyze"])):
        pytest.skip("This test needs Debian or Ubuntu: apt install caddy systemd")
    monkeypatch.setenv("BATTLESHIP_DATA_DIR", str(tmp_path / "earlier"))
    monkeypatch.delenv("DJANGO_SETTINGS_MODULE")
    made = ScratchMachine(tmp_path)
    yield made
    made.service.kill()


def put(machine, place, text):
    machine.path(place).parent.mkdir(parents=True, exist_ok=True)
    machine.path(place).write_text(text)


def assert_systemd_accepts_the_unit(machine):
    # systemd-analyze looks for the program on the real root.
    copy = machine.service.folder / "battleship.service"
    copy.write_text(machine.path(UNIT).read_text().replace("=/opt/", f"={machine.root}/opt/"))
    done = subprocess.run(["systemd-analyze", "verify", copy], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.slow
def test_a_game_goes_on_through_the_move_a_failed_upgrade_and_a_good_one(
    machine, make_server, monkeypatch, tmp_path
):
    earlier = make_server(arguments=["--workers", "1"]).start()
    monkeypatch.setenv("BATTLESHIP_DATA_DIR", str(earlier.data_dir))
    game = Game.start(earlier, earlier.admin(), "radio", ["Ada", "Bo"])
    game.act("call", coordinate="A1")
    fleet, caddy = game.fleet_of("Ada"), Caddy(tmp_path)

    with pytest.raises(SetupProblem, match="Stop it with Ctrl"):
        server.install(caddy.public_url, machine, dry_run=False)
    assert machine.contents() == {}
    earlier.stop()
    server.install(caddy.public_url, machine, dry_run=False)
    assert machine.enabled == {"battleship", "caddy"}
    assert machine.path("/etc/caddy/Caddyfile.sample-1").read_text() == SAMPLE_CADDYFILE
    assert machine.path("/etc/battleship.env").stat().st_mode & 0o077 == 0
    assert_systemd_accepts_the_unit(machine)
    assert "has moved to" in earlier.run("tick").stderr

    caddy.source = machine.path("/etc/caddy/battleship.caddyfile")
    assert caddy.public_url.removeprefix("https://") in caddy.source.read_text()
    with caddy.to(machine.service):
        phone = caddy.client()
        phone.cookies = game.players["Ada"].cookies
        game = Game(caddy.client().sign_in(ADMIN_USER, ADMIN_PASSWORD), game.code, {"Ada": phone})
        game.act("call", coordinate="B2")

        # This release changes the database, as a migration would, and then cannot serve.
        first = machine.path("/opt/battleship/current").readlink()
        machine.next_release = (
            '[ "$1" = serve ] && exit 1\n'
            f'"{first}/bin/battleship" manage shell --command "from django.db import connection; '
            "connection.cursor().execute('UPDATE sessions_app_session SET title = 1')\"; exit"
        )
        with pytest.raises(SetupProblem, match=r"(?s)did not start.*undone.*journalctl"):
            server.install(caddy.public_url, machine, dry_run=False)
        assert list(machine.path("/opt/battleship/releases").iterdir()) == [first]
        assert game.record()["title"] == "Friday radio"
        game.act("call", coordinate="C3")

        machine.next_release = ""
        server.install(caddy.public_url, machine, dry_run=False)
        assert machine.path("/opt/battleship/current").readlink() != first
        assert game.state()["game"]["calls"] == ["A1", "B2", "C3"]
        assert game.fleet_of("Ada") == fleet


def test_a_dry_run_prints_every_step_and_changes_nothing(machine, tmp_path, capsys):
    (tmp_path / "earlier").mkdir()
    (tmp_path / "earlier" / "battleship.sqlite3").touch()
    before = set(tmp_path.rglob("*"))
    server.install(URL, machine, dry_run=True)
    printed = capsys.readouterr().out
    for words in ("user battleship", UNIT, "Caddyfile", "games and hosts", "every boot"):
        assert words in printed
    assert set(tmp_path.rglob("*")) == before
    assert machine.packages | machine.users | machine.enabled == set()


@pytest.mark.parametrize(
    "place", [UNIT, "/etc/caddy/Caddyfile", "/etc/battleship.env", "/usr/local/bin/battleship"]
)
def test_somebody_elses_file_stops_it_before_the_first_step(machine, place):
    put(machine, place, "# Mine\n")
    with pytest.raises(SetupProblem, match=f"Nothing was changed.*{place}"):
        server.install(URL, machine, dry_run=False)
    assert machine.contents() == {place[1:]: b"# Mine\n"}
    assert not machine.packages


@pytest.mark.parametrize(
    "command", ["useradd", "/usr/bin/python3", "caddy", "systemctl reload", "systemctl daemon"]
)
def test_a_failure_leaves_none_of_its_files_behind(machine, command):
    machine.failing, machine.next_release = command, "exit 0"
    with pytest.raises(SetupProblem, match=r"(?s)it broke.*undone.*run this command again"):
        server.install(URL, machine, dry_run=False)
    assert machine.contents() == {"etc/caddy/Caddyfile": SAMPLE_CADDYFILE.encode()}
    assert "battleship" not in machine.enabled


def test_caddys_other_sites_and_the_admins_edits_are_kept(machine, monkeypatch):
    theirs = "import battleship.caddyfile\nhttp://other.test {\n\trespond hello\n}\n"
    put(machine, "/etc/caddy/Caddyfile", theirs)
    machine.next_release = "exit 0"
    monkeypatch.setattr(machine, "wait_until_healthy", lambda unit: None)
    monkeypatch.setenv("BATTLESHIP_SECRET_KEY", "it's $ecret")
    server.install(URL, machine, dry_run=False)
    edited = machine.path(UNIT).read_text().replace("RestartSec=5", "RestartSec=9")
    put(machine, UNIT, edited)
    settings = machine.path("/etc/battleship.env")
    settings.write_text(f"{settings.read_text()}BATTLESHIP_BACKUP_DIR=/mnt/usb")
    for _ in range(2):
        server.install("https://new.test", machine, dry_run=False)

    assert machine.path("/etc/caddy/Caddyfile").read_text() == theirs
    assert machine.path(UNIT).read_text() == edited
    assert "new.test" in machine.path("/etc/caddy/battleship.caddyfile").read_text()
    assert files.read_settings(settings) == {
        "BATTLESHIP_PUBLIC_URL": "https://new.test",
        "BATTLESHIP_SECRET_KEY": "it's $ecret",
        "BATTLESHIP_BACKUP_DIR": "/mnt/usb",
    }
    assert len(list(machine.path("/opt/battleship/releases").iterdir())) == 2


def test_it_refuses_plain_http_and_a_machine_without_systemd(machine):
    with pytest.raises(SetupProblem, match="https"):
        server.install("http://club.test", machine, dry_run=False)
    machine.path("/run/systemd/system").rmdir()
    with pytest.raises(SetupProblem, match="with systemd running"):
        server.install(URL, machine, dry_run=False)
