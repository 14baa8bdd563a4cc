"""Running `python -m MODULE` without waiting for Django and the libraries to be imported.

The tests start some hundreds of commands and servers, and importing is half of what a start costs.
So one process imports the libraries, and each command is forked from it. Settings, models and views
are still loaded by the command itself, from its own environment.
"""

import atexit
import gc
import multiprocessing
import os
import runpy
import signal
import subprocess
import sys
import tempfile
import threading
from functools import partialmethod
from pathlib import Path

from tests.support import cores
from tests.support.call_stack import with_roomy_stack

# None of these reads Django's settings.
_IMPORTED_ONCE = [
    *("battleship_site.cli", "calls.caller", "sessions_app.rules.name_lists.sources"),
    *("django.contrib.admin", "django.core.management.commands.migrate", "django_stubs_ext"),
    *("django.db.backends.sqlite3.base", "django.template.defaulttags", "environ"),
    *("httpx", "icalendar", "PIL.ImageDraw", "psycopg", "uvicorn", "uvloop", "xlsxwriter"),
]
_context = multiprocessing.get_context("forkserver")
_context.set_forkserver_preload(_IMPORTED_ONCE)


class Process:
    """As much of `subprocess.Popen` as the tests use. It leads a session of its own."""

    def __init__(self, command, *, cwd, env, stdout, stderr):
        """`stdout` and `stderr` are the paths of files to append to."""
        _python, _dash_m, *words = self.args = list(map(str, command))
        arguments = (words, cwd, env, stdout, stderr, cores.in_use())
        self._process = _context.Process(target=_run_module, args=arguments, daemon=True)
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
        self.send_signal(signal.SIGTERM)


def run(command, *, cwd, env, timeout):
    """Like `subprocess.run`, with the output captured as text."""
    with tempfile.TemporaryDirectory() as folder:
        out, err = Path(folder, "out"), Path(folder, "err")
        process = Process(command, cwd=cwd, env=env, stdout=out, stderr=err)
        try:
            status = process.wait(timeout)
        finally:
            process.send_signal(signal.SIGKILL)
        return subprocess.CompletedProcess(command, status, out.read_text(), err.read_text())


def _run_module(words, cwd, env, stdout, stderr, callers_cores):
    from django.conf import settings

    os.setsid()
    for stream, path in [(sys.stdout, stdout), (sys.stderr, stderr)]:
        with Path(path).open("a") as file:
            os.dup2(file.fileno(), stream.fileno())
    assert not settings.configured, "A module that was imported once has read the settings."
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(env)
    sys.argv = words
    gc.freeze()
    threading.Thread.run = partialmethod(_run_thread, threading.Thread.run)
    try:
        with cores.using(callers_cores):
            with_roomy_stack(runpy.run_module, words[0], run_name="__main__", alter_sys=True)
    finally:
        atexit._run_exitfuncs()  # multiprocessing would leave without running them.


def _run_thread(thread, run):
    with_roomy_stack(run, thread)
