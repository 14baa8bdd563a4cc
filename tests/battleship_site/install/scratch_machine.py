"""A server in a folder. Its systemctl runs the unit's own command, with the unit's own settings."""

import hashlib
import os
import pwd
import re
import shlex
import sys
from contextlib import suppress
from pathlib import Path

from battleship_site.config.environment import SetupProblem
from battleship_site.install import files
from battleship_site.install.machine import Machine
from battleship_site.install.steps import run
from benchmarks.rig.server import ROOT, Server, free_port

SAMPLE_CADDYFILE = ":80 {\n\tfile_server\n}\n"


class ScratchMachine(Machine):
    def __init__(self, folder):
        super().__init__(folder / "root", free_port())
        self.path("/run/systemd/system").mkdir(parents=True)
        self.service = Server(folder / "service", port=self.port)
        self.packages, self.users, self.enabled = set(), set(), set()
        self.is_caddy_running = False
        self.failing = None  # The words with which a command starts, if it is to fail once.
        self.next_release = ""  # Shell that the next release runs before each of its commands.

    def contents(self):
        found = (file for file in self.root.rglob("*") if file.is_file())
        return {str(file.relative_to(self.root)): file.read_bytes() for file in found}

    def account(self, name):
        return pwd.getpwuid(os.geteuid()) if name in self.users else None

    def system(self, *command):
        words = list(map(str, command))
        if self.failing and " ".join(words).startswith(self.failing):
            self.failing = None
            raise SetupProblem("it broke.")
        match words:
            case ["dpkg-query", _, "-f=${Conffiles}", "caddy"]:
                return hashlib.md5(SAMPLE_CADDYFILE.encode()).hexdigest()
            case ["dpkg-query", _, _, *names]:
                return " ".join("installed" if name in self.packages else "no" for name in names)
            case ["apt-get", "install", _, _, *names]:
                self.packages.update(names)
                self.path("/etc/caddy").mkdir(parents=True, exist_ok=True)
                if not self.path("/etc/caddy/Caddyfile").exists():
                    self.path("/etc/caddy/Caddyfile").write_text(SAMPLE_CADDYFILE)
            case ["useradd", *_, name]:
                self.users.add(name)
            case ["/usr/bin/python3", "-m", "venv", venv]:
                Path(venv, "bin").mkdir(parents=True)
            case [python, "-I", "-m", "pip", "install", *_]:
                self._install(Path(python).with_name("battleship"))
            case ["caddy", "validate", *_]:
                run(*command, env={"PATH": os.environ["PATH"], "HOME": self.service.folder})
            case ["systemctl", *arguments]:
                self._systemctl(*arguments)
            case _:
                assert words == ["apt-get", "update"]
        return ""

    def _install(self, program):
        static = Server(self.service.folder).env["BATTLESHIP_STATIC_DIR"]
        program.write_text(
            f"#!/bin/sh\nexport PYTHONPATH={shlex.quote(str(ROOT))}\n"
            f"export BATTLESHIP_STATIC_DIR={shlex.quote(static)}\n{self.next_release}\n"
            f'exec {shlex.quote(sys.executable)} -m battleship_site "$@"\n'
        )
        program.chmod(0o755)

    def _systemctl(self, *arguments):
        match arguments:
            case ["is-active", _, unit]:
                process = self.service.process
                is_running = process is not None and process.poll() is None
                if not (self.is_caddy_running if unit == "caddy" else is_running):
                    raise SetupProblem("inactive")
            case ["enable", *_, unit]:
                self.enabled.add(unit)
            case ["disable", *_, unit]:
                self.enabled.discard(unit)
            case ["reload-or-restart", "caddy"]:
                self.is_caddy_running = True
        match arguments:
            case ["start", "battleship"] | ["enable", "--now", "battleship"]:
                self._start()
            case ["stop", "battleship"] | ["disable", "--now", "battleship"]:
                self.service.stop()

    def _start(self):
        if self.service.process:
            return
        unit = self.path("/etc/systemd/system/battleship.service").read_text()
        lines = dict(re.findall(r"(?m)^(\w+)=(.*)", unit))
        name, _, folder = lines["Environment"].partition("=")
        settings = files.read_settings(self.path(lines["EnvironmentFile"]))
        self.service.env = {name: str(self.path(folder)), **settings}
        program, *arguments = lines["ExecStart"].split()
        options = ["--port", str(self.port), "--workers", "1"]
        # systemctl itself does not wait to see whether the program lives.
        with suppress(RuntimeError):
            self.service.launch([self.path(program), *arguments, *options])
