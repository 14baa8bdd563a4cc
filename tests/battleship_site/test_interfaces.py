"""The interfaces that the docs offer to other programs are there."""

import inspect
import json
import os
import pkgutil
import re
import subprocess
import sys

import pytest
from django.urls import resolve

from battleship_site import cli
from benchmarks.rig.server import ROOT

DOCUMENTED = (ROOT / "docs" / "architecture.md").read_text().partition("## Public interfaces")[2]
ROWS = [re.findall("`(.+?)`", cell) for cell in re.findall(r"^\| (`.+?) \|", DOCUMENTED, re.M)]
COMMANDS = [
    "serve --port 8001 --lan --workers 2",
    "serve --host 127.0.0.1",
    "serve --url https://club.test",
    "install server --url https://club.test --dry-run",
    "install passenger --url https://club.test FOLDER --dry-run",
    "prepare",
    "tick",
    f"verify record.json --fingerprint {'0' * 64} --closing {'0' * 64}",
    "backup FILE",
    "restore --force --moved FILE",
]
# Each variable's value, and the setting that it must reach.
VARIABLES = {
    "BATTLESHIP_PUBLIC_URL": ("https://club.test", "PUBLIC_URL"),
    "BATTLESHIP_DATA_DIR": ("/srv/club", "DATA_DIR"),
    "BATTLESHIP_BACKUP_DIR": ("/srv/backups", "BACKUP_DIR"),
    "BATTLESHIP_STATIC_DIR": ("/srv/files", "STATIC_ROOT"),
    "BATTLESHIP_SECRET_KEY": ("a-secret", "SECRET_KEY"),
    "BATTLESHIP_TRUSTED_PROXIES": ("192.0.2.0/24", "TRUSTED_PROXIES"),
    "BATTLESHIP_EXTRA_HOSTS": ("extra.test", "ALLOWED_HOSTS"),
    "BATTLESHIP_PRIVATE_DESTINATIONS": ("True", "PRIVATE_DESTINATIONS"),
    "BATTLESHIP_DEBUG": ("True", "DEBUG"),
}


def test_every_python_name_takes_its_arguments():
    names = [name.partition("(") for row in ROWS if row[0][0] != "/" for name in row]
    assert names
    for name, is_called, arguments in names:
        found = pkgutil.resolve_name(name)
        if is_called:
            documented = re.findall(r"(?:^|, )(\w+)", arguments)
            assert list(inspect.signature(found).parameters)[: len(documented)] == documented


def test_every_route_has_a_view():
    rows = [row for row in ROWS if row[0][0] == "/"]
    assert rows
    for row in rows:
        # In "`/organize/CODE/lock/`, `undo/`", the second stands beside the first.
        folder = row[0].rstrip("/").rpartition("/")[0]
        for route in row:
            resolve((route if route[0] == "/" else f"{folder}/{route}").partition("?")[0])


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_takes_its_flags(command):
    cli._parser().parse_args(command.split())


def test_manage_runs_djangos_commands(tmp_path):
    command = [sys.executable, "-m", "battleship_site", "manage", "check"]
    env = os.environ | {"BATTLESHIP_DATA_DIR": str(tmp_path)}
    assert "no issues" in subprocess.check_output(command, env=env, cwd=ROOT, text=True)


def test_every_variable_reaches_its_setting():
    code = "import json, battleship_site.settings as s; print(json.dumps(vars(s), default=str))"
    env = {name: value for name, (value, _) in VARIABLES.items()}
    env["DATABASE_URL"] = "postgres://u:p@127.0.0.1:1/club"
    printed = subprocess.check_output([sys.executable, "-c", code], env=os.environ | env, cwd=ROOT)
    found = json.loads(printed)
    assert found["DATABASES"]["default"]["NAME"] == "club"
    for value, setting in VARIABLES.values():
        assert value in str(found[setting]), setting


@pytest.mark.parametrize("name", ["cli.main", "wsgi.application", "asgi.application"])
def test_every_entry_point_imports(name):
    assert callable(pkgutil.resolve_name(f"battleship_site.{name}"))
