"""What a game's rules make of its present state. Plain Python, so that rules can import it."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Verdict:
    """An outcome as judged from the present state. `kind` is an `Outcome.Kind`."""

    kind: str
    winner_id: int | None = None
