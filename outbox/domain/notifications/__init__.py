"""Notifications on players' own devices. `services/push.py` sends them."""
