"""A throwaway PostgreSQL cluster on loopback."""

import itertools
import os
import pwd
import shutil
import subprocess
import tempfile
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import psycopg

from benchmarks.rig.server import Server, free_port


def find_programs() -> Path | None:
    """The folder that holds initdb and pg_ctl, or None. Debian keeps them off the PATH."""
    if initdb := shutil.which("initdb"):
        return Path(initdb).resolve().parent
    installed = Path("/usr/lib/postgresql").glob("*/bin/initdb")
    newest = max(installed, key=lambda path: float(path.parts[-3]), default=None)
    return newest.parent if newest else None


class Cluster:
    """`with Cluster() as cluster:` starts one, and removes it afterwards."""

    def __init__(self, *, durable: bool = False) -> None:
        if (programs := find_programs()) is None:
            raise FileNotFoundError("PostgreSQL is not installed: apt install postgresql")
        self._programs = programs
        self.port = free_port()
        self._durable = durable
        self._numbers = itertools.count(1)
        self._folder = Path(tempfile.mkdtemp(prefix="battleship-postgres-"))
        self._user: dict[str, Any] = {}
        if os.geteuid() == 0:  # PostgreSQL refuses to run as root.
            nobody = pwd.getpwnam("nobody")
            os.chown(self._folder, nobody.pw_uid, nobody.pw_gid)
            self._user = {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}

    def __enter__(self) -> Self:
        self._run("initdb", "-U", "battleship", "-A", "trust", "-E", "UTF8", "--no-locale", "-N")
        self.start()
        return self

    def __exit__(self, *exception: object) -> None:
        if (self._folder / "data" / "postmaster.pid").exists():
            self._run("pg_ctl", "stop", "-m", "immediate")
        shutil.rmtree(self._folder)

    def start(self) -> None:
        options = (
            f"-p {self.port} -c listen_addresses=127.0.0.1 -c unix_socket_directories='' "
            "-c max_connections=200"
        )
        if not self._durable:
            # Tests roll their rows back, so autovacuum would tell the planner that every table is
            # empty. A query on a full roster then takes minutes.
            options += " -c fsync=off -c autovacuum=off"
        self._run("pg_ctl", "start", "-w", "-t", "120", "-l", "log", "-o", options)

    def stop(self) -> None:
        self._run("pg_ctl", "stop", "-w", "-m", "fast")

    def url(self, name: str) -> str:
        return f"postgres://battleship@127.0.0.1:{self.port}/{name}"

    def new_database(self, *, migrated: bool = False) -> str:
        """Make a database, empty or with every table, and return its DATABASE_URL."""
        template = self._migrated if migrated else "template1"
        name = f"site{next(self._numbers)}"
        with psycopg.connect(self.url("postgres"), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name} TEMPLATE {template}")
        return self.url(name)

    @cached_property
    def _migrated(self) -> str:
        url = self.new_database()
        with tempfile.TemporaryDirectory() as folder:
            done = Server(folder, database_url=url).run("manage", "migrate")
        assert done.returncode == 0, done.stderr
        return url.rpartition("/")[2]

    def _run(self, program: str, *arguments: str) -> None:
        done = subprocess.run(
            [self._programs / program, "-D", "data", *arguments],
            cwd=self._folder,
            capture_output=True,
            text=True,
            **self._user,
        )
        if done.returncode:
            raise RuntimeError(f"{program} failed:\n{done.stdout}{done.stderr}")
