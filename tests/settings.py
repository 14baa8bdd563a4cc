"""The site's settings, cut off from the real site's data and environment.

With TEST_DATABASE=postgresql the tests marked `both_databases` run on a throwaway cluster.
"""

import atexit
import os
import shutil
import tempfile
from pathlib import Path

_folder = Path(tempfile.mkdtemp(prefix="battleship-test-"))
atexit.register(shutil.rmtree, _folder, ignore_errors=True)

for _name in [name for name in os.environ if name.startswith(("BATTLESHIP_", "DATABASE_URL"))]:
    del os.environ[_name]
os.environ["BATTLESHIP_DATA_DIR"] = str(_folder)
if os.environ.get("TEST_DATABASE") == "postgresql":
    # The port is filled in when the cluster has started.
    os.environ["DATABASE_URL"] = "postgres://battleship@127.0.0.1:1/postgres"

from battleship_site.settings import *  # noqa: E402, F403
from battleship_site.settings import DATABASES  # noqa: E402

if os.environ.pop("DATABASE_URL", None) is None:
    # A file, not memory: threads that race need real locks.
    DATABASES["default"]["TEST"] = {"NAME": str(_folder / "test.sqlite3")}
    DATABASES["default"]["OPTIONS"]["init_command"] += "; PRAGMA synchronous=OFF"

SECRET_KEY = "only-for-tests"
# Otherwise every test client would begin by listing all the static files.
WHITENOISE_AUTOREFRESH = True
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
