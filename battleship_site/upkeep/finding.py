"""One line of the admin's status page."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Finding:
    subject: str
    facts: str
    advice: str = ""  # Empty when nothing is wrong.
    url: str = ""  # Where it can be put right.
