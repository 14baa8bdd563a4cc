"""What the apps above this one may listen for, and the questions that they may answer."""

from typing import Any

from django.dispatch import Signal

# Sent inside the transaction that starts a restart, a playoff or a rematch, with `predecessor`,
# `successor` and `by`.
successor_started = Signal()

# Sent before a co-host is removed from a session, with `session`, `host` and `by`.
cohost_leaving = Signal()

# Sent with the `devices` that have each just lost a seat.
holds_ended = Signal()

# Asked with `sessions`. The answer has the `Session.parent` of those that have one, by their ids.
parents_wanted = Signal()

# Asked with a typed `code`, before a session is looked for. The answer is where it leads instead.
code_typed = Signal()

# Asked with `session` and `name`. The answer is the `KnownPlayer` who has that name already.
name_given = Signal()


def ask(question: Signal, **details: Any) -> Any:
    """The first answer that a receiver gives, or None."""
    return next((answer for _, answer in question.send(None, **details) if answer), None)
