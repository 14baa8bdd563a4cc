"""scripts/serve, before it has installed anything."""

import shutil
import subprocess
import sys

import pytest

from tests.support.server import ROOT

# It answers a version check as that Python would, and notes anything else that it is asked.
_PYTHON = """#!/bin/sh
[ "$1" = -c ] && exec {real} -I -S -c "import sys; sys.version_info = {version}; $2"
echo "asked for $*" >&2
exit 1
"""


@pytest.mark.parametrize(("minor", "is_tried"), [(10, False), (11, True), (14, True), (15, False)])
def test_a_python_without_wheels_is_refused_at_once(tmp_path, minor, is_tried):
    shutil.copytree(ROOT / "scripts", tmp_path / "scripts")
    for name in ("pyproject.toml", "constraints.txt"):
        shutil.copy(ROOT / name, tmp_path)
    for name in ("cat", "cksum", "dirname"):
        (tmp_path / name).symlink_to(shutil.which(name))
    python = tmp_path / "python3"
    python.write_text(_PYTHON.format(real=sys.executable, version=(3, minor, 2)))
    python.chmod(0o755)
    done = subprocess.run(
        [tmp_path / "scripts" / "serve"], env={"PATH": tmp_path}, capture_output=True, text=True
    )
    assert done.returncode == 1
    assert ("asked for -m venv" in done.stderr) == is_tried
    assert ("needs Python 3.11, 3.12, 3.13 or 3.14" in done.stderr) != is_tried
