"""Passenger serves the site from this file. Run with Python, it is the `battleship` command."""

import os
import sys
from pathlib import Path

PYTHON = "/home/club/virtualenv/bin/python"
DATA = "/home/club/battleship-data"

try:
    from battleship_site.install.files import read_settings
except ImportError:
    if sys.executable == PYTHON:
        raise
    # Some hosts start every application with the system's Python.
    os.execl(PYTHON, PYTHON, *sys.argv)

os.environ.update(read_settings(Path(DATA, "settings.env")), BATTLESHIP_DATA_DIR=DATA)

if __name__ == "__main__":
    from battleship_site.cli import main

    sys.exit(main())
else:
    from battleship_site.wsgi import under_passenger as application  # noqa: F401
