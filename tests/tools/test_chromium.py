import os
import subprocess
import sys

import pytest

from tests.support.server import ROOT
from tools import chromium


def test_each_way_to_get_a_browser_is_tried_until_one_works(monkeypatch):
    tried = []
    monkeypatch.setattr(chromium, "_from_apt", lambda: tried.append("apt"))
    monkeypatch.setattr(chromium, "_from_playwright", lambda: tried.append("download"))
    for working, wanted in [("apt", ["apt"]), ("download", ["apt", "download"])]:
        tried.clear()
        monkeypatch.setattr(chromium, "find", lambda working=working: working in tried)
        chromium.provide()
        assert tried == wanted


@pytest.mark.slow
def test_without_a_browser_the_last_line_says_so():
    program = (
        "import pytest; from tools import chromium; chromium.find = lambda: None; "
        "pytest.main(['tests/browser/test_open_pages.py'])"
    )
    env = {name: value for name, value in os.environ.items() if not name.startswith("PYTEST_")}
    done = subprocess.run(
        [sys.executable, "-c", program], cwd=ROOT, env=env, capture_output=True, text=True
    )
    assert "Browser tests were SKIPPED (1)" in done.stdout.rstrip().rpartition("\n")[2], done.stderr
