"""Whatever stops a start is said in one sentence."""

import socket
import subprocess
import sys

import pytest

from battleship_site.backups import locks
from benchmarks.rig.server import free_port
from tests.support import migrated
from tests.support.server import ROOT

_PRINT_SECRET_KEY = "from django.conf import settings; print(settings.SECRET_KEY)"

# Each of these starts the program afresh.
pytestmark = pytest.mark.slow


def refusal(site, *arguments):
    done = site.run(*(arguments or ("serve", "--port", site.port)))
    assert done.returncode == 1
    (sentence,) = done.stderr.splitlines()
    return sentence


def test_a_port_in_use(make_server):
    site = make_server()
    with socket.create_server(("127.0.0.1", site.port)):
        assert f"Port {site.port} is in use" in refusal(site)
    assert not site.data_dir.exists()


def test_a_data_folder_that_cannot_be_made(make_server):
    site = make_server()
    site.data_dir.write_text("A file is in the way.")
    assert "set BATTLESHIP_DATA_DIR" in refusal(site)


def test_an_empty_secret_key(make_server):
    site = make_server()
    site.data_dir.mkdir()
    (site.data_dir / "secret-key").touch()
    assert "secret-key is empty: delete it" in refusal(site)


def test_a_database_file_that_is_not_one(make_server):
    site = make_server()
    site.data_dir.mkdir()
    (site.data_dir / "battleship.sqlite3").write_text("Not a database. " * 100)
    assert "`battleship restore`" in refusal(site)


@pytest.mark.parametrize(
    ("variable", "value"),
    [
        ("DATABASE_URL", "postgres//me:hunter2@db/club"),
        ("DATABASE_URL", "postgres://me:hunter2@127.0.0.1:{port}/club"),
        ("BATTLESHIP_PUBLIC_URL", "club.example"),
        ("BATTLESHIP_ADMIN_USER", ""),
        ("BATTLESHIP_ADMIN_USER", "no spaces, please"),
    ],
)
def test_a_wrong_setting(make_server, variable, value):
    site = make_server(env={variable: value.format(port=free_port())})
    migrated.copy_to(site.data_dir / "battleship.sqlite3")
    sentence = refusal(site)
    assert variable in sentence
    assert "hunter2" not in sentence


@pytest.mark.slow
def test_a_database_that_postgresql_does_not_have(make_server, postgres):
    sentence = refusal(make_server(database_url=postgres.url("absent")))
    assert "does not exist" in sentence
    assert "check DATABASE_URL" in sentence


def test_a_database_from_a_later_release(make_server):
    server = make_server()
    migrated.copy_to(server.data_dir / "battleship.sqlite3")
    server.python(
        "from django.db.migrations.recorder import MigrationRecorder as recorder\n"
        "recorder.Migration.objects.create(app='calls', name='9999_future')"
    )
    assert "from a later release" in refusal(server)


@pytest.mark.parametrize("command", [["tick"], ["backup", "copy"]])
def test_a_command_run_in_the_wrong_place_makes_no_site_there(make_server, command):
    site = make_server()
    assert "There is no site in" in refusal(site, *command)
    assert list(site.folder.iterdir()) == []


def test_cron_does_nothing_in_the_middle_of_a_restore(make_server):
    site = make_server()
    migrated.copy_to(site.data_dir / "battleship.sqlite3")
    with locks.using(site.data_dir, "Nothing else is running."):
        assert "A backup is being restored" in refusal(site, "tick")
    assert not (site.data_dir / "backups").exists()


def test_importing_the_settings_writes_nothing(tmp_path):
    env = {"BATTLESHIP_DATA_DIR": str(tmp_path / "data"), "PYTHONPATH": str(ROOT)}
    code = "import battleship_site.settings as settings; assert settings.DEBUG is False"
    subprocess.run([sys.executable, "-c", code], env=env, cwd=tmp_path, check=True)
    assert list(tmp_path.iterdir()) == []


def test_a_secret_key_may_start_with_a_dollar_sign(make_server):
    site = make_server(env={"BATTLESHIP_SECRET_KEY": "$ecret"})
    shown = site.run("manage", "shell", "-v0", "-c", _PRINT_SECRET_KEY)
    assert shown.stdout == "$ecret\n"


def test_a_database_made_by_any_command_is_private(make_server):
    site = make_server()
    site.data_dir.mkdir(mode=0o755)
    assert site.run("manage", "migrate", "sessions").returncode == 0
    assert (site.data_dir / "battleship.sqlite3").stat().st_mode & 0o077 == 0


def test_the_command_starts_without_the_modules_that_windows_lacks():
    code = "import sys; sys.modules.update(fcntl=None, pwd=None); import battleship_site.__main__"
    done = subprocess.run([sys.executable, "-c", code, "verify", "--help"], capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")
