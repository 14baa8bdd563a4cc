"""`battleship install passenger`. benchmarks/passenger.py plays under the real Passenger."""

import os
import re
import subprocess
import sys

import pytest

from battleship_site import cli
from battleship_site.install import files
from tests.support import migrated
from tests.support.server import ROOT

URL = "https://club.test"
SAMPLE = """import os
import sys

sys.path.insert(0, os.path.dirname(__file__))

def application(environ, start_response):
    start_response('200 OK', [('Content-Type', 'text/plain')])
    message = 'It works!\\n'
    version = 'Python %s\\n' % sys.version.split()[0]
    response = '\\n'.join([message, version])
    return [response.encode()]
"""
# Asks for one page, as Passenger would: with the path still percent-encoded.
VISIT = """
import sys
from wsgiref.util import setup_testing_defaults
from passenger_wsgi import application

environ = {"HTTPS": "on", "HTTP_HOST": "club.test", "passenger.hijack": None}
environ["PATH_INFO"] = sys.argv[1].replace("setup", "s%65tup")
setup_testing_defaults(environ)
print(b"".join(application(environ, lambda status, headers: print(status))).decode())
"""


@pytest.fixture
def home(tmp_path, monkeypatch):
    home = tmp_path / "Ada's 100% home"
    (home / "battleship").mkdir(parents=True)
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    monkeypatch.delenv("BATTLESHIP_DATA_DIR")
    monkeypatch.delenv("DJANGO_SETTINGS_MODULE")
    return home


def install(folder, *more):
    return cli.main(["install", "passenger", "--url", URL, str(folder), *more])


def test_the_entry_file_serves_the_link_and_the_cron_line_runs(home, capsys, monkeypatch):
    folder, data = home / "battleship", home / "battleship-data"
    (folder / "passenger_wsgi.py").write_text(SAMPLE)
    # These two spare the test the migrations and the compressing.
    migrated.copy_to(data / "battleship.sqlite3")
    static = f"BATTLESHIP_STATIC_DIR='{migrated.CACHE / 'static'}'\n"
    (data / "settings.env").write_text(files.template("battleship.env") + static)
    assert install(folder) == 0
    printed = capsys.readouterr().out
    assert (folder / "passenger_wsgi.py.sample-1").read_text() == SAMPLE
    assert (folder / "tmp" / "restart.txt").exists()

    bare = {"PYTHONPATH": os.environ["PYTHONPATH"]}
    (link,) = re.findall(rf"{URL}(/accounts/setup/\S+)", printed)
    visit = [sys.executable, "-c", VISIT, link]
    page = subprocess.check_output(visit, cwd=folder, env=bare, text=True)
    assert page.startswith("200 OK")
    assert re.search(r"/static/css/site\.\w+\.css", page)

    (line,) = re.findall(r"(?m)^\* \* \* \* \* (.*)", printed)
    assert not re.search(r"(?<!\\)%", line)
    cron = subprocess.run(line.replace(r"\%", "%"), shell=True, env=bare, capture_output=True)
    assert (cron.returncode, cron.stdout, cron.stderr) == (0, b"", b"")
    assert list(data.glob("backups/nightly-*"))

    # A second run finds the same site, whatever the shell says.
    monkeypatch.setenv("BATTLESHIP_DATA_DIR", str(home / "elsewhere"))
    assert install(folder) == 0
    assert link in capsys.readouterr().out


@pytest.mark.parametrize(
    ("folder", "data"),
    [
        ("~/battleship", "~/battleship-data"),
        ("~/public_html/play", "~/public_html-play-data"),
        ("~/play.club.test/app", "~/play.club.test-app-data"),
        ("~/../srv/htdocs/play", "~/../srv/htdocs-play-data"),
    ],
)
def test_a_dry_run_names_a_data_folder_outside_the_web_root(home, capsys, folder, data):
    before = set(home.parent.rglob("*"))
    assert install(folder, "--dry-run") == 0
    assert f" {(home / data[2:]).resolve()}, " in capsys.readouterr().out
    assert set(home.parent.rglob("*")) == before


def test_a_data_folder_that_could_be_downloaded_is_refused(home, capsys, monkeypatch):
    monkeypatch.setenv("BATTLESHIP_DATA_DIR", str(home / "public_html" / "data"))
    assert install(home / "public_html" / "play") == 1
    assert "might be able to download" in capsys.readouterr().err


def test_another_applications_entry_file_is_left_alone(home, capsys):
    entry = home / "battleship" / "passenger_wsgi.py"
    entry.write_text(theirs := f"{SAMPLE}from shop import application\n")
    assert install(entry.parent) == 1
    assert "did not write it" in capsys.readouterr().err
    assert entry.read_text() == theirs
    assert not (home / "battleship-data").exists()


@pytest.mark.parametrize("url", ["club.test", "https://club.test/battleship", ""])
def test_an_address_that_cannot_work_is_explained(home, capsys, url):
    with pytest.raises(SystemExit):
        cli.main(["install", "passenger", "--url", url, str(home / "battleship")])
    assert "nothing after the host name" in capsys.readouterr().err
