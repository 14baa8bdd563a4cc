"""`battleship` commands, each forked from one process that has already imported the libraries.

Importing them is most of what a short command costs. Each command is still a process of its own,
which reads its own settings and sets Django up.
"""

import atexit
import multiprocessing
import os
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

_context = multiprocessing.get_context("forkserver")
_context.set_forkserver_preload([__name__, "tests.support.preloaded"])


class Forked:
    """As much of `subprocess.Popen` as the tests use. Its output is added to two files."""

    def __init__(self, arguments, stdout, stderr, *, cwd, env):
        self.args = arguments
        for file in (stdout, stderr):
            file.touch()
        self._process = _context.Process(
            target=_become_command, args=(arguments, stdout, stderr, cwd, env), daemon=True
        )
        self._process.start()
        self.pid = self._process.pid

    def poll(self):
        return self._process.exitcode

    def wait(self, timeout=None):
        self._process.join(timeout)
        if self.poll() is None:
            raise subprocess.TimeoutExpired(self.args, timeout)
        return self.poll()

    def send_signal(self, number):
        if self.poll() is None:
            os.kill(self.pid, number)

    def terminate(self):
        self._process.terminate()


def run(arguments, **surroundings):
    """Like `subprocess.run`, with the output captured as text."""
    with tempfile.TemporaryDirectory() as folder:
        outputs = Path(folder, "stdout"), Path(folder, "stderr")
        command = Forked(arguments, *outputs, **surroundings)
        try:
            status = command.wait(300)
        finally:
            command.send_signal(signal.SIGKILL)
        return subprocess.CompletedProcess(arguments, status, *map(Path.read_text, outputs))


def _become_command(arguments, stdout, stderr, cwd, env):
    from django.conf import settings

    from battleship_site.cli import main

    os.setsid()
    for number, path in enumerate([stdout, stderr], start=1):
        with path.open("ab") as file:
            os.dup2(file.fileno(), number)
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(env)
    sys.argv[:] = ["battleship", *arguments]
    assert not settings.configured, "A preloaded module has read the settings."
    try:
        sys.exit(main())
    finally:
        atexit._run_exitfuncs()  # multiprocessing ends a process without them.
