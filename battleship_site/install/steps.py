"""An installation is a list of steps, which are printed, done and, after a failure, undone."""

import shlex
import subprocess
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from battleship_site.config.environment import SetupProblem


class Step(NamedTuple):
    words: str
    do: Callable[[], object]
    # It must cope with a step that was only partly done.
    undo: Callable[[], object] | None = None
    advice: str = "Put that right"


def carry_out(steps: Sequence[Step], *, dry_run: bool, after_undoing: str = "") -> None:
    for number, step in enumerate(steps, 1):
        print(f"{number}. {step.words}", flush=True)
        if dry_run:
            continue
        try:
            step.do()
        except BaseException as error:
            not_undone = _undo(steps[:number])
            if not isinstance(error, SetupProblem | OSError | KeyboardInterrupt):
                raise
            lines = [
                f"Step {number} failed: {str(error) or 'it was interrupted.'}",
                *(not_undone or [after_undoing]),
                f"{step.advice}, then run this command again.",
            ]
            raise SetupProblem("\n".join(filter(None, lines))) from error
    if dry_run:
        print("This was a dry run: nothing was changed.")


def run(*command: str | Path, **options: Any) -> str:
    """Return what the program printed. If it fails, its own last words are the reason."""
    done: subprocess.CompletedProcess[str] = subprocess.run(
        command, stdin=subprocess.DEVNULL, capture_output=True, text=True, **options
    )
    if done.returncode:
        last_words = (done.stderr.strip() or done.stdout.strip()).splitlines()[-12:]
        raise SetupProblem("\n  ".join([f"`{shlex.join(map(str, command))}` said:", *last_words]))
    return done.stdout.strip()


def _undo(steps: Sequence[Step]) -> list[str]:
    """Undo all that can be undone, and return a sentence for each step that could not."""
    failures = []
    for number, step in reversed(list(enumerate(steps, 1))):
        try:
            if step.undo:
                step.undo()
        except (SetupProblem, OSError) as error:
            failures.append(f"Step {number} could not be undone: {error}")
    return failures
