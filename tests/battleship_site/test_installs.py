"""The site as it is committed, installed in a new environment far from this checkout."""

import subprocess
import sys
from zipfile import ZipFile

import pytest
from django.utils import translation

from benchmarks.rig.games import Game
from tests.support.pages import assert_static_files_are_built
from tests.support.server import ROOT

pytestmark = pytest.mark.installs


def run(*command):
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def files_in(wheel):
    with ZipFile(wheel) as archive:
        return {each.filename: each.CRC for each in archive.infolist()}


def wheel(folder):
    """Built by way of the source archive. A git URL must give the same files."""
    run("git", "clone", "--quiet", ROOT, folder / "clone")
    run(sys.executable, "-m", "build", "--outdir", folder / "built", folder / "clone")
    from_git = ["--no-deps", "--wheel-dir", folder / "git", f"git+{folder.as_uri()}/clone"]
    run(sys.executable, "-m", "pip", "wheel", *from_git)
    (built,) = folder.glob("built/*.whl")
    assert files_in(folder / "git" / built.name) == files_in(built)
    return built


def test_an_installed_site_plays_both_games_from_an_empty_folder(make_server, tmp_path):
    programs = tmp_path / "venv" / "bin"
    run(sys.executable, "-m", "venv", "--without-pip", programs.parent)
    pip = [sys.executable, "-m", "pip", "--python", programs / "python"]
    built = wheel(tmp_path)
    run(*pip, "install", "--no-compile", "--constraint", ROOT / "constraints.txt", built)
    defaults = dict.fromkeys(["BATTLESHIP_DATA_DIR", "BATTLESHIP_STATIC_DIR"])
    server = make_server(program=[programs / "battleship"], env=defaults).start()
    assert (server.folder / "data" / "battleship.sqlite3").exists()

    host = server.admin()
    for mode in ("radio", "salvo"):
        game = Game.start(server, host, mode)
        assert_static_files_are_built(host, [f"/organize/{game.code}/", "/admin/"])
        assert_static_files_are_built(game.players["Ada"], [f"/g/{game.code}/board/"])
        assert game.play_out()["kind"]
        game.act("close")
        assert host.get(f"/g/{game.code}/results/").status == 200

    host.post("/series/new/", {"title": "Nights", "code": "NIGHTS", "mode": "radio"})
    assert_static_files_are_built(host, ["/s/NIGHTS/", "/series/NIGHTS/destinations/"])
    for language in ("es", "de"):
        reader = server.client(headers={"Accept-Language": language})
        with translation.override(language):
            words = translation.gettext("Skip to the content")
        assert words != "Skip to the content"
        assert words in reader.get("/").text
        assert_static_files_are_built(reader, ["/"])
    assert "ERROR" not in server.log

    # Both installers find their files in the package.
    url = "--url=https://club.test"
    assert built.as_uri() in server.run("install", "server", url, "--dry-run").stdout
    server.env |= {"HOME": str(tmp_path), "BATTLESHIP_ADMIN_USER": None}
    server.env["BATTLESHIP_ADMIN_PASSWORD"] = None
    assert "/accounts/setup/" in server.run("install", "passenger", url, tmp_path / "app").stdout
