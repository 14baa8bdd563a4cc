"""What the apps above this one may listen for."""

from django.dispatch import Signal

# Sent when the admin deactivates or reactivates an account, with `host` and `by`.
access_changed = Signal()
