"""What the apps above this one may listen for."""

from django.dispatch import Signal

# Sent after the commit of a change that phones must hear of, with `code` and `revision`.
revision_raised = Signal()

# Sent inside the transaction that starts a restart, a playoff or a rematch, with `predecessor`,
# `successor` and `by`.
successor_started = Signal()

# Sent before a co-host is removed from a session, with `session`, `host` and `by`.
cohost_leaving = Signal()
