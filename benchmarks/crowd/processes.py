"""The processor time and memory of a site's processes, read from Linux's /proc."""

import os
from contextlib import suppress
from pathlib import Path
from typing import Any

from benchmarks.rig.sql import query

_PARENT, _USER_TICKS, _SYSTEM_TICKS = 1, 11, 12


class ProcessorTime:
    """After the `with` block, `seconds` is what the site's processes used during it."""

    def __init__(self, server: Any) -> None:
        self.seconds = 0.0
        self._pids = processes_of(server)

    def __enter__(self) -> "ProcessorTime":
        self._before = _processor_seconds(self._pids)
        return self

    def __exit__(self, *exception: object) -> None:
        after = _processor_seconds(self._pids)
        self.seconds = sum(now - self._before[pid] for pid, now in after.items())


def processes_of(server: Any) -> list[int]:
    """gunicorn and its workers, and all of PostgreSQL if the site uses it."""
    parents = {server.process.pid}
    if server.env["DATABASE_URL"]:
        [(pid,)] = query(
            server, "SELECT pid FROM pg_stat_activity WHERE backend_type = 'checkpointer'"
        )
        parents.add(int(_status(pid)[_PARENT]))
    found = list(parents)
    for folder in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):  # It has just ended.
            if int(_status(int(folder.name))[_PARENT]) in parents:
                found.append(int(folder.name))
    return found


def _processor_seconds(pids: list[int]) -> dict[int, float]:
    seconds = {}
    for pid in pids:
        with suppress(OSError):
            status = _status(pid)
            ticks = int(status[_USER_TICKS]) + int(status[_SYSTEM_TICKS])
            seconds[pid] = ticks / os.sysconf("SC_CLK_TCK")
    return seconds


def memory_bytes(pids: list[int]) -> int:
    """Proportional set size, which counts a shared page once."""
    total = 0
    for pid in pids:
        with suppress(OSError):
            lines = Path(f"/proc/{pid}/smaps_rollup").read_text().splitlines()
            total += sum(int(line.split()[1]) * 1024 for line in lines if line.startswith("Pss:"))
    return total


def _status(pid: int) -> list[str]:
    return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
