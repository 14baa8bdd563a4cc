"""Where this copy's files are, and digests that change when they do."""

import hashlib
from collections.abc import Iterable
from importlib.metadata import version
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parents[1]
_APPS = (
    "accounts",
    "battleship_site",
    "calls",
    "common",
    "fleets",
    "outbox",
    "salvo",
    "series",
    "sessions_app",
)

# A checkout keeps templates/, static/ and deploy/ beside the apps; the wheel puts them in here.
IN_CHECKOUT = not (_PACKAGE / "static").is_dir()
ROOT = _PACKAGE.parent
TEMPLATES = (ROOT if IN_CHECKOUT else _PACKAGE) / "templates"
STATIC = (ROOT if IN_CHECKOUT else _PACKAGE) / "static"
DEPLOY = (ROOT if IN_CHECKOUT else _PACKAGE) / "deploy"


def static_digest() -> str:
    """Changes with any static file, ours or a library's."""
    return _digest(STATIC.rglob("*"), version("Django") + version("django-htmx"))


def release_digest() -> str:
    """Changes with the code, the templates or the static files."""
    code = [file for app in _APPS for file in (ROOT / app).rglob("*.py")]
    return _digest([*code, *TEMPLATES.rglob("*")], static_digest())


def _digest(paths: Iterable[Path], salt: str) -> str:
    digest = hashlib.sha256(salt.encode())
    for file in sorted(path for path in paths if path.is_file()):
        digest.update(file.name.encode() + b"\0" + file.read_bytes())
    return digest.hexdigest()[:8]
