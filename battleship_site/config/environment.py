"""Reading the few environment variables that configure a site. Nothing here needs settings."""

import ipaddress
import re
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import environ
from django.core.exceptions import ImproperlyConfigured

Network = ipaddress.IPv4Network | ipaddress.IPv6Network

# A checkpoint is due once SQLite's write-ahead log has grown beyond this.
SQLITE_LOG_BYTES = 4 * 2**20

_DEFAULT_PORTS = {"http": 80, "https": 443}
_HOST = re.compile(r"[a-z0-9]([a-z0-9.-]*[a-z0-9])?|\[[0-9a-f:]+\]")


class SetupProblem(ImproperlyConfigured):
    """Something that whoever runs the site must put right. The message says how, in a sentence."""


def public_url(text: str) -> str:
    """The site's origin as a browser would send it, or "" when none was given."""
    if not text.strip():
        return ""
    problem = SetupProblem(
        "Set BATTLESHIP_PUBLIC_URL to the address that players open, with nothing after the "
        "host name and port, such as https://battleship.example.org."
    )
    try:
        parts = urlsplit(text.strip())
        port = parts.port
        host = host_of(text.strip()).encode("idna").decode()
    except ValueError:
        raise problem from None
    extras = parts.path.strip("/") or parts.query or parts.fragment or parts.username
    if parts.scheme not in _DEFAULT_PORTS or not _HOST.fullmatch(host) or extras:
        raise problem
    suffix = "" if port in (None, _DEFAULT_PORTS[parts.scheme]) else f":{port}"
    return f"{parts.scheme}://{host}{suffix}"


def host_of(url: str) -> str:
    """The host of an address, spelled as ALLOWED_HOSTS wants it."""
    host = urlsplit(url).hostname or ""
    return f"[{host}]" if ":" in host else host


def proxy_networks(texts: list[str]) -> list[Network]:
    try:
        return [ipaddress.ip_network(text.strip(), strict=False) for text in texts]
    except ValueError:
        raise SetupProblem(
            "Set BATTLESHIP_TRUSTED_PROXIES to addresses or networks with commas between them, "
            "such as 127.0.0.1,10.0.0.0/8."
        ) from None


def database(url: str, default_file: Path) -> dict[str, Any]:
    """Django's settings for DATABASE_URL, or for the SQLite file when there is none."""
    if not url:
        return sqlite_database(default_file)
    # The URL holds a password, so the message never repeats it.
    problem = SetupProblem(
        "Set DATABASE_URL to postgres://USER:PASSWORD@HOST:PORT/NAME (with any special "
        "characters in the password percent-encoded), or leave it unset to use SQLite."
    )
    scheme = url.partition("://")[0]
    if scheme not in ("postgres", "postgresql", "sqlite"):
        raise problem
    try:
        config = environ.Env.db_url_config(url)
    except (ValueError, ImproperlyConfigured):
        raise problem from None
    name = config.get("NAME") or ":memory:"
    if name == ":memory:" or (scheme != "sqlite" and "@" in name):
        raise problem
    if scheme == "sqlite":
        return sqlite_database(Path(name).absolute())
    return {
        **config,
        # Unlike Django's pool, checked connections recover at once when PostgreSQL restarts.
        "CONN_MAX_AGE": 600,
        "CONN_HEALTH_CHECKS": True,
        "OPTIONS": {"connect_timeout": 5, "tcp_user_timeout": 15_000, **config.get("OPTIONS", {})},
    }


def sqlite_database(file: Path) -> dict[str, Any]:
    return {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": str(file),
        "CONN_MAX_AGE": 600,
        "OPTIONS": {
            # Writers queue for the lock when they begin, instead of failing halfway through.
            "transaction_mode": "IMMEDIATE",
            "timeout": 20,
            "init_command": (
                # Readers never wait for a writer, and a commit is on disk before it is answered.
                "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; "
                # SQLite's own checkpoints can corrupt the file. upkeep/checkpoints.py makes ours.
                f"PRAGMA wal_autocheckpoint=0; PRAGMA journal_size_limit={SQLITE_LOG_BYTES}"
            ),
        },
    }
