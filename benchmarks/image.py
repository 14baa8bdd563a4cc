"""Builds the Dockerfile with buildah, and plays both games in the image, across a restart.

Run it as root, after `apt install buildah debootstrap`. It needs no Docker engine.
"""

import argparse
import json
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

from benchmarks.rig.games import Game
from benchmarks.rig.server import ADMIN_PASSWORD, ADMIN_USER, ROOT, Server

_CERTIFICATES = "etc/ssl/certs/ca-certificates.crt"


class Buildah:
    """It keeps its images in a folder of its own, and needs neither overlays nor a runtime."""

    def __init__(self, folder: Path) -> None:
        self.program = [
            *("env", "BUILDAH_ISOLATION=chroot", "buildah", "--storage-driver=vfs"),
            *(f"--root={folder / 'images'}", f"--runroot={folder / 'run'}"),
        ]

    def __call__(self, *arguments: str | Path) -> str:
        command = [*self.program, *arguments]
        return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout.strip()


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.image", description=__doc__)
    parser.add_argument(
        "--debian-base",
        type=Path,
        metavar="FOLDER",
        help="with no registry in reach, build on Debian's Python, which debootstrap puts here",
    )
    base: Path | None = parser.parse_args().debian_base
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        folder.chmod(0o755)
        buildah = Buildah(folder)
        if base:
            _stand_in_for_the_python_image(buildah, base)
        buildah("build", "--format=docker", *(["--pull-never"] if base else []), "-t", "site", ROOT)
        _play(buildah, folder)


def _stand_in_for_the_python_image(buildah: Buildah, base: Path) -> None:
    if not (base / _CERTIFICATES).exists():
        packages = "--include=python3-venv,python-is-python3,ca-certificates"
        command = ["debootstrap", "--variant=minbase", packages, "bookworm", str(base)]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        # pip must trust whatever this machine trusts.
        shutil.copy(Path("/", _CERTIFICATES), base / _CERTIFICATES)
    container = buildah("from", "scratch")
    buildah("add", "--quiet", container, base, "/")
    buildah("config", "--env=PATH=/usr/sbin:/usr/bin:/sbin:/bin", container)
    tag = re.findall(r"FROM (\S+)", (ROOT / "Dockerfile").read_text())[0]
    buildah("commit", "--quiet", "--rm", container, f"docker.io/library/{tag}")


def _play(buildah: Buildah, folder: Path) -> None:
    container = buildah("from", "--pull-never", "site")
    config = json.loads(buildah("inspect", "--type=image", "site"))["Docker"]["config"]
    user = buildah("run", container, "--", "id", "--user")
    assert user != "0", "The image runs as root."
    admin = [
        f"--env=BATTLESHIP_ADMIN_USER={ADMIN_USER}",
        f"--env=BATTLESHIP_ADMIN_PASSWORD={ADMIN_PASSWORD}",
    ]
    program = [*buildah.program, "run", *admin, container, "--", *config["Entrypoint"]]
    with Server(folder / "site", program=program) as server:
        host = server.admin()
        games = {mode: Game.start(server, host, mode) for mode in ("radio", "salvo")}
        server.restart()
        for mode, game in games.items():
            outcome = game.play_out()
            game.act("close")
            (folder / "record.json").write_text(json.dumps(game.record()))
            buildah("copy", "--chmod=644", container, folder / "record.json", "/tmp/")
            buildah("run", container, "--", *config["Entrypoint"], "verify", "/tmp/record.json")
            print(f"As user {user}: {mode} ended with {outcome['kind']}, and its record verifies.")
        assert "ERROR" not in server.log, server.log


if __name__ == "__main__":
    main()
