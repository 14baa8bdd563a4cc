"""What installing on a server asks of Debian. The tests give it a scratch root."""

import hashlib
import http.client
import json
import os
import pwd
import shutil
import socket
import time
from collections.abc import Mapping
from contextlib import closing, suppress
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path

from battleship_site.config import release
from battleship_site.config.environment import SetupProblem
from battleship_site.install.steps import run

_DISTRIBUTION = "radio-battleship"


@dataclass
class Machine:
    root: Path = Path("/")
    port: int = 8000  # As deploy/battleship.service and deploy/Caddyfile have it.
    seconds_to_start: float = 180

    def path(self, absolute: str) -> Path:
        return self.root / absolute.lstrip("/")

    def require_root_on_debian(self) -> None:
        if not (shutil.which("apt-get") and self.path("/run/systemd/system").is_dir()):
            raise SetupProblem("This needs Debian or Ubuntu, with systemd running.")
        if os.geteuid() != self.root.stat().st_uid:
            raise SetupProblem("This needs root: run it with sudo, or add --dry-run.")

    def system(self, *command: str | Path) -> str:
        """Run one of the system's own programs. Other users must be able to read what it makes."""
        return run(*command, umask=0o022, env={**os.environ, "DEBIAN_FRONTEND": "noninteractive"})

    def account(self, name: str) -> pwd.struct_passwd | None:
        return next((each for each in pwd.getpwall() if each.pw_name == name), None)

    def run_as_owner(self, folder: Path, *command: str | Path, env: Mapping[str, str]) -> str:
        """As the folder's owner, who could not use a file that root left there."""
        owner = folder.stat()
        if owner.st_uid == os.geteuid():
            return run(*command, env=env, cwd=folder)
        ids = {"user": owner.st_uid, "group": owner.st_gid, "extra_groups": []}
        return run(*command, env=env, cwd=folder, **ids)

    def install_packages(self, *names: str) -> None:
        with suppress(SetupProblem):
            states = self.system(
                "dpkg-query", "--show", "--showformat=${db:Status-Status} ", *names
            )
            if set(states.split()) == {"installed"}:
                return
        self.system("apt-get", "update")
        self.system("apt-get", "install", "--yes", "--no-install-recommends", *names)

    def is_as_packaged(self, file: Path, package: str) -> bool:
        """Whether a package's configuration file has never been edited."""
        digest = hashlib.md5(file.read_bytes(), usedforsecurity=False).hexdigest()
        try:
            return digest in self.system("dpkg-query", "--show", "-f=${Conffiles}", package)
        except (SetupProblem, OSError):
            return False

    def copy_this_release(self, venv: Path) -> None:
        """Install the running program, with the same versions of its libraries, for every user."""
        self.system("/usr/bin/python3", "-m", "venv", venv)
        # Of two copies of a library, Python imports the first.
        versions = {each.name: each.version for each in reversed(list(metadata.distributions()))}
        versions.pop(_DISTRIBUTION, None)
        pins = venv / "constraints.txt"
        pins.write_text("".join(f"{name}=={version}\n" for name, version in versions.items()))
        pip = (venv / "bin" / "python", "-I", "-m", "pip")
        self.system(*pip, "install", "--no-cache-dir", "--constraint", pins, source())

    def is_active(self, unit: str) -> bool:
        try:
            self.system("systemctl", "is-active", "--quiet", unit)
        except (SetupProblem, OSError):
            return False
        return True

    def require_free_port(self) -> None:
        try:
            socket.create_server(("127.0.0.1", self.port)).close()
        except OSError as error:
            raise SetupProblem(f"another program is using port {self.port}.") from error

    def wait_until_healthy(self, unit: str) -> None:
        give_up_at = time.monotonic() + self.seconds_to_start
        while time.monotonic() < give_up_at and self.is_active(unit):
            connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=5)
            with closing(connection), suppress(OSError, http.client.HTTPException):
                connection.request("GET", "/healthz")
                if connection.getresponse().status == http.HTTPStatus.OK:
                    return
            time.sleep(0.25)
        raise SetupProblem("the site did not start.")


def source() -> str:
    """Where pip finds the running program: its checkout, or wherever pip found it before."""
    if release.IN_CHECKOUT:
        return str(release.ROOT)
    recorded = metadata.distribution(_DISTRIBUTION).read_text("direct_url.json")
    if not recorded:
        raise SetupProblem("pip kept no note of where this copy came from: run it from a checkout.")
    origin = json.loads(recorded)
    if vcs := origin.get("vcs_info"):
        return f"{vcs['vcs']}+{origin['url']}@{vcs['commit_id']}"
    return str(origin["url"])
