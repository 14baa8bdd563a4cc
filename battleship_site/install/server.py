"""A small server: a service under systemd, behind Caddy.

Each run installs into a new folder, while the old site still serves. The service is switched to
that folder last, and a failure undoes every step.
"""

import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import ExitStack
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory

from battleship_site import __version__
from battleship_site.backups import locks
from battleship_site.config import data_folder
from battleship_site.config.environment import SetupProblem
from battleship_site.install import files
from battleship_site.install.machine import Machine, source
from battleship_site.install.steps import Step, carry_out

# The name of the service, and of its user.
_NAME = "battleship"
_IMPORT = "import battleship.caddyfile"


def install(url: str, machine: Machine, *, dry_run: bool) -> None:
    if not url.startswith("https://"):
        raise SetupProblem("Give --url an https address. Caddy gets the certificate by itself.")
    if not dry_run:
        machine.require_root_on_debian()
    with ExitStack() as held:
        job = _Installation(url, machine, held)
        after_undoing = "Every step was undone, and the site is as it was."
        carry_out(list(job.steps()), dry_run=dry_run, after_undoing=after_undoing)
    if not dry_run:
        print("", job.greeting, f"Then see that all is well at {url}/admin/status/", sep="\n")


def _give(file: Path, content: bytes) -> None:
    """Write a new private file, which belongs to the owner of its folder."""
    owner = file.parent.stat()
    with file.open("xb") as stream:
        os.fchmod(stream.fileno(), 0o600)
        os.fchown(stream.fileno(), owner.st_uid, owner.st_gid)
        stream.write(content)


class _Installation:
    def __init__(self, url: str, machine: Machine, held: ExitStack) -> None:
        self.url, self.machine, self.held = url, machine, held
        self.data = machine.path("/var/lib/battleship")
        self.settings = machine.path("/etc/battleship.env")
        self.current = machine.path("/opt/battleship/current")
        self.releases = machine.path("/opt/battleship/releases")
        self.new = self.releases / f"{__version__}-{datetime.now(UTC):%Y%m%d-%H%M%S-%f}"
        self.previous = self.current.readlink() if self.current.is_symlink() else None
        self.was_running = machine.is_active(_NAME)
        is_private = not os.access(self.data, os.R_OK)  # As in a dry run without sudo.
        self.has_data = self.data.exists() and (is_private or any(self.data.iterdir()))
        # The site that was used until now, with `scripts/serve` or `battleship serve`.
        self.earlier = data_folder.location()
        self.is_moving = not self.has_data and data_folder.holds_site(self.earlier)
        self.safety_copy = self.data / "before-install.backup"
        self.has_safety_copy = False
        self.greeting = ""

    def steps(self) -> Iterator[Step]:
        """The undoing runs from the bottom up, so an early step is what restarts the old site."""
        if self.is_moving:
            yield Step(
                f"Make sure that the site in {self.earlier} is stopped, so that no move is lost.",
                lambda: self.held.enter_context(locks.using(self.earlier, "it is running.")),
                advice="Stop it with Ctrl+C",
            )
        yield Step(
            "Install Debian's caddy and python3-venv, if they are missing.",
            lambda: self.machine.install_packages("caddy", "python3-venv"),
            self._resume,
        )
        yield Step(
            f"Make the user {_NAME} and its folder {self.data}, if they are missing.",
            self._make_user,
            None if self.has_data else lambda: shutil.rmtree(self.data, ignore_errors=True),
        )
        yield Step(
            f"Install {source()} in {self.new}. This takes a minute or two.",
            lambda: self.machine.copy_this_release(self.new),
            lambda: shutil.rmtree(self.new, ignore_errors=True),
            "Check the network and the free disk",
        )
        yield files.writing_settings(self.settings, self.url)
        for place, mode in (
            ("/etc/systemd/system/battleship.service", 0o644),
            ("/usr/local/bin/battleship", 0o755),
        ):
            file = self.machine.path(place)
            yield files.writing(file, files.template(file.name), mode=mode)
        yield from self._caddy_steps()
        yield from self._data_steps()
        yield Step(
            f"Point {self.current} at the new folder.",
            lambda: self._point_at(self.new),
            lambda: self._point_at(self.previous),
        )
        yield Step(
            "Make or upgrade the database, and collect the static files.",
            self._prepare,
            self._restore_safety_copy,
        )
        yield Step(
            "Start the service, now and at every boot, and wait until it answers.",
            self._start,
            self._stop_new,
            f"Read `journalctl --unit {_NAME}` for the cause",
        )
        yield Step("Delete all but this release and the one before.", self._tidy)
        if self.is_moving:
            yield Step(
                f"Note in {self.earlier} that the site has moved, so that it is not started there.",
                lambda: _give(self.earlier / data_folder.MOVED, bytes(self.data)),
            )

    def _caddy_steps(self) -> Iterator[Step]:
        main = self.machine.path("/etc/caddy/Caddyfile")
        ours = main.with_name("battleship.caddyfile")
        host = {"battleship.example.org": self.url.removeprefix("https://")}
        yield files.writing(ours, files.template("Caddyfile", host))
        if not main.exists() or self.machine.is_as_packaged(main, "caddy"):
            yield files.writing_over_sample(main, f"{_IMPORT}\n")
        elif _IMPORT not in map(str.strip, main.read_text().splitlines()):
            raise SetupProblem(
                f"Nothing was changed: {main} was written by somebody else. To keep its sites, "
                f"make `{_IMPORT}` its first line; if it has no use, give it another name. Then "
                "run this command again."
            )

        def load() -> None:
            self.machine.system("caddy", "validate", "--config", main)
            self.machine.system("systemctl", "enable", "caddy")
            self.machine.system("systemctl", "reload-or-restart", "caddy")

        advice = (
            f"See that nothing else uses ports 80 and 443, and that {main} has no global options"
        )
        yield Step("Check Caddy's configuration, and load it.", load, advice=advice)

    def _data_steps(self) -> Iterator[Step]:
        if self.was_running:
            yield Step("Stop the service. Phones stand by, and then go on.", self._stop)
        if self.previous and self.has_data:
            yield Step(f"Back the site up to {self.safety_copy}.", self._make_safety_copy)
        if self.is_moving:
            words = f"Bring along the games and hosts from {self.earlier}."
            yield Step(words, self._bring_earlier_site)
        elif data_folder.holds_site(self.earlier) and self.earlier != self.data:
            words = f"Leave the site in {self.earlier} alone, as {self.data} holds one."
            yield Step(words, lambda: None)

    def _make_user(self) -> None:
        if not self.machine.account(_NAME):
            options = ["--system", f"--home-dir={self.data}", "--shell=/usr/sbin/nologin"]
            self.machine.system("useradd", *options, _NAME)
        self.data.mkdir(mode=0o700, parents=True, exist_ok=True)
        account = self.machine.account(_NAME)
        assert account
        os.chown(self.data, account.pw_uid, account.pw_gid)

    def _battleship(self, venv: Path, *arguments: str | Path) -> str:
        """Run one of a release's commands, as the service would."""
        env = {"BATTLESHIP_DATA_DIR": str(self.data), **files.read_settings(self.settings)}
        return self.machine.run_as_owner(self.data, venv / "bin/battleship", *arguments, env=env)

    def _bring_earlier_site(self) -> None:
        carried = {}
        if (secret := self.earlier / data_folder.SECRET_FILE).exists():
            carried[secret.name] = secret.read_bytes()
        # A site on PostgreSQL keeps its database, which the settings now name.
        if files.read_settings(self.settings).get("DATABASE_URL") != os.environ.get("DATABASE_URL"):
            raise SetupProblem(f"DATABASE_URL is not the same here as in {self.settings}.")
        backup = self.data / "moved.backup"
        if not os.environ.get("DATABASE_URL"):
            with TemporaryDirectory(dir=self.earlier) as name:
                os.chown(name, self.earlier.stat().st_uid, -1)
                command = [sys.executable, "-m", "battleship_site", "backup", f"{name}/copy"]
                env = {**os.environ, "BATTLESHIP_DATA_DIR": str(self.earlier)}
                self.machine.run_as_owner(self.earlier, *command, env=env)
                carried[backup.name] = Path(name, "copy").read_bytes()
        for name, content in carried.items():
            _give(self.data / name, content)
        if backup.exists():
            self._battleship(self.new, "restore", "--moved", backup)
            backup.unlink()

    def _make_safety_copy(self) -> None:
        assert self.previous
        self._battleship(self.previous, "backup", self.safety_copy)
        self.has_safety_copy = True

    def _restore_safety_copy(self) -> None:
        """The earlier release refuses a database that the new one has upgraded."""
        if self.previous and self.has_safety_copy:
            self._battleship(self.previous, "restore", "--force", "--moved", self.safety_copy)

    def _point_at(self, venv: Path | None) -> None:
        if venv is None:
            self.current.unlink(missing_ok=True)
            return
        draft = self.current.with_name("next")
        draft.unlink(missing_ok=True)
        draft.symlink_to(venv)
        draft.replace(self.current)

    def _prepare(self) -> None:
        self.greeting = self._battleship(self.new, "prepare")

    def _start(self) -> None:
        self.machine.require_free_port()
        self.machine.system("systemctl", "daemon-reload")
        self.machine.system("systemctl", "enable", "--now", _NAME)
        self.machine.wait_until_healthy(_NAME)

    def _stop(self) -> None:
        self.machine.system("systemctl", "stop", _NAME)

    def _stop_new(self) -> None:
        if self.previous or self.was_running:
            self._stop()
        else:
            self.machine.system("systemctl", "disable", "--now", _NAME)

    def _resume(self) -> None:
        """Make systemd and Caddy read the files that were put back."""
        self.machine.system("systemctl", "daemon-reload")
        if self.was_running:
            self.machine.system("systemctl", "start", _NAME)
            self.machine.wait_until_healthy(_NAME)
        if self.machine.is_active("caddy"):
            self.machine.system("systemctl", "reload", "caddy")

    def _tidy(self) -> None:
        for venv in set(self.releases.glob("*-*-*-*")) - {self.new, self.previous}:
            shutil.rmtree(venv, ignore_errors=True)
