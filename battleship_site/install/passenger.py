"""Shared hosting: a folder that Passenger serves, a data folder elsewhere, and a line for cron."""

import ast
import os
import re
import shlex
import sys
from pathlib import Path

from battleship_site.config import data_folder
from battleship_site.config.environment import SetupProblem
from battleship_site.install import files
from battleship_site.install.steps import Step, carry_out, run

_SETTING = re.compile("BATTLESHIP_(?!ADMIN_)|DATABASE_URL")
_WEB_ROOTS = {"public_html", "www", "htdocs", "httpdocs"}
# Every line of the two samples that cPanel puts in a new application's passenger_wsgi.py.
_SAMPLE_LINE = re.compile(
    r"|import (imp|importlib\.\w+|os|sys)|sys\.path\.insert\(0, os\.path\.dirname\(__file__\)\)"
    r"|def application\(environ, start_response\):|start_response\('200 OK', .*"
    r"|message = 'It works!\\n'|version = 'Python .*|response = '\\n'\.join\(\[message, version\]\)"
    r"|return \[response\.encode\(\)\]"
    r"|wsgi = (imp\.)?load_source\('wsgi', 'passenger_wsgi\.py'\)|application = wsgi\.application"
)


def install(url: str, folder: Path, *, dry_run: bool) -> None:
    folder = folder.expanduser().resolve()
    entry, restart = folder / "passenger_wsgi.py", folder / "tmp" / "restart.txt"
    data = _data_folder(folder, entry)
    settings = data / "settings.env"
    text = files.template(
        "passenger_wsgi.py",
        {
            '"/home/club/virtualenv/bin/python"': repr(sys.executable),
            '"/home/club/battleship-data"': repr(str(data)),
        },
    )
    said = []

    def prepare() -> None:
        # Passenger and cron will know only the settings file, and none of this shell's settings.
        env = {name: value for name, value in os.environ.items() if not _SETTING.match(name)}
        said.append(run(sys.executable, entry, "prepare", env=env))

    def ask_for_restart() -> None:
        restart.parent.mkdir(exist_ok=True)
        restart.touch()

    steps = [
        Step(f"Keep the data in {data}, outside the web root.", lambda: data_folder.prepare(data)),
        files.writing_settings(settings, url),
        (files.writing_over_sample if _is_sample(entry) else files.writing)(entry, text),
        Step("Make or upgrade the database, and collect the static files.", prepare),
        Step(f"Touch {restart}, so that Passenger starts afresh.", ask_for_restart),
    ]
    carry_out(steps, dry_run=dry_run)
    # cron mails whatever is printed, so only errors are let through. To cron, % ends a line.
    tick = shlex.join([sys.executable, str(entry), "tick"]).replace("%", r"\%")
    print("\nAdd this cron job. In cPanel, choose “Once Per Minute” and leave out the five stars:")
    print(f"* * * * * {tick} >/dev/null")
    if not dry_run:
        print("", *said, f"Then see that all is well at {url}/admin/status/", sep="\n")


def _data_folder(folder: Path, entry: Path) -> Path:
    """The one in use, or else the one that was asked for, or else one that no site serves."""
    if files.is_ours(entry) and (found := re.search(r"(?m)^DATA = (.*)", entry.read_text())):
        return Path(ast.literal_eval(found[1]))
    web_root = next((each for each in folder.parents[::-1] if each.name in _WEB_ROOTS), folder)
    if os.environ.get("BATTLESHIP_DATA_DIR"):
        data = data_folder.location().resolve()
    else:
        # A site may be served from any folder in an account's home, but never from the home.
        home = Path.home().resolve()
        base = home if home in folder.parents else web_root.parent
        data = base / "-".join([*folder.relative_to(base).parts, "data"])
    if data.is_relative_to(web_root):
        raise SetupProblem(
            f"Nothing was changed: visitors might be able to download the games from {data}. "
            f"Set BATTLESHIP_DATA_DIR to a folder outside {web_root}."
        )
    return data


def _is_sample(entry: Path) -> bool:
    return entry.is_file() and all(
        _SAMPLE_LINE.fullmatch(line.strip())
        for line in entry.read_text(errors="replace").splitlines()
    )
