"""What one download of the workbook costs a process that has done nothing else."""

import re
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

import django


class Cost(NamedTuple):
    cpu: float
    megabytes_before: float
    megabytes_at_peak: float


def workbook_cost(code: str) -> Cost:
    figures = subprocess.check_output([sys.executable, "-m", __name__, code], text=True)
    return Cost(*map(float, figures.split()))


def _download(code: str) -> Cost:
    from django.test import Client

    from accounts.models import User

    client = Client(headers={"Host": "localhost"})
    client.force_login(User.objects.get())
    # The first request imports the views.
    client.get("/healthz")
    before, started = _peak_megabytes(), time.process_time()
    response = client.get(f"/organize/{code}/tracking.xlsx")
    if response.status_code != 200:
        raise RuntimeError(f"The workbook answered {response.status_code}.")
    return Cost(time.process_time() - started, before, _peak_megabytes())


def _peak_megabytes() -> float:
    """Not from `getrusage`, whose peak a process inherits from the one that started it."""
    [kilobytes] = re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())
    return int(kilobytes) * 1024 / 1e6


if __name__ == "__main__":
    django.setup()
    print(*_download(sys.argv[1]))
