"""Writing the files of deploy/ into place, without overwriting anybody else's."""

import hashlib
import os
import re
import shlex
import tempfile
from collections.abc import Mapping
from itertools import count
from pathlib import Path

from battleship_site.config import release
from battleship_site.config.environment import SetupProblem
from battleship_site.install.steps import Step

# The last line of each file. Its digest tells whether somebody has edited the rest.
_SIGNATURE = "# Written by `battleship install`, which leaves it alone once it is edited: "
_PUBLIC_URL = "BATTLESHIP_PUBLIC_URL"
_CARRIED = ("DATABASE_URL", "BATTLESHIP_SECRET_KEY", "BATTLESHIP_PRIVATE_DESTINATIONS")


def template(name: str, replacements: Mapping[str, str] | None = None) -> str:
    text = (release.DEPLOY / name).read_text()
    for example, value in (replacements or {}).items():
        text = text.replace(example, value)
    return text


def is_ours(file: Path) -> bool:
    return file.is_file() and _SIGNATURE in file.read_text(errors="replace")


def writing(file: Path, text: str, *, mode: int = 0o644) -> Step:
    if is_ours(file):
        present = file.read_text(errors="replace")
        if present != _signed(present.rpartition(_SIGNATURE)[0]):
            return Step(f"Keep {file}, as it was edited. Delete it to get a new one.", lambda: None)
    elif os.path.lexists(file):
        raise SetupProblem(
            f"Nothing was changed: {file} is in the way, and this command did not write it. "
            "Give it another name, then run this command again."
        )
    return _replacing(f"Write {file}.", file, _signed(text), mode)


def writing_over_sample(file: Path, text: str) -> Step:
    """For a file in which another program puts an example. That is kept, under a free name."""
    names = (file.with_name(f"{file.name}.sample-{number}") for number in count(1))
    kept = next(name for name in names if not os.path.lexists(name))

    def write() -> None:
        if file.exists():
            file.rename(kept)
        _write(file, _signed(text), 0o644)

    def put_back() -> None:
        if kept.exists():
            kept.replace(file)
        elif is_ours(file):
            file.unlink()

    return Step(f"Write {file}, keeping the sample as {kept.name}.", write, put_back)


def writing_settings(file: Path, url: str) -> Step:
    """The admin adds to this file, so only its line for the address is ever changed."""
    line = f"{_PUBLIC_URL}={shlex.quote(url)}"
    if not file.exists():
        carried = settings_of_this_shell().items()
        more = "".join(f"{name}={shlex.quote(value)}\n" for name, value in carried)
        text = f"{template('battleship.env')}{line}\n{more}"
        return _replacing(f"Write the settings to {file}, with the address {url}.", file, text)
    if not os.access(file, os.R_OK):  # As in a dry run without sudo.
        return Step(f"Set the address in {file} to {url}.", file.read_text)
    text = file.read_text()
    if read_settings(file).get(_PUBLIC_URL) == url:
        return Step(f"Keep the settings in {file}.", lambda: None)
    if not text.startswith(template("battleship.env").partition("\n")[0]):
        raise SetupProblem(
            f"Nothing was changed: this command did not write {file}. Put the line {line} in it, "
            "then run this command again."
        )
    others = re.sub(rf"(?m)^{_PUBLIC_URL}=.*\n?", "", text).rstrip("\n")
    return _replacing(f"Set the address in {file} to {url}.", file, f"{others}\n{line}\n")


def read_settings(file: Path) -> dict[str, str]:
    """Lines of NAME=value, with quotes as the shell and systemd both read them."""
    lines = re.findall(r"(?m)^([A-Z_]+)=(.*)$", file.read_text())
    try:
        return {name: " ".join(shlex.split(value)) for name, value in lines}
    except ValueError as error:
        raise SetupProblem(f"A line of {file} has a quote with no partner: mend it.") from error


def settings_of_this_shell() -> dict[str, str]:
    """Those that the installed site needs too, if it is to be the same site."""
    return {name: os.environ[name] for name in _CARRIED if os.environ.get(name)}


def _replacing(words: str, file: Path, text: str, mode: int = 0o600) -> Step:
    before = file.read_text() if file.exists() else None

    def put_back() -> None:
        if before is None:
            file.unlink(missing_ok=True)
        else:
            _write(file, before, mode)

    return Step(words, lambda: _write(file, text, mode), put_back)


def _signed(text: str) -> str:
    return f"{text}{_SIGNATURE}{hashlib.sha256(text.encode()).hexdigest()[:12]}\n"


def _write(file: Path, text: str, mode: int) -> None:
    """The file appears whole or not at all."""
    file.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=file.parent) as folder:
        draft = Path(folder, file.name)
        draft.write_text(text)
        draft.chmod(mode)
        draft.replace(file)
