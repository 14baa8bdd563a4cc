"""Finding Chromium. As a command, it installs one if there is none, and says what it is doing."""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

# The headless shell opens a page in a fraction of the time that the whole browser takes.
_NAMES = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
_MAC = "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome"
_DOWNLOADS = Path(__file__).resolve().parents[1] / ".venv" / "browsers"
_DOWNLOADED_NAMES = ("headless_shell", "chrome-headless-shell")
_APT = "apt-get update -qq && apt-get install -qqy --no-install-recommends fonts-dejavu-core"


def find() -> str | None:
    """The path of a Chromium that starts, or None."""
    installed = map(shutil.which, (*_NAMES, _MAC))
    downloaded = (path for name in _DOWNLOADED_NAMES for path in _DOWNLOADS.rglob(name))
    return next((str(path) for path in (*installed, *downloaded) if path and _starts(path)), None)


def _starts(program: str | Path) -> bool:
    # A download lacks its libraries on a bare system, and Ubuntu's package can be an empty stub.
    return _succeeds([program, "--version"], seconds=60, capture_output=True)


def _succeeds(
    command: list[Any], *, seconds: int, env: dict[str, str] | None = None, **options: Any
) -> bool:
    try:
        done = subprocess.run(
            command,
            stdin=subprocess.DEVNULL,
            env=os.environ | (env or {}),
            timeout=seconds,
            **options,
        )
    except (OSError, subprocess.TimeoutExpired):
        return False
    return done.returncode == 0


def _from_apt() -> None:
    """Only as root: a test run should not ask for a password."""
    if os.geteuid() == 0 and shutil.which("apt-get"):
        print("Installing Chromium with apt, for the browser tests ...", flush=True)
        script = f"{_APT} chromium-headless-shell || {{ {_APT} chromium; }}"
        env = {"DEBIAN_FRONTEND": "noninteractive"}
        _succeeds(["sh", "-c", script], seconds=600, env=env, stdout=subprocess.DEVNULL)


def _from_playwright() -> None:
    print(f"Downloading Chromium to {_DOWNLOADS}, for the browser tests ...", flush=True)
    command = [sys.executable, "-m", "playwright", "install", "chromium-headless-shell"]
    _succeeds(command, seconds=300, env={"PLAYWRIGHT_BROWSERS_PATH": str(_DOWNLOADS)})


def provide() -> None:
    for install in (_from_apt, _from_playwright):
        if find():
            return
        install()


if __name__ == "__main__":
    provide()
